/// A SplitMix64 generator, which avoids a system call for each number. It is not cryptographically secure.
@usableFromInline
package struct SeededRandom: RandomNumberGenerator {
    private var state: UInt64

    @usableFromInline
    package init(seed: UInt64 = .random(in: 0...UInt64.max)) { state = seed }

    @usableFromInline
    package mutating func next() -> UInt64 {
        state &+= 0x9e37_79b9_7f4a_7c15
        var mixed = (state ^ (state >> 30)) &* 0xbf58_476d_1ce4_e5b9
        mixed = (mixed ^ (mixed >> 27)) &* 0x94d0_49bb_1331_11eb
        return mixed ^ (mixed >> 31)
    }
}

extension Sequence {
    @inlinable
    package func quicklyShuffled() -> [Element] {
        var random = SeededRandom()
        return shuffled(using: &random)
    }
}
