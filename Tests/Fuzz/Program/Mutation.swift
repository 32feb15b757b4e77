import TactusCore

private let edgeNumbers = """
    0 -0 -1 1 2 0.5 255 256 65536 2147483647 2147483648 -2147483648 4294967295 4294967296 999999999 0.999999999 \
    9223372036854775807 -9223372036854775808 18446744073709551615 1e18 1e19 1e308 -1e308 5e-324 nan inf null
    """.split(separator: " ")
private let awkwardText = [
    "\"", "'", "\\", " ", "\t", "\r", "\0", "#", "%00", "%0a", "%ff", "/", "..", "é", "“", "”", "½", "٣", "\u{1a}",
    "\u{85}", "\u{a0}", "\u{301}", "\u{600}", "\u{200b}", "\u{200d}", "\u{2028}", "\u{202e}", "\u{feff}",
]

/// libFuzzer changes bytes, which seldom turns a number in text into one at a limit, or makes a character of several.
@_cdecl("LLVMFuzzerCustomMutator")
public func mutate(_ bytes: UnsafeMutablePointer<UInt8>, count: Int, capacity: Int, seed: UInt32) -> Int {
    var random = SeededRandom(seed: UInt64(seed))
    var input = Array(UnsafeBufferPointer(start: bytes, count: count))
    let offset = Int.random(in: 0...count, using: &random)
    switch Int.random(in: 0..<8, using: &random) {
    case 0...1:
        let number = input[offset...].drop { !"0123456789".utf8.contains($0) }.prefix(
            while: "0123456789.".utf8.contains)
        input.replaceSubrange(number.indices, with: (edgeNumbers.randomElement(using: &random) ?? "").utf8)
    case 2: input.insert(contentsOf: (awkwardText.randomElement(using: &random) ?? "").utf8, at: offset)
    default: return mutateAsLibFuzzerWould(bytes, count, capacity)
    }
    return UnsafeMutableBufferPointer(start: bytes, count: capacity).update(fromContentsOf: input.prefix(capacity))
}
