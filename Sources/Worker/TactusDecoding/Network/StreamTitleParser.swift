import TactusCore
import TactusText

/// A parser that extracts display text from the title formats that radio stations send.
package enum StreamTitleParser {
    package static let maxLength = 500
    /// The longest ICY metadata block, which also bounds the parsing work for other sources.
    private static let maxInputLength = 4080

    /// Returns the `StreamTitle` value of an ICY metadata block, or nil if `block` has no such field.
    ///
    /// A block reads `StreamTitle='It's so';StreamUrl='';`. It has no escapes and no declared encoding.
    package static func parseICYBlock(_ block: [UInt8], textDecoder: TextDecoder = .standard) -> String? {
        let key = "streamtitle=".utf8
        guard let start = block.map({ (65...90).contains($0) ? $0 + 32 : $0 }).firstRange(of: key)?.upperBound else {
            return nil
        }
        var value = Substring(textDecoder.decode(block[start...]).trimmed)
        guard let quote = value.first, quote == "'" || quote == "\"" else { return String(value.prefix { $0 != ";" }) }
        value = value.dropFirst()
        return String(value[..<findClosingQuote(quote, in: value, separators: ";")]).replacing("\\'", with: "'")
    }

    /// Returns `Artist - Title` without automation fields or HTML entities. It is empty if `title` names no content.
    package static func makeDisplayTitle(_ title: String) -> String {
        let text = String(title.unicodeScalars.prefix(maxInputLength))
        let parts = parseAttributes(in: text[...]) ?? parseTildeRecord(text) ?? [text]
        let joined = parts.map(normalize).filter { !$0.isEmpty }.joined(separator: " - ")
        return String(joined.unicodeScalars.prefix(maxLength))
    }

    /// Returns the artist and title of `Artist - text="Title" key="value"` or `title="Title",artist="Artist"`.
    /// Nil if `text` has neither form.
    private static func parseAttributes(in text: Substring) -> [String]? {
        guard let marker = text.firstRange(of: "=\"") else { return nil }
        let keyLength = text[..<marker.lowerBound].reversed().prefix(while: isKeyCharacter).count
        let prefix = text[..<marker.lowerBound].dropLast(keyLength)
        var attributes: [String: Substring] = [:]
        var rest = text[prefix.endIndex...]
        while let marker = rest.firstRange(of: "=\"") {
            let key = rest[..<marker.lowerBound].drop { !isKeyCharacter($0) }.lowercased()
            rest = rest[marker.upperBound...]
            // Some encoders write the key twice: `text="text="Title"`.
            if rest.lowercased().hasPrefix(key + "=\"") { continue }
            let end = findClosingQuote("\"", in: rest, separators: " ,;")
            attributes[key] = attributes[key] ?? rest[..<end]
            rest = rest[end...].dropFirst()
        }
        guard let value = attributes["text"] ?? attributes["title"] else {
            // A single attribute after other text may be part of a real title.
            return attributes.count > 1 || normalize(String(prefix)).isEmpty ? [String(prefix)] : nil
        }
        let title = String(value).replacing("\\\"", with: "\"")
        // iHeartRadio delimits advertising with `Spot Block Start` and `Spot Block End`.
        return title.lowercased().hasPrefix("spot block") ? [] : [String(attributes["artist"] ?? prefix), title]
    }

    /// Returns the artist and title of a playout record, `Title~Artist~Album~Year~…`. Nil for other text.
    private static func parseTildeRecord(_ text: String) -> [String]? {
        let fields = text.split(separator: "~", omittingEmptySubsequences: false)
        return fields.count >= 8 && !fields[0].isEmpty ? [String(fields[1]), String(fields[0])] : nil
    }

    /// Returns the index of the `quote` that ends a value: one followed by `separators` and then another key or the
    /// end of `text`. Values contain unescaped quotes. An unterminated value ends at `text.endIndex`.
    private static func findClosingQuote(_ quote: Character, in text: Substring, separators: String) -> String.Index {
        let index = text.indices.first { index in
            guard text[index] == quote else { return false }
            let following = text[index...].dropFirst()
            let next = following.drop { separators.contains($0) }
            guard next.startIndex != following.startIndex else { return next.isEmpty }
            let field = next.drop(while: \.isWhitespace)
            return field.isEmpty || field.drop(while: isKeyCharacter).first == "="
        }
        return index ?? text.endIndex
    }

    private static func isKeyCharacter(_ character: Character) -> Bool {
        character.isASCII && (character.isLetter || character.isNumber || character == "_")
    }

    /// Decodes HTML entities, collapses whitespace, and removes the dash that a missing artist or title leaves.
    private static func normalize(_ text: String) -> String {
        var words = text.decodingEntities.printable.split(whereSeparator: \.isWhitespace)[...]
        if words.first == "-" { words.removeFirst() }
        if words.last == "-" { words.removeLast() }
        return words.joined(separator: " ")
    }
}
