import TactusAccess
import TactusConfig
import TactusControl
import TactusCore
import TactusLocalization
import TactusPlayerAPI
import TactusServices

/// The source of the server-sent events of one role and language, which emits a `StateReply` whenever the state changes.
///
/// Clients extrapolate the position, so steady playback emits nothing. With no subscriber it observes nothing.
@MainActor
final class StateFeed {
    private let session: ServiceSession
    private let language: Language
    private let settings: SettingsStore
    private let clock: any Scheduler
    private let events = Signal<WebReply>()
    private let runID = Int.random(in: 0..<1 << 30)
    private var settingsRevision = 0
    private var lastEmitted: (state: StateReply, position: Double, time: Duration)?
    private var sourceSubscriptions: [Subscription] = []

    init(caller: Caller, language: Language, dependencies: WebDependencies, clock: any Scheduler) {
        self.language = language
        session = dependencies.services.session(for: caller)
        settings = dependencies.settings
        self.clock = clock
    }

    /// Calls `handler` with the current state at once, and again at each change.
    func subscribe(_ handler: @escaping (WebReply) -> Void) -> Subscription {
        if events.isEmpty { observeSources() }
        let status = session.queue.status
        handler(encode(makeState(status), position: status.position))
        let subscription = events.observe(handler)
        return Subscription { [self] in
            subscription.cancel()
            if events.isEmpty { sourceSubscriptions = [] }
        }
    }

    private func observeSources() {
        // The settings may have changed while there was no subscriber.
        settingsRevision += 1
        let status = session.queue.status
        lastEmitted = (makeState(status), status.position, clock.now)
        sourceSubscriptions = [
            // `queue.statusChanges` also emits when the access policy changes.
            session.queue.statusChanges.observe { [self] _ in emitIfChanged() },
            session.library.statusChanges.observe { [self] _ in emitIfChanged() },
            settings.changes.observe { [self] _ in
                settingsRevision += 1
                emitIfChanged()
            },
        ]
    }

    /// Emits the state if it differs from the last one, or if the position is not what clients have extrapolated.
    private func emitIfChanged() {
        let status = session.queue.status
        let state = makeState(status)
        if let lastEmitted, lastEmitted.state == state {
            let isAdvancing = status.state == .playing && !status.isBuffering
            let elapsed: Double = isAdvancing ? (clock.now - lastEmitted.time).seconds * status.speed : 0
            let tolerance = isAdvancing ? 0.7 : 0.01
            guard abs(lastEmitted.position + elapsed - status.position) > tolerance else { return }
        }
        lastEmitted = (state, status.position, clock.now)
        events.emit(encode(state, position: status.position))
    }

    private func makeState(_ status: Status) -> StateReply {
        let library = session.library.status
        let revisions = StateReply.Revisions(
            library: library.revision, listening: library.listeningRevision, settings: settingsRevision, run: runID)
        return language.withCurrent { StateReply(status: status, revisions: revisions, session: session) }
    }

    private func encode(_ state: StateReply, position: Double) -> WebReply {
        var state = state
        state.position = position
        return WebReply(state)
    }
}
