import TactusCore

/// Functions that build sort keys, whose byte order is the natural order of titles and names.
package enum SortKey {
    /// Returns a key that ignores case and accents, and compares numbers by value: "2" precedes "10".
    package static func natural(_ text: String) -> String {
        var key: [UInt8] = []
        var rest = text.foldedBytes[...]
        key.reserveCapacity(rest.count + 8)
        while !rest.isEmpty {
            let letters = rest.prefix { !$0.isDigit }
            let digits = rest[letters.endIndex...].prefix { $0.isDigit }
            let significant = digits.drop { $0 == UInt8(ascii: "0") }
            key += letters
            // A number is encoded as "0" (to sort before letters), its digit count, and its significant digits.
            if !digits.isEmpty { key += [UInt8(ascii: "0"), UInt8(ascii: "0") + UInt8(min(significant.count, 40))] }
            key += significant
            rest = rest[digits.endIndex...]
        }
        return String(decoding: key, as: UTF8.self)
    }

    /// Returns a natural key without a leading "The" or punctuation: "The Harbour" sorts under H.
    package static func ignoringArticle(_ name: String) -> String {
        let bare = name.drop { !$0.isLetter && !$0.isNumber }
        guard !bare.isEmpty else { return "!" + name }
        let key = natural(String(bare))
        return key.hasPrefix("the ") && key.utf8.count > 4 ? String(key.dropFirst(4)) : key
    }

    /// The heading of the A–Z strip under which a key falls: a capital letter, or "#" for digits and other scripts.
    package static func initial(of key: String) -> Character {
        guard let byte = key.utf8.first, (0x61...0x7A).contains(byte) else { return "#" }
        return Character(Unicode.Scalar(byte - 0x20))
    }
}
