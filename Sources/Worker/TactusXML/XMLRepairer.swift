import TactusCore
import TactusText

/// A filter that converts an XML document to UTF-8, and repairs the defects that publishers commonly make: text before
/// the declaration, control characters, bare ampersands, HTML entities and unescaped HTML.
///
/// Every entity is replaced or escaped, so a document's own entity declarations are never expanded.
struct XMLRepairer {
    private static let lessThan = UInt8(ascii: "<")

    private let textElements: [[UInt8]]
    private var rest: ArraySlice<UInt8>
    private var output: [UInt8] = []

    /// - Parameter textElements: The elements in whose content each `<` is escaped, unless it has a CDATA section.
    static func repair(_ bytes: [UInt8], textElements: [String]) -> [UInt8] {
        var text = Array(makeDecoder(for: bytes).decodeFile(bytes).utf8)
        text.removeAll { $0 < 0x20 && $0 != 0x09 && $0 != 0x0A && $0 != 0x0D }
        var repairer = XMLRepairer(
            textElements: textElements.map { Array($0.utf8) }, rest: text.drop { $0 != lessThan })
        repairer.output.reserveCapacity(text.count + text.count / 16)
        while !repairer.rest.isEmpty { repairer.copyNextPart() }
        return repairer.output
    }

    /// Returns the decoder for the encoding that the XML declaration in `bytes` names.
    private static func makeDecoder(for bytes: [UInt8]) -> TextDecoder {
        let words = String(decoding: bytes.prefix(200).prefix { $0 != UInt8(ascii: ">") }, as: UTF8.self)
            .uppercased().split { " =\"'".contains($0) }
        let name = words.drop { $0 != "ENCODING" }.dropFirst().first.map(String.init) ?? ""
        // A document that declares Latin-1, ASCII or UTF-8 and is none of them is nearly always in Windows-1252.
        let isGeneric = name.hasPrefix("UTF") || ["ISO-8859-1", "US-ASCII"].contains(name)
        return !isGeneric && TextDecoder(codePage: name).isSupported ? TextDecoder(codePage: name) : .standard
    }

    /// Copies the text up to the next markup, and then that markup.
    private mutating func copyNextPart() {
        copyText(upTo: rest.firstIndex(of: Self.lessThan) ?? rest.endIndex)
        if rest.starts(with: "<![CDATA[".utf8) {
            copyUnchanged(through: "]]>")
        } else if rest.starts(with: "<!--".utf8) {
            // A comment is dropped, since `--` within one is an error.
            rest = rest[(rest.findRange(of: Array("-->".utf8))?.upperBound ?? rest.endIndex)...]
        } else if rest.popFirst() != nil {
            output.append(Self.lessThan)
            copyTextElement()
        }
    }

    private mutating func copyUnchanged(through terminator: String) {
        let end = rest.findRange(of: Array(terminator.utf8))?.upperBound ?? rest.endIndex
        output += rest[..<end]
        rest = rest[end...]
    }

    /// Copies the start tag and the content of a text element, if `rest` starts with the name of one.
    private mutating func copyTextElement() {
        let name = rest.prefix { $0 > 0x20 && $0 != UInt8(ascii: ">") }
        guard textElements.contains(where: { $0.elementsEqual(name) }),
            let tagEnd = rest.firstIndex(of: UInt8(ascii: ">")), rest[tagEnd - 1] != UInt8(ascii: "/")
        else { return }
        // Without an end tag the document is malformed. Stopping here keeps the time linear.
        guard let end = rest[tagEnd...].findRange(of: Array("</".utf8) + name)?.lowerBound else {
            return copyText(upTo: rest.endIndex)
        }
        if rest[..<end].findRange(of: Array("<![CDATA[".utf8)) == nil { copyText(upTo: end) }
    }

    /// Copies `rest` up to the index `end`, with each `<` escaped and each `&` as a reference that XML accepts.
    private mutating func copyText(upTo end: Int) {
        var text = rest[..<end]
        rest = rest[end...]
        while let index = text.firstIndex(where: { $0 == UInt8(ascii: "&") || $0 == Self.lessThan }) {
            output += text[..<index]
            let reference = CharacterReference(atStartOf: text[index...])
            output += "&#\(reference?.scalar.value ?? UInt32(text[index]));".utf8
            text = text[(index + (reference?.length ?? 1))...]
        }
        output += text
    }
}

extension ArraySlice<UInt8> {
    /// Returns the range of the first occurrence of `pattern`, which must not be empty.
    func findRange(of pattern: [UInt8]) -> Range<Int>? {
        var start = startIndex
        while let index = self[start...].firstIndex(of: pattern[0]) {
            if self[index...].starts(with: pattern) { return index..<index + pattern.count }
            start = index + 1
        }
        return nil
    }
}
