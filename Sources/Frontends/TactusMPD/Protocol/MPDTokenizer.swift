/// A tokenizer of the words and quoted strings in a command line or a filter expression.
struct MPDTokenizer {
    private var rest: ArraySlice<UInt8>

    init(_ bytes: some Sequence<UInt8>) { rest = Array(bytes)[...] }

    var isAtEnd: Bool { rest.isEmpty }

    /// Splits `line` into the command's name and its arguments.
    static func tokenize(_ line: [UInt8]) throws(MPDError) -> [String] {
        var tokenizer = MPDTokenizer(line)
        var words = [tokenizer.take(while: isWordByte)]
        try tokenizer.expectSeparator(orFailWith: "Invalid word character")
        while !tokenizer.isAtEnd {
            let isQuoted = tokenizer.rest.first == UInt8(ascii: "\"")
            let word = isQuoted ? tokenizer.takeQuotedString() : tokenizer.take { $0 > 0x20 && !isQuote($0) }
            guard let word else { throw MPDError(.unknownCommand, "Missing closing '\"'") }
            words.append(word)
            try tokenizer.expectSeparator(
                orFailWith: isQuoted ? "Space expected after closing '\"'" : "Invalid unquoted character")
        }
        return words
    }

    private mutating func expectSeparator(orFailWith message: String) throws(MPDError) {
        guard skipSpaces() || isAtEnd else { throw MPDError(.unknownCommand, message) }
    }

    static func isWordByte(_ byte: UInt8) -> Bool {
        (0x61...0x7A).contains(byte | 0x20) || (0x30...0x39).contains(byte) || byte == UInt8(ascii: "_")
    }

    private static func isQuote(_ byte: UInt8) -> Bool { byte == UInt8(ascii: "\"") || byte == UInt8(ascii: "'") }

    mutating func take(while predicate: (UInt8) -> Bool) -> String {
        let taken = rest.prefix(while: predicate)
        rest = rest.dropFirst(taken.count)
        return String(decoding: taken, as: UTF8.self)
    }

    /// Consumes spaces and control characters, and returns whether there were any.
    @discardableResult
    mutating func skipSpaces() -> Bool { !take { $0 <= 0x20 }.isEmpty }

    /// Consumes `text`, ignoring case, and the spaces after it. Returns false if the input does not start with `text`.
    mutating func skip(_ text: String) -> Bool {
        guard rest.starts(with: text.utf8, by: { $0 == $1 || ($1 >= 0x61 && $0 == $1 - 0x20) }) else { return false }
        rest = rest.dropFirst(text.utf8.count)
        skipSpaces()
        return true
    }

    /// Consumes a string in single or double quotes, in which a backslash escapes the next byte. Returns nil if it is
    /// malformed.
    mutating func takeQuotedString() -> String? {
        guard let quote = rest.popFirst(), Self.isQuote(quote) else { return nil }
        var value: [UInt8] = []
        while let byte = rest.popFirst() {
            if byte == quote { return String(decoding: value, as: UTF8.self) }
            guard let unescaped = byte == UInt8(ascii: "\\") ? rest.popFirst() : byte else { return nil }
            value.append(unescaped)
        }
        return nil
    }
}
