import Glibc

/// A synthesiser voice of the demo album, which is a sum of decaying sine partials.
enum Instrument {
    case bass, bell, electricPiano, harp, pad

    /// The partials: a multiple of the fundamental, an amplitude, and a decay time constant in seconds.
    private var partials: [(ratio: Double, level: Double, decay: Double)] {
        switch self {
        case .bass: [(1, 1, 1.6), (2, 0.35, 0.9), (3, 0.1, 0.5)]
        case .bell: [(1, 0.9, 1), (2, 0.15, 0.6), (4, 0.12, 0.25), (6, 0.03, 0.1)]
        case .electricPiano: [(1, 0.8, 1.1), (1.002, 0.2, 1.1), (2, 0.3, 0.6), (3, 0.08, 0.3), (7, 0.03, 0.06)]
        case .harp: [(1, 1, 0.6), (2, 0.4, 0.35), (3, 0.16, 0.2), (4, 0.06, 0.12)]
        case .pad: [(0.998, 0.6, 5), (1.002, 0.6, 5), (2.001, 0.25, 4), (2.997, 0.08, 3)]
        }
    }

    private var attack: Double { self == .pad ? 1 : self == .bass ? 0.02 : 0.004 }
    private var seconds: Double { self == .pad ? 4.2 : self == .harp ? 1.8 : 3.2 }

    func synthesizeNote(pitch: Int) -> [Float] {
        let rate = Double(Mix.rate)
        let frequency = 440 * exp2(Double(pitch - 69) / 12)
        var samples = [Double](repeating: 0, count: Int(seconds * rate))
        for partial in partials {
            // A damped sine obeys a two-term recurrence, which is far cheaper than calling sin.
            let phaseStep = 2 * .pi * frequency * partial.ratio / rate
            let damping = exp(-1 / (partial.decay * rate))
            let first = 2 * damping * cos(phaseStep)
            let second = -damping * damping
            var previous = 0.0
            var current = partial.level * sin(phaseStep)
            for index in samples.indices {
                samples[index] += current
                let next = first * current + second * previous
                previous = current
                current = next
            }
        }
        let rise = attack * rate
        let fall = 1.2 * rate
        return samples.indices.map { Float(samples[$0] * min(1, Double($0) / rise, Double(samples.count - $0) / fall)) }
    }
}
