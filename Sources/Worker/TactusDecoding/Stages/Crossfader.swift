import TactusCore
import TactusWorkerProtocol

/// A stage that holds back the end of a track, and mixes it with the start of the next.
///
/// The fade is linear, so the sum is never louder than the louder track, and cannot clip.
struct Crossfader {
    /// The capacity of `held`, 16 MB of samples, which shortens a long fade only above 96 kHz.
    private static let maxHeldSamples = 1 << 22

    /// The format of the held samples, or nil if there are none.
    var heldFormat: StreamFormat? { held.isEmpty ? nil : format }

    private var format = StreamFormat(rate: 1, channels: 1)
    private var held: [Int32] = []
    /// The previous track's tail, which is fading out. `mixed` counts its samples that have been consumed.
    private var fading: [Int32] = []
    private var mixed = 0
    private var samplesBeforeTail = Int.max
    private var tailLength = 0

    /// Starts a track, and the fade-out of the held samples. Returns the duration of that fade in seconds.
    ///
    /// - Parameters:
    ///   - tail: The seconds to hold back at the end of the new track.
    ///   - remaining: The expected seconds until the end of the new track.
    mutating func begin(_ format: StreamFormat, tail: Double, remaining: Double) -> Double {
        self.format = format
        fading = held
        held = []
        mixed = 0
        tailLength = min(countSamples(inSeconds: tail), Self.maxHeldSamples / format.channels * format.channels)
        samplesBeforeTail = tailLength == 0 ? .max : max(0, countSamples(inSeconds: remaining) - tailLength)
        return Double(fading.count / format.channels) / Double(format.rate)
    }

    /// Returns the samples that are ready for output.
    mutating func process(_ samples: [Int32]) -> [Int32] {
        let samples = fading.isEmpty ? samples : mix(samples)
        guard samples.count > samplesBeforeTail else {
            samplesBeforeTail -= samples.count
            return samples
        }
        var ready = Array(samples.prefix(samplesBeforeTail))
        held.reserveCapacity(tailLength)
        held += samples.dropFirst(samplesBeforeTail)
        samplesBeforeTail = 0
        // The track is longer than its stated duration. Releasing a second at a time limits the copying.
        if held.count > tailLength + format.rate * format.channels {
            ready += held.dropLast(tailLength)
            held = Array(held.suffix(tailLength))
        }
        return ready
    }

    /// Delays the start of the tail by `seconds`, unless samples are already held.
    mutating func extendDuration(by seconds: Double) {
        guard tailLength > 0, held.isEmpty else { return }
        let frames = Int(rounding: seconds.clamped(to: -1e7...1e7) * Double(format.rate))
        samplesBeforeTail = max(0, samplesBeforeTail + frames * format.channels)
    }

    /// Returns the rest of the fade, if the track was shorter than the fade into it.
    mutating func endTrack() -> [Int32] {
        fading.isEmpty ? [] : process([Int32](repeating: 0, count: fading.count - mixed))
    }

    /// Shortens `held` to at most `seconds`, and returns the earlier samples, unfaded.
    mutating func shortenHeld(toSeconds seconds: Double) -> [Int32] {
        let retainedCount = countSamples(inSeconds: seconds)
        defer { held = Array(held.suffix(retainedCount)) }
        return Array(held.dropLast(retainedCount))
    }

    /// Removes and returns the held samples, unfaded.
    mutating func release() -> [Int32] {
        defer { self = Crossfader() }
        return held
    }

    private func countSamples(inSeconds seconds: Double) -> Int {
        Int(max(0, min(seconds, 1e7)) * Double(format.rate)) * format.channels
    }

    private mutating func mix(_ incoming: [Int32]) -> [Int32] {
        var samples = incoming
        let count = min(samples.count, fading.count - mixed)
        let frames = Double(fading.count / format.channels)
        var index = 0
        while index < count {
            let old = Double(fading[mixed + index])
            let fraction = Double((mixed + index) / format.channels) / frames
            samples[index] = Int32(old + (Double(samples[index]) - old) * fraction)
            index += 1
        }
        mixed += count
        if mixed == fading.count { fading = [] }
        return samples
    }
}
