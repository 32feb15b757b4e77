import Glibc
import TactusCore

/// The parameters of the parametric equaliser: its filter bands, and the preamp gain applied before them.
package struct Equalisation: Equatable, Sendable {
    package static let maxBands = 32

    package var bands: [EqualiserBand]
    /// The gain in decibels for the left and right channels. Playback attenuates further if the bands need headroom.
    package var preamp = SIMD2<Double>.zero

    package init(_ bands: [EqualiserBand] = []) { self.bands = bands }

    package var isFlat: Bool { preamp == .zero && bands.allSatisfy { $0.kind.hasGain && $0.gain == 0 } }

    /// Returns the bands' gain in decibels at each of `frequencies`, on `side`.
    package func response(at frequencies: [Double], on side: EqualiserBand.Side = .left, rate: Double = 48000)
        -> [Double]
    {
        let filters = bands.filter { $0.side ?? side == side }.map { Biquad($0, rate: rate) }
        return frequencies.map { frequency in
            let frequencyTerm = Biquad.frequencyTerm(of: frequency, rate: rate)
            return 10 * log10(max(1e-12, filters.reduce(1) { $0 * $1.power(at: frequencyTerm) }))
        }
    }

    package mutating func add(bass: Double, treble: Double) {
        if bass != 0 { bands.append(EqualiserBand(.lowShelf, frequency: 150, gain: bass)) }
        if treble != 0 { bands.append(EqualiserBand(.highShelf, frequency: 5000, gain: treble)) }
    }
}

/// The one-line syntax of `audio.eq`: `preamp -3, peak 1000 3 1.4, low_shelf 100 -2 0.7 left`.
extension Equalisation: LosslessStringConvertible {
    package init?(_ text: String) {
        self.init()
        for item in text.lowercased().split(separator: ",") {
            var words = item.split(whereSeparator: \.isWhitespace).map(String.init)
            let side = words.last.flatMap(EqualiserBand.Side.init)
            if side != nil { words.removeLast() }
            let numbers = words.dropFirst().compactMap(Double.init)
            guard numbers.count == words.count - 1 else { return nil }
            if words[0] == "preamp", numbers.count == 1, EqualiserBand.gainRange.contains(numbers[0]) {
                add(preamp: numbers[0], on: side)
            } else if let kind = EqualiserBand.Kind(rawValue: words[0]), numbers.count == 3 {
                bands.append(EqualiserBand(kind, frequency: numbers[0], gain: numbers[1], q: numbers[2], side: side))
            } else {
                return nil
            }
        }
        guard text.contains(where: \.isLetter), isValid else { return nil }
    }

    package var description: String {
        func item(_ name: String, _ numbers: [Double], _ side: EqualiserBand.Side?) -> String {
            let rounded = numbers.map { JSON.number(($0 * 1000).rounded() / 1000).description }
            return ([name] + rounded + [side?.rawValue].compactMap { $0 }).joined(separator: " ")
        }
        var items = [item("preamp", [preamp.x], .left), item("preamp", [preamp.y], .right)]
        if preamp.x == preamp.y { items = preamp.x == 0 && !bands.isEmpty ? [] : [item("preamp", [preamp.x], nil)] }
        items += bands.map { item($0.kind.rawValue, [$0.frequency, $0.gain, $0.q], $0.side) }
        return items.joined(separator: ", ")
    }

    var isValid: Bool {
        bands.count <= Self.maxBands && bands.allSatisfy(\.isValid)
            && [preamp.x, preamp.y].allSatisfy(EqualiserBand.gainRange.contains)
    }

    mutating func add(preamp gain: Double, on side: EqualiserBand.Side?) {
        preamp += SIMD2(side == .right ? 0 : gain, side == .left ? 0 : gain)
    }
}
