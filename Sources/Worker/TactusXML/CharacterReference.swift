/// A character reference of XML or HTML, such as `&amp;`, `&eacute;` or `&#x2019;`.
struct CharacterReference {
    private static let maxLength = 12
    /// The names of U+00A0 to U+00FF, in order.
    private static let latin1Names = """
        nbsp iexcl cent pound curren yen brvbar sect uml copy ordf laquo not shy reg macr deg plusmn sup2 sup3 acute \
        micro para middot cedil sup1 ordm raquo frac14 frac12 frac34 iquest Agrave Aacute Acirc Atilde Auml Aring \
        AElig Ccedil Egrave Eacute Ecirc Euml Igrave Iacute Icirc Iuml ETH Ntilde Ograve Oacute Ocirc Otilde Ouml \
        times Oslash Ugrave Uacute Ucirc Uuml Yacute THORN szlig agrave aacute acirc atilde auml aring aelig ccedil \
        egrave eacute ecirc euml igrave iacute icirc iuml eth ntilde ograve oacute ocirc otilde ouml divide oslash \
        ugrave uacute ucirc uuml yacute thorn yuml
        """
    private static let otherValues: [String: UInt32] = [
        "amp": 0x26, "lt": 0x3C, "gt": 0x3E, "quot": 0x22, "apos": 0x27, "OElig": 0x152, "oelig": 0x153,
        "Scaron": 0x160, "scaron": 0x161, "ensp": 0x2002, "emsp": 0x2003, "thinsp": 0x2009, "zwnj": 0x200C,
        "zwj": 0x200D, "ndash": 0x2013, "mdash": 0x2014, "lsquo": 0x2018, "rsquo": 0x2019, "sbquo": 0x201A,
        "ldquo": 0x201C, "rdquo": 0x201D, "bdquo": 0x201E, "dagger": 0x2020, "bull": 0x2022, "hellip": 0x2026,
        "prime": 0x2032, "lsaquo": 0x2039, "rsaquo": 0x203A, "euro": 0x20AC, "trade": 0x2122, "larr": 0x2190,
        "rarr": 0x2192, "minus": 0x2212, "hearts": 0x2665,
    ]
    private static let valuesByName = otherValues.merging(
        zip(latin1Names.split(separator: " ").map(String.init), UInt32(0xA0)...)
    ) { value, _ in value }

    /// The character. It is a space if the reference names one that XML forbids.
    let scalar: Unicode.Scalar
    /// The length of the reference, in bytes.
    let length: Int

    /// Parses the reference with which `text` starts. Returns nil if there is none, or if its name is unknown.
    init?(atStartOf text: ArraySlice<UInt8>) {
        guard text.first == UInt8(ascii: "&"), let end = text.prefix(Self.maxLength).firstIndex(of: UInt8(ascii: ";"))
        else { return nil }
        let name = String(decoding: text[(text.startIndex + 1)..<end], as: UTF8.self)
        let isHexadecimal = name.hasPrefix("#x") || name.hasPrefix("#X")
        let value =
            name.hasPrefix("#")
            ? UInt32(name.dropFirst(isHexadecimal ? 2 : 1), radix: isHexadecimal ? 16 : 10) : Self.valuesByName[name]
        guard let value else { return nil }
        let isAllowed = value == 0x0A || value >= 0x20 && value & 0xFFFE != 0xFFFE
        scalar = isAllowed ? Unicode.Scalar(value) ?? " " : " "
        length = end + 1 - text.startIndex
    }
}
