import FoundationEssentials
import Glibc

/// A scanner for the punctuation of JSON text. It allocates nothing, whereas `JSONDecoder` takes about 50 bytes for
/// each value before it decodes the first.
package enum JSONStructure {
    /// The deepest nesting that `isWithinLimits` accepts.
    private static let maxDepth = 32

    /// Calls `visit` for each bracket, brace, comma and colon outside the strings of `bytes`, until it returns false.
    /// `depth` counts the enclosing containers, including the one that `byte` opens or closes.
    package static func forEachDelimiter(
        in bytes: [UInt8], _ visit: (_ byte: UInt8, _ offset: Int, _ depth: Int) -> Bool
    ) {
        bytes.withUnsafeBufferPointer { buffer in
            guard let base = buffer.baseAddress else { return }
            let count = buffer.count
            var offset = 0
            var depth = 0
            while offset < count {
                let byte = base[offset]
                if byte == 0x22 {
                    offset = findClosingQuote(in: base, after: offset, count: count)
                } else if byte == 0x5B || byte == 0x7B {
                    depth += 1
                    guard visit(byte, offset, depth) else { return }
                } else if byte == 0x5D || byte == 0x7D {
                    guard visit(byte, offset, depth) else { return }
                    depth -= 1
                } else if byte == 0x2C || byte == 0x3A {
                    guard visit(byte, offset, depth) else { return }
                }
                offset += 1
            }
        }
    }

    /// Whether `bytes` is UTF-8 within `maxDelimiterCount` and `maxDepth`, which bounds the memory for decoding.
    package static func isWithinLimits(_ bytes: [UInt8], maxDelimiterCount: Int) -> Bool {
        // `JSONDecoder` would read these as UTF-16 or UTF-32, whose delimiters the scanner cannot count.
        guard !bytes.prefix(4).contains(where: { $0 == 0 || $0 >= 0xFE }) else { return false }
        var delimiterCount = 0
        var isWithinLimits = true
        forEachDelimiter(in: bytes) { _, _, depth in
            delimiterCount += 1
            isWithinLimits = delimiterCount <= maxDelimiterCount && depth <= maxDepth
            return isWithinLimits
        }
        return isWithinLimits
    }

    /// Decodes `bytes` without copying them. Nil if they are not a `Value`, or exceed `maxDelimiterCount`.
    package static func decode<Value: Decodable>(_ type: Value.Type, from bytes: [UInt8], maxDelimiterCount: Int)
        -> Value?
    {
        guard isWithinLimits(bytes, maxDelimiterCount: maxDelimiterCount) else { return nil }
        return bytes.withUnsafeBytes { buffer -> Value? in
            guard let base = buffer.baseAddress else { return nil }
            let data = Data(
                bytesNoCopy: UnsafeMutableRawPointer(mutating: base), count: buffer.count, deallocator: .none)
            return try? JSONDecoder().decode(type, from: data)
        }
    }

    /// The offset of the quote that ends the string opened at `start`, or `count` if the string is unterminated.
    private static func findClosingQuote(in base: UnsafePointer<UInt8>, after start: Int, count: Int) -> Int {
        var offset = start
        while let quote = memchr(base + offset + 1, 0x22, count - offset - 1) {
            offset = UnsafeRawPointer(quote) - UnsafeRawPointer(base)
            var backslashCount = 0
            while base[offset - backslashCount - 1] == 0x5C { backslashCount += 1 }
            if backslashCount & 1 == 0 { return offset }
        }
        return count
    }
}
