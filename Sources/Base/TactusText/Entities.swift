import CGLib

extension String {
    /// The text with numeric HTML entities and the named ones common in titles decoded. Others are unchanged.
    package var decodingEntities: String {
        var pieces = split(separator: "&", omittingEmptySubsequences: false)[...]
        var text = String(pieces.popFirst() ?? "")
        for piece in pieces {
            let name = piece.prefix(10).prefix { $0 != ";" }
            let rest = piece.dropFirst(name.count)
            text += (rest.first == ";" ? decodeEntity(named: name) : nil).map { $0 + rest.dropFirst() } ?? "&" + piece
        }
        return text
    }
}

private let entities = [
    "amp": "&", "lt": "<", "gt": ">", "quot": "\"", "apos": "'", "nbsp": "\u{a0}", "lrm": "\u{200e}", "rlm": "\u{200f}",
    "lsquo": "‘", "rsquo": "’", "ldquo": "“", "rdquo": "”", "laquo": "«", "raquo": "»", "ndash": "–", "mdash": "—",
    "hellip": "…", "middot": "·", "deg": "°", "copy": "©", "reg": "®", "iexcl": "¡", "iquest": "¿", "szlig": "ß",
    "oslash": "ø", "Oslash": "Ø", "aelig": "æ", "AElig": "Æ", "oelig": "œ", "OElig": "Œ", "eth": "ð", "thorn": "þ",
    "ETH": "Ð", "THORN": "Þ", "sbquo": "‚", "bdquo": "„", "bull": "•", "trade": "™", "euro": "€", "pound": "£",
    "yen": "¥", "cent": "¢", "sect": "§", "times": "×", "frac12": "½", "frac14": "¼", "frac34": "¾", "shy": "\u{ad}",
]

/// Combining accents by entity suffix. Most letter entities are an ASCII letter and such a suffix, as in `eacute`.
private let accents: [Substring: gunichar] = [
    "grave": 0x300, "acute": 0x301, "circ": 0x302, "tilde": 0x303, "uml": 0x308, "ring": 0x30A, "caron": 0x30C,
    "cedil": 0x327,
]

private func decodeEntity(named name: Substring) -> String? {
    var code: gunichar = 0
    if name.lowercased().hasPrefix("#x") {
        code = gunichar(name.dropFirst(2), radix: 16) ?? 0
    } else if name.hasPrefix("#") {
        code = gunichar(name.dropFirst()) ?? 0
    } else if let letter = name.first?.asciiValue, let accent = accents[name.dropFirst()] {
        g_unichar_compose(gunichar(letter), accent, &code)
    }
    // HTML defines these code points as Windows-1252 bytes.
    if (0x80...0x9F).contains(code) { return TextDecoder(codePage: "WINDOWS-1252").decode([UInt8(code)]) }
    return code == 0 ? entities[String(name)] : Unicode.Scalar(code).map { String($0) }
}

extension String {
    /// The text as XML character data, or as an attribute's value between double quotes.
    package var xmlEscaped: String {
        [("&", "&amp;"), ("<", "&lt;"), (">", "&gt;"), ("\"", "&quot;")].reduce(self) { $0.replacing($1.0, with: $1.1) }
    }
}
