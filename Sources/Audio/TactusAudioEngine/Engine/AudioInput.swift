import TactusCore
import TactusWorkerProtocol

/// One source's connection to the `AudioOutput`. Each source has its own input, and one input is selected.
@MainActor package final class AudioInput {
    /// Emits when `writer` changes to or from `nil`, because the output opened, closed or selected another input.
    package let writerChanges = Signal<Void>()
    /// Emits when the source starts to play while not selected. The player then selects this input.
    package let claims = Signal<Void>()
    /// Emits when the selected source calls `release`. The player then selects the queue.
    package let releases = Signal<Void>()
    /// Emits when the output needs some tracks in another format, with a predicate that identifies them.
    let formatChanges = Signal<(DecodedTrack) -> Bool>()
    /// Emits when playback reaches the played watermark, or when the ring buffer's `isStarved` changes.
    let progress = Signal<Void>()
    /// The wake-up that is signalled when a full ring buffer has space again.
    let writerWakeup: Wakeup

    private let output: AudioOutput

    package init(of output: AudioOutput) throws(SystemError) {
        self.output = output
        writerWakeup = try Wakeup()
    }

    package var isSelected: Bool { output.selectedInput === self }

    /// A writer for the ring buffer, or `nil` unless this input is selected and the output is open.
    package var writer: RingBufferWriter? { isSelected && output.isOpen ? RingBufferWriter(ring: output.ring) : nil }

    /// Whether this input is playing. Setting it to true selects the input and opens the output.
    package var isPlaying: Bool {
        get { isSelected && output.isPlaying }
        set {
            if newValue, !isSelected { claims.emit() }
            if isSelected { output.isPlaying = newValue }
        }
    }

    /// Fades out, discards the buffered samples and invalidates every earlier `writer`.
    package func flush() { if isSelected { output.ring.flush() } }

    /// Requests that the player select the queue source again, without resuming its playback.
    package func release() { if isSelected { releases.emit() } }
}
