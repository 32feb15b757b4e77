import TactusConfig
import TactusMedia
import TactusPlayerAPI
import TactusUserData

/// The owner of the components that control the player unattended (alarms, schedule, autoplay), and their precedence.
///
/// A ringing alarm overrides the opening hours and the daily limit. Autoplay is suspended while an alarm is ringing or
/// snoozed, outside the opening hours, and once the daily limit is reached.
@MainActor package final class AutomationCoordinator {
    package let autoplay: AutoplayController
    package let alarms: AlarmClock
    package let schedule: PlaybackSchedule
    package let queueStash: QueueStash
    package let playCounts: PlayCounts
    package let clock: DayClock
    let documents: DocumentCache

    package init(
        settings: Settings, player: any PlayerAdministration, library: any LibraryBrowsing, documents: DocumentCache,
        clocks: AutomationClocks
    ) {
        self.documents = documents
        clock = clocks.day
        schedule = PlaybackSchedule(player: player, documents: documents, clocks: clocks)
        autoplay = AutoplayController(player: player, library: library, clocks: clocks)
        alarms = AlarmClock(player: player, library: library, documents: documents, clocks: clocks)
        queueStash = QueueStash(player: player, alarms: alarms, documents: documents, scheduler: clocks.real)
        playCounts = PlayCounts(documents: documents, clock: clock)
        schedule.evaluations.observe(self) { this, transition in this.updateAutoplay(after: transition) }
        alarms.changes.observe(self) { $0.schedule.handleAlarmChange($0.alarms.activity) }
        schedule.alarmActivity = alarms.activity
        apply(settings)
    }

    /// Decodes this module's documents, so that `store.files.faults` lists the damaged files. Blocks.
    package nonisolated static func checkFiles(in store: UserStore) {
        store.check(AlarmClock.document)
        store.check(AlarmClock.stateDocument)
        store.check(ClockStore.document)
        store.check(RFIDController.document)
        store.check(DailyLimit.document)
        store.check(QueueStash.snapshotDocument)
        store.check(QueueStash.replacementDocument)
        PlayCounts.checkFiles(in: store)
    }

    /// Starts the alarms and autoplay. Call it once the library's roots have been added.
    ///
    /// - Parameter autoplays: False if other music was requested at launch.
    package func start(autoplays: Bool = true) async {
        // Alarms start first, since the autoplay source may be on a share that does not respond.
        alarms.start()
        schedule.start()
        await autoplay.start(plays: autoplays)
    }

    /// Saves the wall-clock checkpoint and the time counted towards the daily limit. Call it before
    /// `DocumentCache.flush`.
    package func shutDown() { schedule.shutDown() }

    package func apply(_ settings: Settings) {
        queueStash.isVisitorMode = settings.uiVisitor
        alarms.snoozeDuration = settings.clockSnooze
        schedule.apply(settings)
        autoplay.apply(settings)
    }

    private func updateAutoplay(after transition: PlaybackSchedule.Transition) {
        if transition.new.blockingError != nil || alarms.activity >= .snoozing {
            autoplay.suspend()
        } else {
            // The daily limit resets at midnight. Resuming a loop then would consume the new day's limit overnight.
            autoplay.resume(waitsForActivity: transition.old.blockingError == .dailyLimitReached)
        }
        if transition.didOpen { autoplay.restore() }
        if transition.old.maxVolume != nil, transition.new.maxVolume == nil { autoplay.restoreVolume() }
    }
}
