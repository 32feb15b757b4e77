import Glibc

/// One filter of a parametric equaliser.
package struct EqualiserBand: Equatable, Sendable {
    package enum Kind: String, CaseIterable, Sendable {
        case peak, notch
        case lowShelf = "low_shelf"
        case highShelf = "high_shelf"
        case lowPass = "low_pass"
        case highPass = "high_pass"
        /// First-order filters, of 6 dB per octave. They ignore the Q.
        case firstOrderLowPass = "low_pass_6db"
        case firstOrderHighPass = "high_pass_6db"
        case bandPass = "band_pass"
        case allPass = "all_pass"

        package var hasGain: Bool { self == .peak || self == .lowShelf || self == .highShelf }
    }

    package enum Side: String, Sendable { case left, right }

    package static let frequencyRange = 1.0...96000
    package static let gainRange = -60.0...30
    package static let qRange = 0.01...1000
    /// The Q of a maximally flat response.
    package static let butterworth = 0.5.squareRoot()

    package var kind: Kind
    /// The frequency in hertz. For a shelf it is the midpoint of the slope.
    package var frequency: Double
    /// The gain in decibels.
    package var gain: Double
    package var q: Double { didSet { octaves = nil } }
    /// The bandwidth, if it was given in octaves. The equivalent Q depends slightly on the sample rate.
    var octaves: Double?
    /// The channel to filter, or `nil` for all.
    package var side: Side?

    package init(_ kind: Kind, frequency: Double, gain: Double = 0, q: Double = butterworth, side: Side? = nil) {
        self.kind = kind
        self.frequency = frequency
        self.gain = gain
        self.q = q
        self.side = side
    }

    var isValid: Bool {
        Self.frequencyRange.contains(frequency) && Self.gainRange.contains(gain) && Self.qRange.contains(q)
    }
}
