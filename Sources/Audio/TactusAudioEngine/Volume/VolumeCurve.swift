import Glibc

/// The perceptual volume curve: amplitude is the cube of the volume, which runs from 0 to 100.
package enum VolumeCurve {
    /// Returns the linear software gain for `volume`. 100 is exactly 1, and 50 is -18 dB.
    package static func gain(volume: Int) -> Double {
        let fraction = Double(volume) / 100
        return fraction * fraction * fraction
    }

    /// Returns the level in decibels for `volume` on a mixer with `range`.
    static func decibels(volume: Int, in range: ClosedRange<Double>) -> Double {
        let fraction = Double(volume) / 100
        let span = range.upperBound - range.lowerBound
        if span <= maxLinearSpan { return range.lowerBound + fraction * span }
        let floor = pow(10, -span / 60)
        return range.upperBound + 60 * log10(floor + fraction * (1 - floor))
    }

    /// The inverse of ``decibels(volume:in:)``.
    static func volume(decibels: Double, in range: ClosedRange<Double>) -> Int {
        let span = range.upperBound - range.lowerBound
        guard span > 0 else { return 100 }
        let level = min(max(decibels, range.lowerBound), range.upperBound)
        if span <= maxLinearSpan { return Int(((level - range.lowerBound) / span * 100).rounded()) }
        let floor = pow(10, -span / 60)
        return Int(((pow(10, (level - range.upperBound) / 60) - floor) / (1 - floor) * 100).rounded())
    }

    /// A mixer range of at most this many decibels is mapped linearly in decibels, instead of by the cubic curve.
    private static let maxLinearSpan = 24.0
}
