import TactusCore

/// The parser for the timestamps in lyrics, captions, chapter lists and CUE sheets.
package enum Timestamp {
    private static let maxByteCount = 32

    /// Returns the seconds in `MM:SS` or `HH:MM:SS`, with an optional fraction after a point or a comma.
    ///
    /// - Parameter maxIntegerFields: If `text` has one field more than this and no decimal separator, that field is the
    ///   fraction. With 2, `01:02:50` is 62.5 s.
    package static func parseSeconds(_ text: some Collection<UInt8>, maxIntegerFields: Int = 3) -> Double? {
        guard text.count <= maxByteCount else { return nil }
        var fields: [(value: Int, scale: Int)] = []
        var field = (value: 0, scale: 1)
        var hasFraction = false
        for byte in text where byte != UInt8(ascii: " ") && byte != UInt8(ascii: "\t") {
            if byte.isDigit {
                if field.scale < 1_000_000_000 {
                    field = (field.value * 10 + Int(byte - UInt8(ascii: "0")), field.scale * 10)
                } else if !hasFraction {
                    return nil
                }
                continue
            }
            guard field.scale > 1, !hasFraction, ":.,".utf8.contains(byte) else { return nil }
            hasFraction = byte != UInt8(ascii: ":")
            fields.append(field)
            field = (0, 1)
        }
        if !hasFraction {
            guard field.scale > 1 else { return nil }
            if fields.count != maxIntegerFields {
                fields.append(field)
                field = (0, 1)
            }
        }
        guard (2...3).contains(fields.count) else { return nil }
        let wholeSeconds = fields.reduce(0.0) { $0 * 60 + Double($1.value) }
        // One division, so that the result is the nearest `Double` to the decimal value.
        return (wholeSeconds * Double(field.scale) + Double(field.value)) / Double(field.scale)
    }
}
