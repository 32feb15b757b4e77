/// A converter from blocks of any format to one rate and channel count, as left-justified 32-bit samples.
///
/// Samples that need no conversion pass bit for bit. Use one converter across gapless tracks, so that the resampler
/// sees a continuous signal.
package final class Converter {
    package let rate: Int
    package let channels: Int
    private var mixer: ChannelMixer?
    private var resampler: Resampler?

    static let fullScale = 2_147_483_648.0

    package init(rate: Int, channels: Int) {
        self.rate = rate
        self.channels = channels
    }

    package func convert(_ block: SampleBlock, gain: Double = 1) -> [Int32] { convert(block, gain: gain, ramp: nil) }

    /// Converts `block` with the gain that `limiter` allows for it.
    package func convert(_ block: SampleBlock, limiter: inout GainLimiter?) -> [Int32] {
        guard let (gain, ramp) = limiter?.computeGain(for: block) else { return convert(block) }
        return convert(block, gain: gain, ramp: ramp)
    }

    private func convert(_ block: SampleBlock, gain: Double, ramp: (from: Double, frameCount: Int)?) -> [Int32] {
        let tail = block.rate == resampler?.sourceRate ? [] : flush()
        var signal: [Double]
        switch block.samples {
        case .integers(let values):
            if block.rate == rate, block.channels == channels, gain == 1, ramp == nil {
                return tail.isEmpty ? values : tail + values
            }
            signal = values.map { Double($0) * gain }
        case .floats(let values):
            signal = values.map { $0.isFinite ? Double($0) * Self.fullScale * gain : 0 }
        }
        if let ramp {
            for index in 0..<ramp.frameCount * block.channels {
                let remainingFraction = 1 - Double(index / block.channels) / Double(ramp.frameCount)
                signal[index] *= 1 + (ramp.from / gain - 1) * remainingFraction
            }
        }
        if block.channels != channels { signal = mixer(from: block.layout).mix(signal) }
        if block.rate != rate { signal = resampler(from: block.rate).resample(signal) }
        return tail + Self.quantize(signal)
    }

    /// Ends the signal, and returns the samples still buffered in the resampler.
    package func flush() -> [Int32] {
        defer { resampler = nil }
        return Self.quantize(resampler?.flush() ?? [])
    }

    private func mixer(from layout: ChannelLayout) -> ChannelMixer {
        if let mixer, mixer.source == layout { return mixer }
        let newMixer = ChannelMixer(from: layout, to: ChannelLayout(channels: channels))
        mixer = newMixer
        return newMixer
    }

    private func resampler(from sourceRate: Int) -> Resampler {
        let current = resampler ?? Resampler(from: sourceRate, to: rate, channels: channels)
        resampler = current
        return current
    }

    private static func quantize(_ signal: [Double]) -> [Int32] {
        // A NaN fails both comparisons and gives `.min`, so it never reaches `Int32(_:)`, which would trap.
        signal.map { $0 >= fullScale ? .max : $0 > -fullScale ? Int32($0) : .min }
    }
}
