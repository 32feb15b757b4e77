import CGLib

extension String {
    /// The text in lower case and without accents, so that "Björk" and "BJORK" compare equal.
    ///
    /// The catalogue stores folded text, so a change here needs a migration there.
    package var folded: String { String(decoding: foldedBytes, as: UTF8.self) }

    package var foldedBytes: [UInt8] {
        var bytes = Array(utf8)
        if bytes.allSatisfy({ $0 < 0x80 }) {
            for index in bytes.indices where (0x41...0x5A).contains(bytes[index]) { bytes[index] |= 0x20 }
            return bytes
        }
        bytes.removeAll(keepingCapacity: true)
        // A library scan folds every tag, so for speed only runs of other scripts than Latin are passed to GLib.
        var run = ""
        for scalar in unicodeScalars {
            if !run.isEmpty, scalar.value < latinScalars.upperBound || run.utf8.count >= maxRunLength {
                bytes += fold(run).utf8
                run = ""
            }
            switch scalar.value {
            case 0x41...0x5A: bytes.append(UInt8(scalar.value) | 0x20)
            case 0..<0x80: bytes.append(UInt8(scalar.value))
            case latinScalars: bytes += foldedLatinScalars[Int(scalar.value - latinScalars.lowerBound)].utf8
            default: run.unicodeScalars.append(scalar)
            }
        }
        return run.isEmpty ? bytes : bytes + fold(run).utf8
    }

    /// The text in Unicode normalization form C, for comparisons that go by bytes, as SQLite's do.
    package var precomposed: String {
        // UTF-8 lead bytes below 0xCC encode the scalars below U+0300, which are all in form C.
        guard utf8.contains(where: { $0 >= 0xCC }), !utf8.contains(0) else { return self }
        var result = ""
        var run = ""
        for character in self {
            run.append(character)
            guard run.utf8.count >= maxRunLength else { continue }
            result +=
                run.utf8.count > 2 * maxRunLength ? run : consumeCString(g_utf8_normalize(run, -1, G_NORMALIZE_NFC))
            run = ""
        }
        return result + consumeCString(g_utf8_normalize(run, -1, G_NORMALIZE_NFC))
    }
}

/// The most bytes normalised in one call. GLib's time is quadratic in the length.
private let maxRunLength = 2048

private let combiningAccents: ClosedRange<UInt32> = 0x300...0x36F

/// Latin-1 Supplement and Latin Extended-A, whose folded form does not depend on the neighbouring scalars.
private let latinScalars: Range<UInt32> = 0x80..<0x180
private let foldedLatinScalars = latinScalars.compactMap(Unicode.Scalar.init).map { fold(String($0)) }

/// Letters and punctuation that have no decomposition, as people type them when searching.
private let plainSpellings: [Unicode.Scalar: String] = [
    "ø": "o", "ł": "l", "ŀ": "l", "đ": "d", "ð": "d", "ħ": "h", "ŧ": "t", "ı": "i", "æ": "ae", "œ": "oe", "ĳ": "ij",
    "þ": "th", "‘": "'", "’": "'", "“": "\"", "”": "\"", "‐": "-", "–": "-", "—": "-", "\u{A0}": " ",
]

private func fold(_ text: String) -> String {
    let decomposed = consumeCString(g_utf8_normalize(consumeCString(g_utf8_casefold(text, -1)), -1, G_NORMALIZE_NFD))
    var plain = ""
    for scalar in decomposed.unicodeScalars where !combiningAccents.contains(scalar.value) {
        if let spelling = plainSpellings[scalar] { plain += spelling } else { plain.unicodeScalars.append(scalar) }
    }
    // NFD also decomposes Korean syllables and voiced kana, so they are recomposed.
    return plain.utf8.allSatisfy { $0 < 0x80 } ? plain : consumeCString(g_utf8_normalize(plain, -1, G_NORMALIZE_NFC))
}

private func consumeCString(_ text: UnsafeMutablePointer<CChar>?) -> String {
    defer { g_free(text) }
    return text.map { String(cString: $0) } ?? ""
}
