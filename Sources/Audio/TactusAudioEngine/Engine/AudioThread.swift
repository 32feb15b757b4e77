import Synchronization
import TactusCore
import TactusMedia
import TactusPlayerAPI

/// The real-time thread's state machine, which opens, renders into and closes a sink. `AudioRuntime` calls `process`.
package final class AudioThread {
    /// A function that opens a sink on the audio thread. `now` paces a sink that has no hardware clock.
    typealias SinkFactory = @Sendable (_ now: @escaping () -> Duration) -> Result<any Sink, OutputError>

    /// A request from the UI thread. The current sink is faded out and closed before any request runs.
    enum Request: Sendable {
        case open(SinkFactory)
        case close
        case quit
    }

    /// A report about the most recently requested sink.
    enum Event: Sendable {
        case opened(FormatSupport, dsdFormats: [AudioFormat], processingStep: ProcessingStep?)
        case openFailed(OutputError)
        case lost(SinkError)
    }

    /// The state that the thread shares with the `AudioOutput`.
    package final class Link: Sendable {
        let ring: PCMRingBuffer
        /// The request that has not been started, and the events that have not been delivered.
        let pending = Mutex<(request: Request?, events: [Event])>((nil, []))
        let hasQuit = Atomic(false)
        let eventWakeup: Wakeup

        init(ring: PCMRingBuffer) throws(SystemError) {
            self.ring = ring
            eventWakeup = try Wakeup()
        }

        /// Sends `request`. It replaces any request that the thread has not started, and drops undelivered events.
        func send(_ request: Request) {
            pending.withLock { $0 = (request, []) }
            ring.audioWakeup.signal()
        }

        func takeEvent() -> Event? { pending.withLock { $0.events.isEmpty ? nil : $0.events.removeFirst() } }
    }

    private let link: Link
    private let now: () -> Duration
    private var renderer: AudioRenderer?

    package init(_ link: Link, now: @escaping () -> Duration) {
        self.link = link
        self.now = now
    }

    /// The wake-up that requests a call of `process`.
    package var wakeup: Wakeup { link.ring.audioWakeup }
    package var hasQuit: Bool { link.hasQuit.load(ordering: .acquiring) }

    /// Runs one cycle. Returns the time until the next, or `nil` to wait for `wakeup`.
    package func process() -> Duration? {
        let hasRequest = link.pending.withLock { $0.request != nil }
        var delay: Duration?
        do {
            delay = try renderer?.process(at: now(), isClosing: hasRequest)
        } catch {
            renderer = nil
            post(.lost(error))
        }
        guard hasRequest, delay == nil else { return delay }
        renderer = nil
        switch link.pending.withLock({ $0.request.take() }) {
        case .open(let makeSink): open(with: makeSink)
        case .quit: link.hasQuit.store(true, ordering: .releasing)
        case .close, nil: break
        }
        return .zero
    }

    private func open(with makeSink: SinkFactory) {
        do {
            let sink = try makeSink(now).get()
            renderer = AudioRenderer(ring: link.ring, sink: sink)
            post(.opened(sink.support, dsdFormats: sink.dsdFormats, processingStep: sink.processingStep))
        } catch {
            post(.openFailed(error))
        }
    }

    /// Queues `event` for the UI thread, unless a newer request has made it obsolete.
    private func post(_ event: Event) {
        link.pending.withLock { if $0.request == nil { $0.events.append(event) } }
        link.eventWakeup.signal()
    }
}
