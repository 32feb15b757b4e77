/// A ReplayGain limiter, which lowers the gain as soon as the samples exceed the stated peak or would clip.
///
/// The gain never rises again within a track, so there is no pumping.
package struct GainLimiter {
    /// The highest output level, where 1 is full scale.
    private static let ceiling = 0.998
    /// The factor (2 dB) by which a sample may exceed a correct peak tag, since lossy encoding changes peaks.
    private static let peakTolerance = 1.26

    private var gain: Double
    private let maxValidPeak: Double
    private let fallbackGain: Double
    private var isFirstBlock = true

    /// Creates a limiter, or returns `nil` if no gain applies and the samples can pass unchanged.
    ///
    /// - Parameters:
    ///   - gain: The linear gain to apply.
    ///   - statedPeak: The peak that `gain` was computed for. A higher sample cancels any amplification.
    ///   - headerGain: The linear gain that the decoder has already applied.
    package init?(gain: Double, statedPeak: Double, headerGain: Double = 1) {
        guard gain != 1 || headerGain > 1 else { return nil }
        self.gain = gain
        maxValidPeak = statedPeak * Self.peakTolerance
        fallbackGain = min(gain, 1 / max(1, headerGain))
    }

    /// Returns the linear gain for `block` and, if the gain fell, the start gain and length of the ramp down to it.
    mutating func computeGain(for block: SampleBlock) -> (gain: Double, ramp: (from: Double, frameCount: Int)?) {
        defer { isFirstBlock = false }
        let previousGain = gain
        let peak = block.peak
        if peak > maxValidPeak { gain = min(gain, fallbackGain) }
        if peak * gain > Self.ceiling { gain = Self.ceiling / peak }
        guard gain < previousGain, !isFirstBlock else { return (gain, nil) }
        // The ramp must end before the first sample that the previous gain would clip.
        return (gain, (previousGain, block.findFirstFrame(above: Self.ceiling / previousGain) ?? block.frameCount))
    }
}

extension SampleBlock {
    /// The highest finite magnitude, where 1 is full scale.
    fileprivate var peak: Double {
        switch samples {
        case .integers(let values): Double(values.reduce(0) { max($0, $1.magnitude) }) / Converter.fullScale
        case .floats(let values): Double(values.reduce(0) { $1.isFinite ? max($0, abs($1)) : $0 })
        }
    }

    fileprivate func findFirstFrame(above level: Double) -> Int? {
        let index =
            switch samples {
            case .integers(let values): values.firstIndex { Double($0.magnitude) > level * Converter.fullScale }
            case .floats(let values): values.firstIndex { Double(abs($0)) > level }
            }
        return index.map { $0 / channels }
    }
}
