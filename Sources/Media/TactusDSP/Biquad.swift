import Glibc

/// The coefficients of a second-order filter, by the formulas of the Audio EQ Cookbook, scaled so that a0 is 1.
package struct Biquad: Equatable, Sendable {
    package var b0 = 1.0, b1 = 0.0, b2 = 0.0, a1 = 0.0, a2 = 0.0

    /// Creates the identity filter.
    package init() {}

    package init(_ band: EqualiserBand, rate: Double) {
        // Above the Nyquist frequency, only a filter that acts below its own frequency has any effect.
        let highest = 0.499 * rate
        let actsBelow = band.kind == .lowShelf || band.kind == .highPass || band.kind == .firstOrderHighPass
        guard band.frequency <= highest || actsBelow else { return }
        let omega = 2 * Double.pi * min(band.frequency, highest) / rate
        let sine = sin(omega)
        let cosine = cos(omega)
        let amplitude = pow(10, band.gain / 40)
        var alpha = sine / (2 * band.q)
        if let octaves = band.octaves { alpha = sine * sinh(min(log(2.0) / 2 * octaves * omega / sine, 10)) }
        var a0 = 1 + alpha
        a1 = -2 * cosine
        a2 = 1 - alpha
        switch band.kind {
        case .lowPass: setNumerator((1 - cosine) / 2, 1 - cosine, (1 - cosine) / 2)
        case .highPass: setNumerator((1 + cosine) / 2, -1 - cosine, (1 + cosine) / 2)
        case .firstOrderLowPass, .firstOrderHighPass:
            // The bilinear transform of 1 / (s + 1) and s / (s + 1).
            let tangent = tan(omega / 2)
            b0 = band.kind == .firstOrderLowPass ? tangent : 1
            b1 = band.kind == .firstOrderLowPass ? tangent : -1
            a0 = tangent + 1
            a1 = tangent - 1
            a2 = 0
        case .bandPass: setNumerator(alpha, 0, -alpha)
        case .notch: setNumerator(1, a1, 1)
        case .allPass: setNumerator(a2, a1, a0)
        case .peak:
            setNumerator(1 + alpha * amplitude, a1, 1 - alpha * amplitude)
            a0 = 1 + alpha / amplitude
            a2 = 1 - alpha / amplitude
        case .lowShelf, .highShelf:
            // A high shelf is a low shelf mirrored about `rate / 4`, so the formulas differ only in `sign`.
            let sign: Double = band.kind == .lowShelf ? 1 : -1
            let plus = amplitude + 1
            let minus = amplitude - 1
            let signedCosine = sign * cosine
            let width = 2 * amplitude.squareRoot() * alpha
            b0 = amplitude * (plus - minus * signedCosine + width)
            b1 = sign * 2 * amplitude * (minus - plus * signedCosine)
            b2 = amplitude * (plus - minus * signedCosine - width)
            a0 = plus + minus * signedCosine + width
            a1 = sign * -2 * (minus + plus * signedCosine)
            a2 = plus + minus * signedCosine - width
        }
        setNumerator(b0 / a0, b1 / a0, b2 / a0)
        a1 /= a0
        a2 /= a0
    }

    private mutating func setNumerator(_ b0: Double, _ b1: Double, _ b2: Double) {
        self.b0 = b0
        self.b1 = b1
        self.b2 = b2
    }

    /// Returns sin²(ω/2), the argument of `power(at:)`. This form stays accurate at very low frequencies.
    package static func frequencyTerm(of frequency: Double, rate: Double) -> Double {
        let half = sin(Double.pi * frequency / rate)
        return half * half
    }

    /// Returns the squared magnitude response at `frequencyTerm`.
    package func power(at frequencyTerm: Double) -> Double {
        func square(_ c0: Double, _ c1: Double, _ c2: Double) -> Double {
            let sum = c0 + c1 + c2
            return sum * sum - 4 * frequencyTerm * (c0 * c1 + 4 * c0 * c2 + c1 * c2) + 16 * c0 * c2 * frequencyTerm
                * frequencyTerm
        }
        return max(0, square(b0, b1, b2)) / max(1e-40, square(1, a1, a2))
    }
}
