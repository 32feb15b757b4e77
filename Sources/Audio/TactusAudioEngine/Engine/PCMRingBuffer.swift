import Synchronization
import TactusCore
import TactusMedia
import TactusWorkerProtocol

/// The PCM ring buffer between an audio source and the audio thread, with the state that they share.
///
/// Positions count samples since the start, and `playedPosition <= readPosition <= writePosition`. The lock has
/// priority inheritance and is held for at most the copy of one block. Sources write through a `RingBufferWriter`.
final class PCMRingBuffer: Sendable {
    /// The capacity in seconds, in any format.
    static let seconds = 5
    /// The capacity limit, 32 MB. It affects only formats such as eight channels above 192 kHz.
    private static let maxSampleCount = 1 << 23
    /// Extra capacity in samples, for the decoder's messages that are already in transit when a writer is paused.
    static let slack = 4 * PlaybackMessage.sampleLimit

    /// The samples of one track. A segment ends where the next starts.
    struct Segment {
        var start: Int
        var format: AudioFormat
        /// The number of significant bits in each sample.
        var bits: Int
        var fadesIn: Bool
        /// The seconds of audio that must be buffered before playback starts or restarts.
        var prebufferSeconds: Double

        /// The number of samples of this format that fill the ring buffer.
        var capacity: Int { min(PCMRingBuffer.seconds * format.rate * format.channels, PCMRingBuffer.maxSampleCount) }
    }

    struct State {
        // Set by `RingBufferWriter`.
        var segments: [Segment] = []
        /// The storage of each segment. Adjacent segments of equal capacity share one buffer.
        var buffers: [SampleBuffer] = []
        /// The most recent buffer, which survives a flush so that a seek allocates nothing.
        var newestBuffer: SampleBuffer?
        var writePosition = 0
        /// Whether the stream ends at `writePosition`.
        var isComplete = false
        /// The `playedPosition` at which `uiWakeup` is signalled.
        var playedWatermark = Int.max
        /// The `readPosition` at which `writerWakeup` is signalled.
        var readWatermark = Int.max

        // Set by `AudioOutput`.
        var support = FormatSupport.anything
        /// The formats in which DSD may currently be passed through.
        var dsdFormats: [AudioFormat] = []
        var dspSettings = DSPSettings() { didSet { if dspSettings != oldValue { dspVersion += 1 } } }
        var dspVersion = 0
        /// The number of flushes. A `RingBufferWriter` is valid only while its own `generation` equals this.
        var generation = 0
        var isPlaying = false
        var gain = 1.0
        var buffer = Duration.zero
        var leadIn = Duration.zero
        var overlay = OverlayState()
        var writerWakeup: Wakeup?
        /// Whether the state has changed since the audio thread's last snapshot.
        var hasChanges = false

        // Set by the audio thread.
        var readPosition = 0
        var playedPosition = 0
        var underruns = 0
        /// Whether playback is requested but too little is buffered.
        var isStarved = false
        /// Whether the audio thread is blocked until `audioWakeup` is signalled.
        var isAsleep = false

        /// The unread fraction of the capacity. It exceeds 1 by at most `slack`.
        var fill: Double {
            segments.indices.reduce(0) { $0 + Double(unreadRange(in: $1).count) / Double(segments[$1].capacity) }
        }

        /// Returns the unread positions of the segment at `index`.
        func unreadRange(in index: Int) -> Range<Int> {
            let end = index + 1 < segments.count ? segments[index + 1].start : writePosition
            return min(max(segments[index].start, readPosition), end)..<end
        }
    }

    /// The state that the audio thread needs for one cycle. It holds no references, so copying it does not allocate.
    struct ReadSnapshot {
        var segment: Segment?
        /// The number of unread frames in `segment`.
        var frames = 0
        /// The number of unread frames in the run: the consecutive segments that have the format of `segment`.
        var runFrames = 0
        /// Whether the stream ends or changes format after `runFrames`, so that no more frames will extend the run.
        var isRunComplete = false
        var isAtSegmentStart = false
        var generation: Int
        var isPlaying: Bool
        var isComplete: Bool
        var gain: Double
        var buffer: Duration
        var leadIn: Duration
        var dspVersion: Int
        var overlay: OverlaySnapshot
    }

    let state = Mutex(State())
    let audioWakeup: Wakeup
    let uiWakeup: Wakeup
    /// A reference to every allocated buffer, so that removing one from `state` never frees it under that lock.
    /// The audio thread never takes this second lock.
    private let allocations = Mutex<[SampleBuffer]>([])

    init() throws(SystemError) {
        audioWakeup = try Wakeup()
        uiWakeup = try Wakeup()
        state.withLock { state in
            state.segments.reserveCapacity(64)
            state.buffers.reserveCapacity(64)
        }
    }

