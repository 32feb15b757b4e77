import TactusConfig
import TactusCore
import TactusPlayerAPI
import TactusUserData

/// The scheduler that sets the player's `restriction` from the opening hours, the night volume cap and the daily limit.
///
/// It observes the clock only while one of those or an alarm is set.
@MainActor package final class PlaybackSchedule {
    /// The result of one evaluation of the schedule.
    struct Transition {
        let old: PlaybackRestriction
        let new: PlaybackRestriction
        /// Whether the opening hours have just begun.
        let didOpen: Bool
    }

    /// Today's playback time, and the daily limit with any extension.
    package struct Usage: Equatable {
        package let usedTime: Duration
        package let allowedTime: Duration
    }

    /// Whether the time is outside the opening hours. False while an alarm rings.
    package private(set) var isClosed = false
    /// Whether `clock.daily_limit` blocks playback. False while an alarm rings.
    package private(set) var isDailyLimitReached = false
    /// Emitted when `isClosed`, `isDailyLimitReached`, `isAwaitingTime` or an alarm changes, and when the owner sets the time.
    package let changes = Signal<Void>()
    /// Emits the remaining listening time shortly before the daily limit is reached.
    package let limitWarnings = Signal<Duration>()
    let evaluations = Signal<Transition>()
    var alarmActivity = AlarmClock.Activity.none

    private let player: any PlayerAdministration
    private let documents: DocumentCache
    private let clocks: AutomationClocks
    private let clockStore: ClockStore
    private var settings = Settings()
    private var dailyLimit: DailyLimit?
    private var hasStarted = false
    private var isOutsideHours = false
    private var wasAwaitingTime = false
    private var tickSubscription: Subscription?

    init(player: any PlayerAdministration, documents: DocumentCache, clocks: AutomationClocks) {
        self.player = player
        self.documents = documents
        self.clocks = clocks
        clockStore = ClockStore(clock: clocks.day, documents: documents)
        clocks.day.manualChanges.observe(self) { this in
            this.clockStore.save()
            this.changes.emit()
        }
    }

    /// Whether a limit or an alarm is set while the time is only estimated.
    package var isAwaitingTime: Bool { tickSubscription != nil && clocks.day.now == nil }

    /// Nil unless `clock.daily_limit` is set.
    package var usage: Usage? { dailyLimit?.usage }

    /// Allows `duration` more playback until midnight. It has no effect unless `clock.daily_limit` is set.
    package func extendDailyLimit(by duration: Duration) {
        dailyLimit?.extend(by: duration)
        changes.emit()
    }

    func start() {
        hasStarted = true
        // While `clockStore` is disabled, `save` deletes a stored time, which would otherwise become stale.
        if !clockStore.isEnabled { clockStore.save() }
    }

    func shutDown() {
        dailyLimit?.isExempt = true
        clockStore.save()
    }

    func apply(_ settings: Settings) {
        self.settings = settings
        updateClockObservation()
        if let limit = settings.clockDailyLimit {
            if dailyLimit == nil { dailyLimit = makeDailyLimit(limit) }
            dailyLimit?.limit = limit
        } else {
            dailyLimit = nil
        }
        evaluate()
    }

    func handleAlarmChange(_ activity: AlarmClock.Activity) {
        alarmActivity = activity
        dailyLimit?.isExempt = activity == .ringing
        updateClockObservation()
        clockStore.saveIfEnabled()
        evaluate()
        changes.emit()
    }

    private func makeDailyLimit(_ limit: Duration) -> DailyLimit {
        let dailyLimit = DailyLimit(
            limit, player: player, documents: documents, clocks: clocks, verifiesStorage: !hasStarted)
        dailyLimit.isExempt = alarmActivity == .ringing
        dailyLimit.changes.observe(self) { $0.evaluate() }
        dailyLimit.warnings.observe(self) { this, remainingTime in this.limitWarnings.emit(remainingTime) }
        return dailyLimit
    }

    private func updateClockObservation() {
        let hasLimits =
            settings.clockOpenHours != nil || settings.clockNightHours != nil || settings.clockDailyLimit != nil
        if !hasLimits, alarmActivity == .none {
            tickSubscription = nil
        } else if tickSubscription == nil {
            tickSubscription = clocks.day.observeTicks { [unowned self] in handleTick() }
        }
        clockStore.isEnabled = hasLimits || alarmActivity >= .snoozing
    }

    private func handleTick() {
        // A power loss resets the clock to the last save, so with rare saves repeated restarts could evade a limit.
        let savesEachMinute = player.status.state == .playing || alarmActivity >= .snoozing
        savesEachMinute ? clockStore.saveIfEnabled() : clockStore.saveIfStale()
        evaluate()
    }

    private func evaluate() {
        let now = tickSubscription == nil ? nil : clocks.day.estimate
        let wasOutsideHours = isOutsideHours
        isOutsideHours = now.flatMap { settings.clockOpenHours?.contains($0) } == false
        let isNight = now.flatMap { settings.clockNightHours?.contains($0) } == true
        let old = player.restriction
        let new = PlaybackRestriction(maxVolume: isNight ? settings.clockNightMax : nil, blockingError: blockingError)
        player.restriction = new
        // The time is saved at each change, so that the same restriction applies after a restart.
        if new != old { clockStore.saveIfEnabled() }
        evaluations.emit(Transition(old: old, new: new, didOpen: wasOutsideHours && !isOutsideHours))
        let wasClosed = isClosed
        isClosed = new.blockingError == .outsideOpeningHours
        let wasLimitReached = isDailyLimitReached
        isDailyLimitReached = new.blockingError == .dailyLimitReached
        guard isClosed != wasClosed || isDailyLimitReached != wasLimitReached || isAwaitingTime != wasAwaitingTime
        else { return }
        wasAwaitingTime = isAwaitingTime
        changes.emit()
    }

    private var blockingError: PlayerError? {
        if alarmActivity == .ringing { return nil }
        if isOutsideHours { return .outsideOpeningHours }
        return dailyLimit?.isReached == true ? .dailyLimitReached : nil
    }
}
