import TactusText

/// The folded words of a search. Punctuation is dropped, so that no input can be parsed as FTS5 query syntax.
package struct SearchQuery {
    package let words: [String]

    package init(words: [String]) { self.words = words }

    /// Splits `text` into at most 12 words. Text with only punctuation, such as the band "!!!", is split at spaces.
    package init(_ text: String) {
        let foldedText = String(text.prefix(200)).folded
        let words = foldedText.split { !$0.isLetter && !$0.isNumber }
        self.words = (words.isEmpty ? foldedText.split(separator: " ") : words).prefix(12).map(String.init)
    }

    /// Returns the folded text of `fields` that searches are matched against. Each word is preceded by a space. Words
    /// such as "AC/DC" and "Don't" are appended a second time, without their punctuation.
    package static func makeSearchText(_ fields: [String?]) -> String {
        var text = (" " + fields.compactMap { $0 }.joined(separator: " \n ")).foldedBytes
        func isJoiner(_ byte: UInt8) -> Bool {
            byte == UInt8(ascii: "'") || byte == UInt8(ascii: ".") || byte == UInt8(ascii: "/")
        }
        if text.contains(where: isJoiner) {
            for word in text.split(separator: UInt8(ascii: " ")) where word.contains(where: isJoiner) {
                text.append(UInt8(ascii: " "))
                text += word.filter { !isJoiner($0) }
            }
        }
        return String(decoding: text, as: UTF8.self)
    }

    /// Returns the indexable words in the search text of `value`.
    static func tokenize(_ value: String) -> [String] {
        makeSearchText([value]).unicodeScalars.split { !isWordScalar($0) }.map { String(Substring($0)) }
    }

    /// Whether FTS5 treats `scalar` as part of a word, in a script that separates words with spaces. Thai (U+0E00) is
    /// the first script without spaces. FTS5 splits words at combining marks, such as Devanagari vowel signs.
    private static func isWordScalar(_ scalar: Unicode.Scalar) -> Bool {
        if scalar.isASCII { return (0x61...0x7A).contains(scalar.value) || (0x30...0x39).contains(scalar.value) }
        switch scalar.properties.generalCategory {
        case .uppercaseLetter, .lowercaseLetter, .modifierLetter, .otherLetter, .decimalNumber, .otherNumber:
            return scalar.value < 0xE00
        default: return false
        }
    }

    /// Whether the full-text index and the vocabulary can find every word.
    package var isIndexable: Bool { words.allSatisfy { $0.unicodeScalars.allSatisfy(Self.isWordScalar) } }

    /// The FTS5 query that matches each word as a prefix.
    package var ftsPrefixQuery: String { words.map { "\"\($0)\"*" }.joined(separator: " ") }

    /// Returns whether each word is a prefix of a word in `name`. If `isIndexable` is false, any substring matches.
    package func matches(_ name: String) -> Bool {
        let text = Self.makeSearchText([name])
        let tokens = Self.tokenize(name)
        return !words.isEmpty
            && words.allSatisfy { word in isIndexable ? tokens.contains { $0.hasPrefix(word) } : text.contains(word) }
    }

    /// Returns the SQL condition that each word occurs in the expression `text`.
    func substringCondition(in text: SQL) -> SQL { words.map { "instr(\(text), \($0))" }.joined(by: " AND ") }

    /// Returns the SQL condition that each word is a prefix of a word in the expression `text`. If `isIndexable` is
    /// false, any substring matches.
    package func prefixCondition(in text: SQL) -> SQL {
        SearchQuery(words: isIndexable ? words.map { " " + $0 } : words).substringCondition(in: text)
    }
}
