import TactusMedia

/// The equaliser, balance and mono downmix, run on the audio thread. With neutral settings it changes no sample.
///
/// New settings are crossfaded with the old to prevent clicks. Phase shifts can raise peaks even without a boost, so a
/// lookahead limiter prevents clipping.
final class DSPChain {
    private static let transitionSeconds = 0.05
    /// The limiter's recovery in linear gain per second.
    private static let limiterReleaseRate = 0.05
    private static let fullScale = Double(Int32.max)

    private var bank = FilterBank()
    private var previousBank = FilterBank()
    private var version = 0
    private var streamFormat = (rate: 0, channels: 0)
    private var transitionFramesLeft = 0
    private var limiterGain = 1.0
    /// The working buffers, whose pages are not resident until the settings are first non-neutral.
    private let signal: UnsafeMutablePointer<SamplePair>
    private let previousSignal: UnsafeMutablePointer<SamplePair>

    /// Creates a chain for blocks of at most `capacity` samples.
    init(capacity: Int) {
        signal = .allocate(capacity: capacity)
        previousSignal = .allocate(capacity: capacity)
    }

    deinit {
        signal.deallocate()
        previousSignal.deallocate()
    }

    /// Loads the settings from `ring` if their version or `format` has changed. Call it before each block.
    ///
    /// - Parameter isStart: Whether the output was silent, so that new settings apply without a crossfade.
    func updateSettings(_ ring: PCMRingBuffer, version latest: Int, format: AudioFormat, isStart: Bool) {
        let isNew = isStart || streamFormat != (format.rate, format.channels)
        guard isNew || (latest != version && transitionFramesLeft == 0) else { return }
        swap(&bank, &previousBank)
        version = ring.copyDSPSettings(to: bank)
        streamFormat = (format.rate, format.channels)
        bank.configure(rate: format.rate, channels: format.channels)
        transitionFramesLeft = isNew ? 0 : transitionFrames
        // At the start of a stream, `.infinity` makes `process` apply the limiter's target gain without a ramp.
        if isNew { limiterGain = bank.isNeutral ? 1 : .infinity }
    }

    /// Processes `frames` in place. Returns false if the samples are unchanged.
    ///
    /// - Parameter lookahead: The number of following frames, which are processed for a possible fade-out and again in
    ///   the next block.
    func process(_ samples: UnsafeMutablePointer<Int32>, frames: Int, lookahead: Int) -> Bool {
        guard !bank.isNeutral || transitionFramesLeft > 0 || limiterGain < 1 else { return false }
        let total = frames + lookahead
        let pairs = (streamFormat.channels + 1) / 2
        var pair = 0
        var peak = 0.0
        while pair < pairs {
            let pairSignal = signal + pair * total
            load(samples, pair: pair, into: pairSignal, frames: total)
            if transitionFramesLeft > 0 { previousSignal.update(from: pairSignal, count: total) }
            bank.process(pairSignal, frames: total, committedFrames: frames, pair: pair)
            if transitionFramesLeft > 0 {
                previousBank.process(previousSignal, frames: total, committedFrames: frames, pair: pair)
                blend(into: pairSignal, frames: total)
            }
            peak = max(peak, Self.peak(of: pairSignal, frames: total))
            pair += 1
        }
        transitionFramesLeft = max(0, transitionFramesLeft - frames)
        // The ramp spans only frames that were the previous block's lookahead, so the old gain cannot clip them.
        let rate = bank.isNeutral ? 2 : Self.limiterReleaseRate
        let target = min(
            min(1, Self.fullScale / max(1, peak)), limiterGain + rate * Double(frames) / Double(streamFormat.rate))
        let ramp = (
            from: limiterGain.isFinite ? limiterGain : target, to: target, frames: max(1, min(frames, lookahead))
        )
        pair = 0
        while pair < pairs {
            store(signal + pair * total, pair: pair, into: samples, frames: total, ramp: ramp)
            pair += 1
        }
        limiterGain = target
        return true
    }

    private var transitionFrames: Int { Int(Self.transitionSeconds * Double(streamFormat.rate)) }

    /// Converts one channel pair to floating point. An odd last channel is paired with itself.
    private func load(
        _ samples: UnsafePointer<Int32>, pair: Int, into signal: UnsafeMutablePointer<SamplePair>, frames: Int
    ) {
        let channels = streamFormat.channels
        let second = 2 * pair + 1 < streamFormat.channels ? 1 : 0
        var frame = samples + 2 * pair
        var index = 0
        while index < frames {
            signal[index] = SamplePair(Double(frame[0]), Double(frame[second]))
            frame += channels
            index &+= 1
        }
    }

    private func blend(into signal: UnsafeMutablePointer<SamplePair>, frames: Int) {
        var index = 0
        while index < min(frames, transitionFramesLeft) {
            let weight = Double(transitionFramesLeft - index) / Double(transitionFrames)
            signal[index] = signal[index] + (previousSignal[index] - signal[index]) * weight
            index += 1
        }
    }

    private static func peak(of signal: UnsafePointer<SamplePair>, frames: Int) -> Double {
        var highest = 0.0
        var index = 0
        while index < frames {
            highest = max(highest, max(abs(signal[index].x), abs(signal[index].y)))
            index &+= 1
        }
        return highest
    }

    private func store(
        _ signal: UnsafePointer<SamplePair>, pair: Int, into samples: UnsafeMutablePointer<Int32>, frames: Int,
        ramp: (from: Double, to: Double, frames: Int)
    ) {
        func level(_ value: Double) -> Int32 {
            // A NaN fails every comparison and yields 0, so it never reaches `Int32(value)`, which would trap.
            value >= Self.fullScale ? .max : value > -Self.fullScale ? Int32(value) : value < 0 ? .min : 0
        }
        let channels = streamFormat.channels
        let second = 2 * pair + 1 < streamFormat.channels ? 1 : 0
        let step = (ramp.to - ramp.from) / Double(ramp.frames)
        var frame = samples + 2 * pair
        var index = 0
        while index < frames {
            let value = signal[index] * (index < ramp.frames ? ramp.from + step * Double(index) : ramp.to)
            frame[second] = level(value.y)
            frame[0] = level(value.x)
            frame += channels
            index &+= 1
        }
    }
}
