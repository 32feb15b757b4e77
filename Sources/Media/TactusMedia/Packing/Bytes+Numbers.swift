// Numbers are encoded as unsigned LEB128: seven bits per byte, least significant first.

extension [UInt8] {
    package mutating func append(number: Int) {
        var rest = number
        while rest >= 0x80 {
            append(UInt8(truncatingIfNeeded: rest) | 0x80)
            rest >>= 7
        }
        append(UInt8(truncatingIfNeeded: rest))
    }

    /// Appends the number 1 if `field` is nil, or else its length plus 2 and then its bytes.
    package mutating func append(field: [UInt8]?) {
        append(number: field.map { $0.count + 2 } ?? 1)
        if let field { append(contentsOf: field) }
    }
}

extension ArraySlice<UInt8> {
    /// Removes a number from the front. Returns nil if it is truncated or longer than eight bytes.
    package mutating func takeNumber() -> Int? {
        var number = 0
        var shift = 0
        while shift < 56, let byte = popFirst() {
            number |= Int(byte & 0x7F) << shift
            if byte < 0x80 { return number }
            shift += 7
        }
        return nil
    }

    /// Removes a field from the front and decodes it. Returns nil if it is absent or malformed.
    mutating func takeField<Value: BinaryCodable>() -> Value? {
        guard let length = takeNumber().map({ $0 - 2 }), length >= 0 else { return nil }
        defer { self = dropFirst(length) }
        return Value(binaryForm: prefix(length))
    }
}
