import TactusUserData

/// The store of the saved time, from which `DayClock` continues after a restart. `PlaybackSchedule` triggers saves.
@MainActor final class ClockStore {
    nonisolated static let document = UserStore.Document<DayClock.Checkpoint?>("clock", empty: nil)
    /// The seconds between saves while nothing plays. It keeps the wear on an SD card low.
    private static let idleInterval = 900.0
    /// The change of the boot time, in seconds, that counts as a step of the clock.
    private static let minStep = 30.0

    /// Whether a limit or an active alarm depends on the time. If not, only a manually set time is stored.
    var isEnabled = false { didSet { if isEnabled != oldValue { save() } } }

    private let clock: DayClock
    private let documents: DocumentCache
    private var saved: DayClock.Checkpoint?

    init(clock: DayClock, documents: DocumentCache) {
        self.clock = clock
        self.documents = documents
        saved = documents.load(Self.document)
        if let saved { clock.restore(saved) }
    }

    func save() {
        let checkpoint = isEnabled || clock.source == .manual ? clock.makeCheckpoint() : nil
        guard checkpoint != saved else { return }
        saved = checkpoint
        documents.save(checkpoint, as: Self.document)
    }

    func saveIfEnabled() {
        if isEnabled { save() }
    }

    /// Saves if `idleInterval` has passed since the last save, or if the clock has been stepped.
    func saveIfStale() {
        guard isEnabled, let saved else { return }
        let elapsed = clock.uptime() - saved.uptime
        if elapsed >= Self.idleInterval || abs(clock.time - saved.time - elapsed) >= Self.minStep { save() }
    }
}
