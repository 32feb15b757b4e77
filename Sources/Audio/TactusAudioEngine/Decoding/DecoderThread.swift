import Synchronization
import TactusCore
import TactusWorkerProtocol

/// The event handler of the decoder thread, which copies PCM from a `TrackDecoder` into the ring buffer.
///
/// No sample passes through the UI thread, so playback continues from track to track while that thread is blocked.
package final class DecoderThread {
    /// The state that the thread shares with its `GaplessPlayer`.
    package final class Link: Sendable {
        let queue = Mutex(DecodeQueue())
        let mustQuit = Atomic(false)
        let decoderWakeup: Wakeup
        let playerWakeup: Wakeup

        init(decoderWakeup: Wakeup) throws(SystemError) {
            self.decoderWakeup = decoderWakeup
            playerWakeup = try Wakeup()
        }
    }

    private let link: Link
    private let decoder: any TrackDecoder
    private let onQuit: () -> Void
    private var subscription: Subscription?

    package init(_ link: Link, decoder: any TrackDecoder, loop: EventLoop, onQuit: @escaping () -> Void)
        throws(SystemError)
    {
        self.link = link
        self.decoder = decoder
        self.onQuit = onQuit
        decoder.onEvent = { [weak self] in self?.handle($0) }
        decoder.onSamples = { [weak self] in self?.store($0) }
        subscription = try loop.watch(link.decoderWakeup.descriptor) { [weak self] _ in self?.handleWakeup() }
    }

    private func handleWakeup() {
        link.decoderWakeup.clear()
        guard link.mustQuit.load(ordering: .acquiring) else { return runCommands() }
        decoder.terminateWorker()
        onQuit()
    }

    private func handle(_ event: PlaybackEvent) {
        link.queue.withLock { $0.record(event) }
        runCommands()
        link.playerWakeup.signal()
    }

    private func store(_ samples: UnsafeRawBufferPointer) {
        if link.queue.withLock({ $0.store(samples) }) { link.playerWakeup.signal() }
        applyBackpressure()
    }

    private func runCommands() {
        while let command = link.queue.withLock({ $0.takeCommand() }) {
            switch command {
            case .play(let item): decoder.play(item)
            case .append(let item): decoder.append(item)
            case .finish: decoder.finish()
            case .stop: decoder.stop()
            case .terminateWorker: decoder.terminateWorker()
            }
        }
        if link.queue.withLock({ $0.unresolvedTrack != nil }) { link.playerWakeup.signal() }
        applyBackpressure()
    }

    private func applyBackpressure() {
        decoder.isPaused = link.queue.withLock { $0.writer }?.mustWait(isWaiting: decoder.isPaused) ?? false
    }
}
