/// A buffer of interleaved samples from a decoder, with their sample rate and channel layout.
package struct SampleBlock: Sendable {
    package enum Samples: Sendable {
        /// Left-justified integers, so that every bit depth has the same full scale.
        case integers([Int32])
        /// Floating-point values with a full scale of 1. Lossy codecs overshoot, and nothing is clipped before the gain
        /// is applied.
        case floats([Float])
    }

    package let rate: Int
    package let layout: ChannelLayout
    package private(set) var samples: Samples
    /// For packed DSD: the number of bytes per channel that pad the last frame and are not part of the file.
    package var paddingByteCount = 0

    package init(rate: Int, layout: ChannelLayout, samples: Samples) {
        self.rate = rate
        self.layout = layout
        self.samples = samples
    }

    package var channels: Int { layout.count }

    package var frameCount: Int {
        switch samples {
        case .integers(let values): values.count / channels
        case .floats(let values): values.count / channels
        }
    }

    /// Returns the part of this block within `frames`, or `nil` if there is none. The block begins at frame `start`.
    package func clipped(to frames: Range<Int64>, startingAt start: Int64) -> SampleBlock? {
        let overlap = (start..<start + Int64(frameCount)).clamped(to: frames)
        if overlap.isEmpty { return nil }
        if overlap.count == frameCount { return self }
        let range = Int(overlap.lowerBound - start) * channels..<Int(overlap.upperBound - start) * channels
        var part = self
        if overlap.upperBound < start + Int64(frameCount) { part.paddingByteCount = 0 }
        switch samples {
        case .integers(let values): part.samples = .integers(Array(values[range]))
        case .floats(let values): part.samples = .floats(Array(values[range]))
        }
        return part
    }

    /// Adds the floating-point samples of `other` to the start of this block, if both have the same format.
    package mutating func add(_ other: SampleBlock) {
        guard rate == other.rate, layout == other.layout, case .floats(var sums) = samples,
            case .floats(let values) = other.samples
        else { return }
        for index in 0..<min(sums.count, values.count) { sums[index] += values[index] }
        samples = .floats(sums)
    }
}
