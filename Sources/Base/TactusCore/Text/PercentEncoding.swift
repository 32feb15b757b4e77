/// The percent-encoding of arbitrary bytes as one word of printable ASCII.
package enum PercentEncoding {
    private static let percent = UInt8(ascii: "%")

    package static func encode(_ bytes: some Sequence<UInt8>) -> String {
        var encoded: [UInt8] = []
        for byte in bytes {
            if byte > 0x20, byte < 0x7f, byte != percent {
                encoded.append(byte)
            } else {
                encoded += [percent] + byte.hexDigits.utf8
            }
        }
        return String(decoding: encoded, as: UTF8.self)
    }

    /// Decodes `text`. A `%` that is not followed by two hexadecimal digits is literal.
    package static func decode(_ text: some Collection<UInt8>) -> [UInt8] {
        var decoded: [UInt8] = []
        var rest = Array(text)[...]
        while let byte = rest.popFirst() {
            let digits =
                byte == percent ? rest.prefix(2).compactMap { Character(Unicode.Scalar($0)).hexDigitValue } : []
            if digits.count == 2 {
                decoded.append(UInt8(digits[0] * 16 + digits[1]))
                rest = rest.dropFirst(2)
            } else {
                decoded.append(byte)
            }
        }
        return decoded
    }
}

extension UInt8 {
    /// The byte as two lower-case hexadecimal digits.
    package var hexDigits: String { (self < 16 ? "0" : "") + String(self, radix: 16) }
}
