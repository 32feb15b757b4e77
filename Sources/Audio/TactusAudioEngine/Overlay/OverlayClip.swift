/// A short mono sound, such as speech, that is mixed over whatever plays. It bypasses the ring buffer's samples.
package struct OverlayClip: Sendable {
    let samples: [Int16]
    let sampleRate: Int

    package init(samples: [Int16], sampleRate: Int) {
        self.samples = samples
        self.sampleRate = max(1, sampleRate)
    }

    /// Returns the left-justified value at the fractional index `position`, by Catmull-Rom interpolation.
    func interpolate(at position: Double) -> Double {
        let index = Int(position)
        let fraction = position - Double(index)
        let before = getSample(at: index - 1)
        let start = getSample(at: index)
        let end = getSample(at: index + 1)
        let after = getSample(at: index + 2)
        let cubic = 3 * (start - end) + after - before
        let quadratic = 2 * before - 5 * start + 4 * end - after
        return (start + 0.5 * fraction * (end - before + fraction * (quadratic + fraction * cubic))) * 65536
    }

    private func getSample(at index: Int) -> Double { index >= 0 && index < samples.count ? Double(samples[index]) : 0 }
}
