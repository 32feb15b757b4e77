import Synchronization
import TactusAudioEngine
import TactusConversion
import TactusMedia
import TactusWorkerProtocol

/// A converter of a receiver's 16-bit PCM into the ring buffer. `PipeReader` calls `write`; the UI thread, `connect`.
final class ReceiverStreamWriter: Sendable {
    /// The excess over `latency` above which samples are dropped, as after a stall.
    private static let backlogSeconds = 0.5

    private struct Route {
        let writer: RingBufferWriter
        let converter: Converter
        var drift: DriftCompensator
    }

    /// The mutable state. It is `Sendable` because the mutex confines the converter to one thread at a time.
    private struct State: @unchecked Sendable {
        var route: Route?
        /// The bytes of an incomplete frame from the previous write.
        var partialFrame: [UInt8] = []
        /// The most recent samples, kept until the output has been opened.
        var pendingSamples: [Int32] = []
        var isFlowing = false
        var silentFrames = 0
        var silenceTimeout = 10.0
    }

    /// The rate and channel count of the received samples.
    let format: StreamFormat
    /// The time in seconds from a sample's arrival to its playback.
    let latency: Double
    private let state = Mutex(State())

    init(format: StreamFormat, latency: Double) {
        self.format = format
        self.latency = latency
    }

    var isFlowing: Bool { state.withLock { $0.isFlowing } }

    /// Sets the `seconds` of digital silence after which the sender counts as stopped. Many senders send silence while
    /// paused.
    func setSilenceTimeout(_ seconds: Double) { state.withLock { $0.silenceTimeout = seconds } }

    /// Directs the samples to `writer`, or buffers the latest if it is `nil`. Returns the output format.
    @discardableResult
    func connect(to writer: RingBufferWriter?) -> AudioFormat? {
        let target = format.nearest(among: writer?.supportedFormats ?? [])
        let stream = DecodedTrack(codec: "pcm", sourceFormat: format, sourceBits: 16, format: target)
        let format = writer?.beginSegment(stream, fadesIn: true, prebufferSeconds: latency)
        state.withLock { state in
            if writer == nil { state.route?.writer.discardLastUnderrun() }
            state.route = writer.map {
                Route(
                    writer: $0, converter: Converter(rate: target.rate, channels: target.channels),
                    drift: DriftCompensator(target: latency))
            }
        }
        return format
    }

    /// Forwards little-endian samples, which may be split at any byte.
    func write(_ bytes: [UInt8]) {
        state.withLock { state in
            let all = state.partialFrame + bytes
            let count = all.count / (2 * format.channels) * format.channels
            state.partialFrame = Array(all[(2 * count)...])
            let (samples, isSilent) = Self.widen(all, count: count)
            state.silentFrames = isSilent ? state.silentFrames + count / format.channels : 0
            state.isFlowing =
                !isSilent || state.isFlowing && Double(state.silentFrames) < state.silenceTimeout * Double(format.rate)
            guard state.isFlowing else {
                state.pendingSamples = []
                return
            }
            guard var route = state.route else {
                let maxCount = Int(latency * Double(format.rate)) * format.channels
                state.pendingSamples += samples
                if state.pendingSamples.count > maxCount + maxCount / 4 {
                    state.pendingSamples.removeFirst(state.pendingSamples.count - maxCount)
                }
                return
            }
            forward(state.pendingSamples + samples, to: &route)
            state.route = route
            state.pendingSamples = []
        }
    }

    /// Records that samples have stopped arriving.
    ///
    /// - Parameter isEndOfFile: Whether the pipe was closed, so that the next write starts on a frame boundary.
    func markStopped(isEndOfFile: Bool = false) {
        state.withLock { state in
            state.isFlowing = false
            state.pendingSamples = []
            if isEndOfFile { state.partialFrame = [] }
        }
    }

    private func forward(_ samples: [Int32], to route: inout Route) {
        let rate = route.converter.rate
        let channels = route.converter.channels
        let progress = route.writer.progress
        let bufferedSeconds = Double((progress.writePosition - progress.playedPosition) / channels) / Double(rate)
        guard bufferedSeconds < latency + Self.backlogSeconds else { return }
        var converted = route.converter.convert(
            SampleBlock(
                rate: format.rate, layout: ChannelLayout(channels: format.channels), samples: .integers(samples)))
        if !progress.isStarved, progress.readPosition > progress.playedPosition {
            let correction = route.drift.correction(
                delay: bufferedSeconds, frames: converted.count / channels, rate: rate)
            DriftCompensator.apply(correction: correction, to: &converted, channels: channels)
        }
        converted.withUnsafeBytes(route.writer.write)
    }

    private static func widen(_ bytes: [UInt8], count: Int) -> (samples: [Int32], isSilent: Bool) {
        var loudest: Int32 = 0
        let samples = [Int32](unsafeUninitializedCapacity: count) { samples, filled in
            bytes.withUnsafeBufferPointer { bytes in
                guard let source = bytes.baseAddress, let target = samples.baseAddress else { return }
                var index = 0
                while index < count {
                    target[index] = Int32(source[2 * index]) &<< 16 | Int32(source[2 * index + 1]) &<< 24
                    // Dithered silence is within one LSB of zero.
                    if target[index] > 1 << 16 || target[index] < -1 << 16 { loudest = target[index] }
                    index += 1
                }
                filled = count
            }
        }
        return (samples, loudest == 0)
    }
}
