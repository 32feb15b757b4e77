import CSonic
import TactusCore

/// A stage that changes the speed of speech and keeps its pitch, through libsonic, which works in 16 bits.
final class TimeStretcher {
    private let stream: sonicStream
    private let speed: Double
    private let rate: Int
    private let channels: Int
    private var framesIn = 0
    private var framesOut = 0

    init?(speed: Double, rate: Int, channels: Int) {
        guard speed != 1, let stream = sonicCreateStream(Int32(clamping: rate), Int32(clamping: channels)) else {
            return nil
        }
        self.stream = stream
        self.speed = speed
        self.rate = rate
        self.channels = channels
    }

    deinit { sonicDestroyStream(stream) }

    /// Returns the stretched signal. Input and output are whole frames of left-justified samples.
    func stretch(_ samples: [Int32]) -> [Int32] {
        // libsonic rounds to whole pitch periods, which drifts by seconds in an hour, so the speed is corrected
        // continuously.
        let latency = 0.02 / speed
        let deficit = (Double(framesIn) / speed - Double(framesOut)) / Double(rate) - latency
        let maxCorrection = min(0.03, abs(speed - 1) / 2)
        sonicSetSpeed(stream, Float(speed * (1 - (deficit / 4).clamped(to: -maxCorrection...maxCorrection))))
        var samples16 = samples.map { Int16(truncatingIfNeeded: $0 >> 16) }
        sonicWriteShortToStream(stream, &samples16, Int32(clamping: samples.count / channels))
        framesIn += samples.count / channels
        return drain()
    }

    /// Returns the samples that libsonic still buffers at the end of a track.
    func flush() -> [Int32] {
        sonicFlushStream(stream)
        return drain()
    }

    private func drain() -> [Int32] {
        let frames = sonicSamplesAvailable(stream)
        var samples16 = [Int16](repeating: 0, count: Int(frames) * channels)
        framesOut += Int(sonicReadShortFromStream(stream, &samples16, frames))
        return samples16.map { Int32($0) << 16 }
    }
}
