import TactusCore

/// An element of a parsed XML document.
package final class XMLElement {
    /// The name, with the canonical prefix of its namespace if `XMLParser.Options` has one.
    package let name: String
    package let attributes: [String: String]
    package internal(set) var children: [XMLElement] = []
    /// The UTF-8 character data that is directly inside the element.
    var textBytes: [UInt8] = []

    init(name: String, attributes: [String: String]) {
        self.name = name
        self.attributes = attributes
    }

    /// The element's own text without surrounding white space, or nil if that is empty.
    package var text: String? {
        let text = String(decoding: textBytes, as: UTF8.self).trimmed
        return text.isEmpty ? nil : text
    }

    /// The descendants, in document order.
    package var descendants: [XMLElement] { children.flatMap { [$0] + $0.descendants } }

    /// The first child named `name`.
    package subscript(name: String) -> XMLElement? { children.first { $0.name == name } }

    package func children(named name: String) -> [XMLElement] { children.filter { $0.name == name } }

    /// Returns the text of the first of the children `names` that has any.
    package func findText(_ names: String...) -> String? {
        for name in names {
            for child in children where child.name == name { if let text = child.text { return text } }
        }
        return nil
    }

    /// Returns the attribute `name` without surrounding white space, or nil if it is absent or empty.
    package func getAttribute(_ name: String) -> String? {
        attributes[name].map(\.trimmed).flatMap { $0.isEmpty ? nil : $0 }
    }
}
