extension Sequence<UInt8> {
    /// The 64-bit FNV-1a hash, which unlike `hashValue` is the same in every process.
    @inlinable package var stableHash: UInt64 { reduce(0xCBF2_9CE4_8422_2325) { ($0 ^ UInt64($1)) &* 0x100_0000_01B3 } }
}

extension String {
    /// Copies a C string that a library owns. Returns nil for a null pointer.
    package init?(library text: UnsafePointer<CChar>?) {
        guard let text else { return nil }
        self.init(cString: text)
    }

    /// Compares with `secret` in constant time.
    package func matches(secret: String) -> Bool {
        utf8.count == secret.utf8.count && zip(utf8, secret.utf8).reduce(0) { $0 | ($1.0 ^ $1.1) } == 0
    }
}

extension UInt8 {
    @inlinable package var isDigit: Bool { (0x30...0x39).contains(self) }
}
