import Glibc
import TactusDSP
import TactusWorkerProtocol

/// The biquad cascade and gains for one `DSPSettings` at one sample rate. It allocates only when created.
///
/// Channels are filtered in pairs, in double precision. Balance, mono and one-sided bands affect only the first pair.
final class FilterBank {
    private struct Section {
        var b0, b1, b2, a1, a2: SamplePair
        var x1 = SamplePair(0, 0), x2 = SamplePair(0, 0), y1 = SamplePair(0, 0), y2 = SamplePair(0, 0)
    }

    /// The band limit, including the bass and treble shelves.
    private static let maxBands = Equalisation.maxBands + 2
    private static let maxPairs = StreamFormat.maxChannels / 2

    private(set) var isNeutral = true
    private let bands = UnsafeMutablePointer<EqualiserBand>.allocate(capacity: maxBands)
    private let filters = UnsafeMutablePointer<Biquad>.allocate(capacity: maxBands)
    private let sections = UnsafeMutablePointer<Section>.allocate(capacity: maxBands * maxPairs)
    private var count = 0
    private var preamp = SIMD2<Double>.zero
    private var balance = 0.0
    private var isMono = false
    private var frontGain = SamplePair(1, 1)
    private var otherGain = SamplePair(1, 1)

    deinit {
        bands.deallocate()
        filters.deallocate()
        sections.deallocate()
    }

    /// Copies `settings` without computing anything, so that it can run under the ring buffer's lock. Call `configure`
    /// next.
    func copy(_ settings: borrowing DSPSettings) {
        count = min(settings.equalisation.bands.count, Self.maxBands)
        var index = 0
        while index < count {
            bands[index] = settings.equalisation.bands[index]
            index += 1
        }
        preamp = settings.equalisation.preamp
        balance = settings.balance
        isMono = settings.isMono
        isNeutral = count == 0 && preamp == .zero && balance == 0 && !isMono
    }

    /// Computes the coefficients and gains for `rate`, and clears the filter state.
    func configure(rate: Int, channels: Int) {
        var index = 0
        while index < count {
            filters[index] = Biquad(bands[index], rate: Double(rate))
            let own = filters[index]
            let side = bands[index].side
            sections[index] = Self.section(side == .right ? Biquad() : own, side == .left ? Biquad() : own)
            var pair = 1
            while pair < Self.maxPairs {
                let shared = side == nil ? own : Biquad()
                sections[pair * Self.maxBands + index] = Self.section(shared, shared)
                pair += 1
            }
            index += 1
        }
        // No frequency may exceed unity gain. All channels get the same headroom, which preserves the stereo image.
        let preampGain = SamplePair(pow(10, preamp.x / 20), pow(10, preamp.y / 20))
        let loudest = max(preampGain.x * peak(on: .left, rate: rate), preampGain.y * peak(on: .right, rate: rate))
        let others = channels > 2 ? min(preampGain.x, preampGain.y) * peak(on: nil, rate: rate) : 0
        let headroom = 1 / max(1, max(loudest, others))
        let sides = channels > 1 ? SamplePair(min(1, 1 - balance), min(1, 1 + balance)) : SamplePair(1, 1)
        // The balance gain is squared, so that equal balance steps give about equal changes in loudness.
        frontGain = preampGain * headroom * sides * sides
        otherGain = SamplePair(both: min(preampGain.x, preampGain.y) * headroom)
    }

    /// Filters one pair of channels in place.
    ///
    /// - Parameter committedFrames: The number of frames that advance the filter state. The rest are lookahead, and are
    ///   processed again in the next block.
    func process(_ signal: UnsafeMutablePointer<SamplePair>, frames: Int, committedFrames: Int, pair: Int) {
        let gain = pair == 0 ? frontGain : otherGain
        var index = 0
        while index < frames {
            if isMono, pair == 0 { signal[index] = SamplePair(both: (signal[index].x + signal[index].y) / 2) }
            signal[index] = signal[index] * gain
            index += 1
        }
        index = 0
        while index < count {
            let section = sections + pair * Self.maxBands + index
            section.pointee = Self.run(section.pointee, over: signal, frames: committedFrames)
            _ = Self.run(section.pointee, over: signal + committedFrames, frames: frames - committedFrames)
            index += 1
        }
    }

    private static func run(_ section: Section, over signal: UnsafeMutablePointer<SamplePair>, frames: Int) -> Section {
        var s = section
        var index = 0
        while index < frames {
            let x = signal[index]
            let y = s.b0 * x + s.b1 * s.x1 + s.b2 * s.x2 - s.a2 * s.y2 - s.a1 * s.y1
            s.x2 = s.x1
            s.x1 = x
            s.y2 = s.y1
            s.y1 = y
            signal[index] = y
            index &+= 1
        }
        // Flush tiny values to zero, since the state would decay into slow denormal numbers during silence.
        if abs(s.y1.x) + abs(s.y2.x) < 1e-10 {
            s.y1.x = 0
            s.y2.x = 0
        }
        if abs(s.y1.y) + abs(s.y2.y) < 1e-10 {
            s.y1.y = 0
            s.y2.y = 0
        }
        return s
    }

    private static func section(_ left: Biquad, _ right: Biquad) -> Section {
        Section(
            b0: SamplePair(left.b0, right.b0), b1: SamplePair(left.b1, right.b1), b2: SamplePair(left.b2, right.b2),
            a1: SamplePair(left.a1, right.a1), a2: SamplePair(left.a2, right.a2))
    }

    /// Returns the maximum gain on `side`, sampled at each band's frequency and at 48 points per octave.
    private func peak(on side: EqualiserBand.Side?, rate: Int) -> Double {
        let top = Double(rate) / 2
        var highest = power(at: 0, on: side, rate: rate)
        var frequency = top
        var index = 0
        while frequency > 5, count > 0 {
            highest = max(highest, power(at: frequency, on: side, rate: rate))
            frequency *= 0.98566
        }
        while index < count {
            highest = max(highest, power(at: min(top, bands[index].frequency), on: side, rate: rate))
            index += 1
        }
        return highest.squareRoot()
    }

    private func power(at frequency: Double, on side: EqualiserBand.Side?, rate: Int) -> Double {
        let frequencyTerm = Biquad.frequencyTerm(of: frequency, rate: Double(rate))
        var power = 1.0
        var index = 0
        while index < count {
            if bands[index].side == nil || bands[index].side == side {
                power *= filters[index].power(at: frequencyTerm)
            }
            index += 1
        }
        return power
    }
}
