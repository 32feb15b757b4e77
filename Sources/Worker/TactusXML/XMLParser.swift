import CExpat
import TactusCore

/// A parser on expat for XML from the network. It repairs the common defects first, and then parses strictly.
///
/// It resolves namespaces itself, since expat rejects the undeclared prefixes that many feeds use.
package final class XMLParser {
    package struct Options {
        /// The prefix that names get for each namespace, whatever prefix the document uses. A key is the start of a
        /// namespace's URI, in lower case and without its scheme. An empty prefix gives the bare name.
        package var prefixes: [String: String] = [:]
        /// The elements whose content is text, even where it is unescaped HTML.
        package var textElements: [String] = []

        package init() {}
    }

    private static let maxDepth = 64
    private static let maxElementCount = 500_000

    private let options: Options
    private let parser: XML_Parser?
    /// The open elements, each with the canonical form of every prefix that is in scope.
    private var stack: [(element: XMLElement, prefixes: [String: String])] = []
    private var root: XMLElement?
    private var elementCount = 0
    private var limitError: TactusError?

    /// Returns the root element of the document in `bytes`, which may have any encoding.
    package static func parse(_ bytes: [UInt8], options: Options = Options()) throws(TactusError) -> XMLElement {
        try XMLParser(options).parse(repaired: XMLRepairer.repair(bytes, textElements: options.textElements))
    }

    private init(_ options: Options) {
        self.options = options
        // This overrides the document's declaration, which no longer holds after the conversion to UTF-8.
        parser = XML_ParserCreate("UTF-8")
    }

    deinit { XML_ParserFree(parser) }

    private static func getParser(_ context: UnsafeMutableRawPointer?) -> XMLParser? {
        context.map { Unmanaged<XMLParser>.fromOpaque($0).takeUnretainedValue() }
    }

    private func parse(repaired bytes: [UInt8]) throws(TactusError) -> XMLElement {
        XML_SetUserData(parser, Unmanaged.passUnretained(self).toOpaque())
        XML_SetStartElementHandler(parser) { context, name, attributes in
            guard let name, let attributes else { return }
            XMLParser.getParser(context)?.startElement(String(cString: name), attributeList: attributes)
        }
        XML_SetEndElementHandler(parser) { context, _ in XMLParser.getParser(context)?.endElement() }
        XML_SetCharacterDataHandler(parser) { context, text, count in
            let bytes = UnsafeRawBufferPointer(start: text, count: Int(count))
            XMLParser.getParser(context)?.stack.last?.element.textBytes.append(contentsOf: bytes)
        }
        bytes.withUnsafeBytes { buffer in
            _ = XML_Parse(parser, buffer.bindMemory(to: CChar.self).baseAddress, Int32(clamping: buffer.count), 1)
        }
        if let limitError { throw limitError }
        // Text after the root element, such as a server's debug output, is ignored.
        if let root { return root }
        let reason = XML_ErrorString(XML_GetErrorCode(parser)).map { String(cString: $0) } ?? ""
        throw TactusError(
            "the XML is malformed: \(reason)", code: .invalidData)
    }

    /// - Parameter attributeList: Alternating names and values, which end with a null pointer.
    private func startElement(_ name: String, attributeList: UnsafeMutablePointer<UnsafePointer<CChar>?>) {
        elementCount += 1
        guard stack.count < Self.maxDepth, elementCount <= Self.maxElementCount else {
            limitError = TactusError(
                "the XML is over the limit of \(Self.maxElementCount) elements or \(Self.maxDepth) levels",
                code: .limitExceeded)
            XML_StopParser(parser, 0)
            return
        }
        var attributes: [String: String] = [:]
        var prefixes = stack.last?.prefixes ?? [:]
        var pair = attributeList
        while let key = pair[0].map(String.init(cString:)), let value = pair[1].map(String.init(cString:)) {
            attributes[key] = value
            if key == "xmlns" || key.hasPrefix("xmlns:") { prefixes[String(key.dropFirst(6))] = findPrefix(for: value) }
            pair += 2
        }
        let element = XMLElement(name: Self.canonicalize(name, with: prefixes), attributes: attributes)
        stack.last?.element.children.append(element)
        stack.append((element, prefixes))
    }

    private func endElement() {
        let element = stack.popLast()?.element
        if stack.isEmpty { root = element }
    }

    private func findPrefix(for namespace: String) -> String? {
        let address = namespace.lowercased().replacing("https://", with: "").replacing("http://", with: "")
        return options.prefixes.first { address.hasPrefix($0.key) }?.value
    }

    private static func canonicalize(_ name: String, with prefixes: [String: String]) -> String {
        let colon = name.utf8.firstIndex(of: UInt8(ascii: ":"))
        guard let prefix = prefixes[colon.map { String(name[..<$0]) } ?? ""] else { return name }
        let localName = colon.map { String(name[name.utf8.index(after: $0)...]) } ?? name
        return prefix.isEmpty ? localName : prefix + ":" + localName
    }
}
