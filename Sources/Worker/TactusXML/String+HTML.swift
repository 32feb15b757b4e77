import TactusCore

/// The HTML elements that start a new line.
private let blockElements: Set<String> = [
    "blockquote", "br", "div", "h1", "h2", "h3", "h4", "h5", "h6", "hr", "li", "ol", "p", "tr", "ul",
]

extension String {
    /// The text with each character reference replaced by its character.
    package var decodingCharacterReferences: String {
        var rest = Array(utf8)[...]
        var bytes: [UInt8] = []
        while let index = rest.firstIndex(of: UInt8(ascii: "&")) {
            let reference = CharacterReference(atStartOf: rest[index...])
            bytes += rest[..<index]
            bytes += String(reference?.scalar ?? "&").utf8
            rest = rest[(index + (reference?.length ?? 1))...]
        }
        return String(decoding: bytes + rest, as: UTF8.self)
    }

    /// The plain text of this HTML fragment, with a line for each paragraph. Text without tags keeps its line breaks.
    package var plainTextOfHTML: String {
        var rest = Array(utf8)[...]
        var bytes: [UInt8] = []
        while let start = rest.firstIndex(of: UInt8(ascii: "<")) {
            let nameBytes = rest[(start + 1)...].prefix(12).drop { $0 == UInt8(ascii: "/") }
            let name = String(decoding: nameBytes.prefix { !" />".utf8.contains($0) }, as: UTF8.self).lowercased()
            // A `<` that no name follows, as in "a < b", is text.
            guard name.first?.isLetter == true || name.first == "!" else {
                bytes += rest[...start]
                rest = rest[(start + 1)...]
                continue
            }
            guard let end = rest[start...].firstIndex(of: UInt8(ascii: ">")) else { break }
            bytes += rest[..<start].map { $0 == 0x0A ? 0x20 : $0 }
            if blockElements.contains(name) { bytes.append(0x0A) }
            rest = rest[(end + 1)...]
            if name == "script" || name == "style" {
                let endTag = rest.findRange(of: Array("</\(name)>".utf8))
                rest = rest[(endTag?.upperBound ?? rest.endIndex)...]
            }
        }
        let lines = (bytes + rest).split(separator: 0x0A).map {
            Array($0.split { $0 <= 0x20 }.joined(separator: [0x20]))
        }
        let text = lines.filter { !$0.isEmpty }.joined(separator: [0x0A])
        return String(decoding: Array(text), as: UTF8.self).decodingCharacterReferences.trimmed
    }
}
