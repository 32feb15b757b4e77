import TactusPlayerAPI
import TactusUI
import TactusUserData

/// A counter of today's playback time, which warns as it nears `limit` and fades out when it is reached.
@MainActor final class DailyLimit {
    nonisolated static let document = UserStore.Document("listening-time", empty: ListeningTime())
    /// The remaining seconds at which `warnings` is emitted.
    private static let warningThresholds: [Double] = [300, 60]
    private static let fadeSeconds = 10.0
    /// The tolerance for rounding when remaining seconds are compared.
    private static let epsilon = 0.01

    var limit: Duration { didSet { if limit != oldValue { update() } } }
    /// Whether playback is not counted, as while an alarm rings.
    var isExempt = false { didSet { if isExempt != oldValue { update() } } }
    private(set) var isReached = false { didSet { if isReached != oldValue { changes.emit() } } }
    /// Emitted when `isReached` changes.
    let changes = Signal<Void>()
    /// Emits the remaining time.
    let warnings = Signal<Duration>()

    private let player: any PlayerAdministration
    private let documents: DocumentCache
    private let clocks: AutomationClocks
    private let ramp: FadeRamp
    private let nextUpdate = Countdown()
    private let storageCheck = TaskSlot()
    private var listeningTime: ListeningTime
    private var savedTime: ListeningTime?
    /// The part of `listeningTime` counted by this process, and the `clocks.screen` time at which counting last ended.
    private var session = (seconds: 0.0, end: Duration.zero)
    private var verifiesStorage: Bool
    private var isStorageUnwritable = false { didSet { if isStorageUnwritable != oldValue { update() } } }
    /// The scheduler's time up to which playback has been counted. Nil while nothing is being counted.
    private var lastCountTime: Duration?
    private var lastRemainingSeconds = Double.infinity
    private var tickSubscription: Subscription?

    /// - Parameter verifiesStorage: Whether a failed save makes the limit count as reached, until a save succeeds.
    ///   It is true at startup, since an unwritable file may omit the time played before the restart.
    init(
        _ limit: Duration, player: any PlayerAdministration, documents: DocumentCache, clocks: AutomationClocks,
        verifiesStorage: Bool
    ) {
        self.limit = limit
        self.player = player
        self.documents = documents
        self.clocks = clocks
        self.verifiesStorage = verifiesStorage
        ramp = FadeRamp(player: player, scheduler: clocks.screen)
        listeningTime = documents.load(Self.document)
        listeningTime.seconds = listeningTime.seconds.clamped(to: 0...86400)
        // If the file is unreadable, the time used is unknown, so the limit counts as reached.
        if listeningTime == Self.document.empty, documents.isUnreadable(Self.document) {
            listeningTime.seconds = limit.seconds
        }
        tickSubscription = clocks.day.observeTicks { [unowned self] in update() }
        player.statusChanges.observe(self) { if $0.isCounting != ($0.lastCountTime != nil) { $0.update() } }
        update()
    }

    deinit { MainActor.assumeIsolated { ramp.cancel() } }

    var usage: PlaybackSchedule.Usage {
        let uncountedTime = lastCountTime.map { clocks.screen.now - $0 } ?? .zero
        return PlaybackSchedule.Usage(
            usedTime: Duration(clampingSeconds: listeningTime.seconds) + uncountedTime,
            allowedTime: Duration(clampingSeconds: allowedSeconds))
    }

    /// Adds `duration` to today's remaining time.
    func extend(by duration: Duration) {
        countPlayback()
        // The time used exceeds `limit` if the limit was lowered today.
        listeningTime.extraSeconds = max(allowedSeconds, listeningTime.seconds) + duration.seconds - limit.seconds
        savedTime = nil
        update()
    }

    private var allowedSeconds: Double { limit.seconds + (listeningTime.extraSeconds ?? 0).clamped(to: 0...86400) }
    private var isCounting: Bool { player.status.state == .playing && !isExempt }

    private func update() {
        nextUpdate.cancel()
        countPlayback()
        let remainingSeconds = allowedSeconds - listeningTime.seconds
        save(reserving: isCounting ? min(max(0, remainingSeconds), clocks.day.secondsUntilTick) : 0)
        isReached = remainingSeconds < Self.epsilon || isStorageUnwritable
        guard isCounting, !isReached else { return ramp.cancel() }
        let remainingTime = Duration(clampingSeconds: remainingSeconds)
        func isAhead(_ threshold: Double) -> Bool { threshold + Self.epsilon <= remainingSeconds }
        if Self.warningThresholds.contains(where: { !isAhead($0) && $0 + Self.epsilon <= lastRemainingSeconds }) {
            warnings.emit(remainingTime)
        }
        lastRemainingSeconds = remainingSeconds
        if isAhead(Self.fadeSeconds) {
            ramp.cancel()
        } else {
            ramp.run(from: min(1, remainingSeconds / Self.fadeSeconds), to: 0, over: remainingTime)
        }
        let nextThreshold = (Self.warningThresholds + [Self.fadeSeconds]).first { isAhead($0) } ?? 0
        let delay = Duration(clampingSeconds: remainingSeconds - nextThreshold)
        nextUpdate.start(delay, on: clocks.screen) { [unowned self] in update() }
    }

    private func countPlayback() {
        let now = clocks.screen.now
        if let lastCountTime {
            let playedSeconds = (now - lastCountTime).seconds
            listeningTime.seconds += playedSeconds
            session = (seconds: session.seconds + playedSeconds, end: now)
        }
        lastCountTime = isCounting ? now : nil
        guard listeningTime.advance(to: clocks.day) else { return }
        // After a clock step into a new day, the part of `session` that falls after midnight counts for today.
        let secondsSinceMidnight =
            Double(clocks.day.estimate.time.minutes * 60) + clocks.day.time.truncatingRemainder(dividingBy: 60)
        session.seconds = max(0, min(session.seconds, secondsSinceMidnight - (now - session.end).seconds))
        listeningTime.seconds = session.seconds
    }

    /// Saves `listeningTime` plus `reservedSeconds`, the most that can play before the next save, so that the saved
    /// value is never too low after a power loss.
    private func save(reserving reservedSeconds: Double) {
        var newTime = listeningTime
        newTime.seconds += reservedSeconds
        if let savedTime, abs(savedTime.seconds - newTime.seconds) < 0.005,
            savedTime.day == newTime.day || newTime.seconds == 0
        {
            return
        }
        savedTime = newTime
        documents.save(newTime, as: Self.document)
        guard verifiesStorage, !storageCheck.isRunning else { return }
        storageCheck.start { [weak self, documents] in
            let isSaved: Bool = (try? await documents.waitUntilSaved(Self.document)) != nil
            self?.recordStorageCheck(isSaved: isSaved)
        }
    }

    private func recordStorageCheck(isSaved: Bool) {
        verifiesStorage = !isSaved
        isStorageUnwritable = !isSaved
        // The next update saves again.
        if !isSaved { savedTime = nil }
    }
}
