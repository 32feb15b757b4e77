import TactusCore
import TactusText

/// A lenient parser of `key = value` text, for the settings, the board profiles and the boot file.
package struct INIFile {
    /// The syntax of one line. Keys and section names are normalised by `normalizeName`.
    package enum Line {
        /// An empty line or a comment.
        case blank
        /// A line with control or 0xFF bytes from disk corruption, which may have overwritten any number of lines.
        case damaged
        case section(String)
        /// `rawValue` is all the text after the separator, for `parseValue` or `parseLiteral`.
        case assignment(key: String, rawValue: Substring)
        /// A line without a separator. It may contain a password, so only its first word is kept.
        case word(String)
    }

    /// An assignment or an invalid line.
    struct Entry: Equatable {
        /// The line number, from 1.
        let line: Int
        /// The qualified name, `section.key`.
        let name: String
        /// The value, or `nil` if the line is not an assignment.
        let value: String?
        var isDamaged = false
    }

    static let sizeLimit = 256 << 10

    /// The characters that may close each opening quote.
    private static let closingQuotes: [Character: String] = [
        "\"": "\"", "'": "'", "“": "”“\"", "„": "“”", "‘": "’'", "«": "»",
    ]

    private(set) var entries: [Entry] = []

    init(_ bytes: [UInt8]) {
        var section = ""
        func qualify(_ key: String) -> String { key.contains(".") || section.isEmpty ? key : "\(section).\(key)" }
        for (index, text) in TextDecoder.standard.decodeFile(bytes).lines.enumerated() {
            switch Self.parseLine(text) {
            case .blank: break
            case .damaged: entries.append(Entry(line: index + 1, name: "", value: nil, isDamaged: true))
            case .section(let name): section = name
            case .assignment(let key, let rawValue):
                entries.append(Entry(line: index + 1, name: qualify(key), value: Self.parseValue(rawValue)))
            case .word(let key): entries.append(Entry(line: index + 1, name: qualify(key), value: nil))
            }
        }
    }

    package static func parseLine(_ text: some StringProtocol) -> Line {
        let line = String(text).filter { !"\u{feff}\u{200b}\u{1a}".contains($0) }.trimmed
        // After a lost write, an SD card returns zeros or the 0xFF bytes of erased flash.
        if line.utf8.contains(where: { $0 < 0x09 || (0x0e..<0x20).contains($0) }) || line.contains("ÿÿÿÿ") {
            return .damaged
        }
        if line.isEmpty || line.hasPrefix("#") || line.hasPrefix(";") || line.hasPrefix("//") { return .blank }
        if line.hasPrefix("["), let end = line.firstIndex(of: "]"), isBlank(line[end...].dropFirst()) {
            return .section(normalizeName(line[..<end].dropFirst()))
        }
        guard let separator = line.firstIndex(where: { "=:＝".contains($0) }) else {
            return .word(normalizeName(line.prefix { !$0.isWhitespace }))
        }
        return .assignment(key: normalizeName(line[..<separator]), rawValue: line[separator...].dropFirst())
    }

    /// Returns `rawValue` without surrounding whitespace and one pair of quotes. It recognises no comment or escape.
    package static func parseLiteral(_ rawValue: Substring) -> String {
        let value = rawValue.trimmed
        guard value.count > 1, let first = value.first, let last = value.last else { return value }
        let isQuoted = ["\"“”„«»", "'‘’‚"].contains { (quotes: String) in
            quotes.contains(first) && quotes.contains(last)
        }
        return isQuoted ? String(value.dropFirst().dropLast()) : value
    }

    /// Returns `name` in snake case: `Auto-Hide` and `auto hide` both give `auto_hide`.
    static func normalizeName(_ name: some StringProtocol) -> String {
        name.lowercased().split { $0.isWhitespace || $0 == "-" || $0 == "_" }.joined(separator: "_")
    }

    /// Returns `value`, quoted if it would otherwise not be parsed back unchanged.
    static func escape(_ value: String) -> String {
        parseValue(" " + value) == value ? value : "\"" + value.replacing("\"", with: "\"\"") + "\""
    }

    /// Returns `rawValue` without its quotes or trailing comment.
    private static func parseValue(_ rawValue: Substring) -> String {
        if let unquoted = unquote(rawValue.drop(while: \.isWhitespace)) { return unquoted }
        // A comment starts only after whitespace, so that `a#b` is a value.
        let comment = zip(rawValue.indices, rawValue.dropFirst()).first { (index: String.Index, next: Character) in
            rawValue[index].isWhitespace && (next == "#" || next == ";")
        }
        return rawValue[..<(comment?.0 ?? rawValue.endIndex)].trimmed
    }

    /// Returns the contents of quoted `text`, in which `""` stands for `"`, or `nil` if `text` is not quoted.
    private static func unquote(_ text: Substring) -> String? {
        guard let closers = text.first.flatMap({ closingQuotes[$0] }) else { return nil }
        var value = ""
        var rest = text.dropFirst()
        while let character = rest.popFirst() {
            if character == "\"", rest.first == "\"" {
                rest.removeFirst()
            } else if closers.contains(character), isBlank(rest) {
                return value
            }
            value.append(character)
        }
        return nil
    }

    /// Returns whether `text` contains only whitespace and a comment.
    private static func isBlank(_ text: Substring) -> Bool {
        text.first { !$0.isWhitespace }.map { $0 == "#" || $0 == ";" } ?? true
    }
}