    /// Allocates the storage for a segment. The lock of `state` must not be held.
    func allocateBuffer(capacity: Int) -> SampleBuffer {
        let buffer = SampleBuffer(capacity: capacity)
        allocations.withLock { $0.append(buffer) }
        return buffer
    }

    /// Frees the buffers that `state` no longer refers to. Its lock must not be held.
    func freeUnusedBuffers() {
        allocations.withLock { buffers in
            for index in buffers.indices.reversed() where isKnownUniquelyReferenced(&buffers[index]) {
                buffers.remove(at: index)
            }
        }
    }

    /// Mutates the state, and wakes the audio thread if it is blocked or `urgently` is true.
    func update(urgently: Bool = false, _ body: (inout State) -> Void) {
        let isAsleep = state.withLock { state in
            body(&state)
            state.hasChanges = true
            return state.isAsleep
        }
        if urgently || isAsleep { audioWakeup.signal() }
    }

    /// Discards all unread samples and invalidates the current writer. The output fades out.
    func flush() {
        update(urgently: true) { state in
            state.readPosition = state.writePosition
            state.playedPosition = state.writePosition
            state.isComplete = false
            state.segments.removeAll(keepingCapacity: true)
            state.buffers.removeAll(keepingCapacity: true)
            state.playedWatermark = .max
            state.readWatermark = .max
            state.generation += 1
        }
        freeUnusedBuffers()
    }
}

// MARK: Audio thread

extension PCMRingBuffer {
    func snapshot() -> ReadSnapshot {
        state.withLock { state in
            state.isAsleep = false
            state.hasChanges = false
            var snapshot = ReadSnapshot(
                generation: state.generation, isPlaying: state.isPlaying, isComplete: state.isComplete,
                gain: state.gain,
                buffer: state.buffer, leadIn: state.leadIn, dspVersion: state.dspVersion,
                overlay: OverlaySnapshot(state.overlay))
            guard let index = state.readSegmentIndex else { return snapshot }
            let segment = state.segments[index]
            func frames(before next: Int) -> Int {
                let end = next < state.segments.count ? state.segments[next].start : state.writePosition
                return (end - state.readPosition) / segment.format.channels
            }
            var next = index + 1
            snapshot.frames = frames(before: next)
            while next < state.segments.count, state.segments[next].format == segment.format { next += 1 }
            snapshot.runFrames = frames(before: next)
            snapshot.isRunComplete = state.isComplete || next < state.segments.count
            snapshot.isAtSegmentStart = state.readPosition == segment.start
            snapshot.segment = segment
            return snapshot
        }
    }

    /// Consumes `count` samples into `buffer`, and copies `lookahead` more. Returns false if `snapshot` is out of date.
    func read(_ count: Int, lookahead: Int, into buffer: SampleBuffer, as snapshot: ReadSnapshot) -> Bool {
        state.withLock { state in
            guard state.isPlaying, state.generation == snapshot.generation,
                state.readPosition + count + lookahead <= state.writePosition,
                let index = state.readSegmentIndex
            else { return false }
            state.buffers[index].load(into: buffer.samples, count: count + lookahead, at: state.readPosition)
            state.readPosition += count
            return true
        }
    }

    /// Copies the DSP settings to `bank`, and returns their version.
    func copyDSPSettings(to bank: FilterBank) -> Int {
        state.withLock { state in
            bank.copy(state.dspSettings)
            return state.dspVersion
        }
    }

    /// Records the result of a render cycle, and wakes the threads whose watermarks were reached.
    ///
    /// - Parameter unplayedCount: The number of samples that have been read and are still queued in the sink.
    func reportProgress(unplayedCount: Int, isStarved: Bool, underruns: Int, willSleep: Bool) {
        let needsWakeup = state.withLock { state in
            state.playedPosition = max(state.playedPosition, state.readPosition - unplayedCount)
            let reachedWatermark = state.playedPosition >= state.playedWatermark
            if reachedWatermark { state.playedWatermark = .max }
            if state.readPosition >= state.readWatermark {
                state.readWatermark = .max
                state.writerWakeup?.signal()
            }
            let isChange = isStarved != state.isStarved || underruns > 0
            state.isStarved = isStarved
            state.underruns += underruns
            state.isAsleep = willSleep
            if willSleep, state.hasChanges { audioWakeup.signal() }
            return reachedWatermark || isChange
        }
        if needsWakeup { uiWakeup.signal() }
    }
}

extension PCMRingBuffer.State {
    fileprivate var readSegmentIndex: Int? {
        var index = segments.count - 1
        while index >= 0, segments[index].start > readPosition { index -= 1 }
        return index >= 0 ? index : nil
    }
}
