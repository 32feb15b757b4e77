/// One sample of each of two channels. It replaces `SIMD2`, which is too slow for playback in a debug build.
struct SamplePair {
    var x: Double
    var y: Double

    @_transparent init(_ x: Double, _ y: Double) {
        self.x = x
        self.y = y
    }
    @_transparent init(both value: Double) { self.init(value, value) }

    @_transparent static func + (a: SamplePair, b: SamplePair) -> SamplePair { SamplePair(a.x + b.x, a.y + b.y) }
    @_transparent static func - (a: SamplePair, b: SamplePair) -> SamplePair { SamplePair(a.x - b.x, a.y - b.y) }
    @_transparent static func * (a: SamplePair, b: SamplePair) -> SamplePair { SamplePair(a.x * b.x, a.y * b.y) }
    @_transparent static func * (a: SamplePair, b: Double) -> SamplePair { SamplePair(a.x * b, a.y * b) }
}
