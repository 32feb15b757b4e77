/// A short copy of the PCM that is playing, for meters.
package struct AudioTapBuffer: Sendable {
    package let rate: Int
    package let channels: Int
    /// The interleaved, left-justified samples.
    package let samples: [Int32]

    package init(rate: Int, channels: Int, samples: [Int32]) {
        self.rate = rate
        self.channels = channels
        self.samples = samples
    }
}
