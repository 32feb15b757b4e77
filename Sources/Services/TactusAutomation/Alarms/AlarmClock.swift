import TactusMedia
import TactusPlayerAPI
import TactusUI
import TactusUserData

/// The alarm scheduler, which stores the alarms, and rings, snoozes and stops them.
///
/// An alarm rings when the local time passes its time, even in a clock step, and at most once for each occurrence.
@MainActor package final class AlarmClock {
    /// The combined state of all alarms. The cases are in ascending order of precedence.
    enum Activity: Comparable { case none, scheduled, snoozing, ringing }

    /// The alarm that is ringing or snoozed, as it is stored for a restart.
    struct State: Equatable, Codable {
        let alarmID: Int
        let isSnoozed: Bool
        /// The time at which the alarm started to ring, or will ring again, in seconds since 1970.
        let ringTime: Double
    }

    package nonisolated static let maxCount = 20
    nonisolated static let stateDocument = UserStore.Document<State?>("alarm-state", empty: nil)
    nonisolated static let document = UserStore.Document<[Alarm]>("alarms", empty: [])
    /// The maximum delay with which an alarm still rings after a power cut, or after a wait for a trusted time.
    private static let graceMinutes = 30
    private static let maxRingingDuration = Duration.seconds(1800)

    /// All alarms, sorted by time of day.
    package private(set) var alarms: [Alarm]
    package private(set) var ringing: Alarm?
    package private(set) var snoozing: Alarm?
    package let changes = Signal<Void>()
    var snoozeDuration = Duration.seconds(540)

    private let player: any PlayerAdministration
    private let library: any LibraryBrowsing
    private let documents: DocumentCache
    private let clocks: AutomationClocks
    /// The timer that ends the ringing or the snooze.
    private let timer = Countdown()
    private var lastCheckTime: LocalTime?
    private var tickSubscription: Subscription?
    private var playback: AlarmPlayback?
    /// `State.ringTime` as a time on `clocks.screen`. Nil while no alarm is ringing or snoozed.
    private var ringStart: Duration?
    private var savedState: State?
    /// Whether `savedState` was resumed while the time was only estimated, and must be rechecked once it is trusted.
    private var isResumedFromEstimate = false

    init(
        player: any PlayerAdministration, library: any LibraryBrowsing, documents: DocumentCache,
        clocks: AutomationClocks
    ) {
        self.player = player
        self.library = library
        self.documents = documents
        self.clocks = clocks
        alarms = documents.load(Self.document)
        savedState = documents.load(Self.stateDocument)
        clocks.day.manualChanges.observe(self) { $0.skipToCurrentTime() }
    }

    var activity: Activity {
        if ringing != nil { return .ringing }
        if snoozing != nil { return .snoozing }
        return alarms.contains(where: \.isOn) ? .scheduled : .none
    }

    /// The time at which the next alarm rings. Nil if none is on, or if the time is unknown.
    package var nextOccurrence: LocalTime? {
        clocks.day.now.flatMap { now in alarms.compactMap { $0.findNextOccurrence(after: now) }.min() }
    }

    func start() {
        resumeSavedState()
        updateClockObservation()
    }

    /// Replaces the alarm that has the id of `alarm`, or else adds `alarm`. The file is written in the background.
    ///
    /// - Returns: The alarm as stored, with its id.
    @discardableResult
    package func save(_ alarm: Alarm) throws -> Alarm {
        let others = alarms.filter { $0.id != alarm.id }
        guard others.count < Self.maxCount else {
            throw TactusError(translatable("that is over the limit of \(Self.maxCount) alarms"), code: .limitExceeded)
        }
        var alarm = alarm
        if others.count == alarms.count {
            alarm.id = (1...Self.maxCount).first { id in !others.contains { $0.id == id } } ?? 0
        }
        alarm.doneUntil = clocks.day.now
        if !alarm.isOn, alarm.id == (ringing ?? snoozing)?.id { stop() }
        setAlarms(others + [alarm])
        return alarm
    }

    package func remove(id: Int) throws {
        guard alarms.contains(where: { $0.id == id }) else {
            throw TactusError("there is no alarm \(id)", code: .notFound, advice: "See 'tactus alarm list'")
        }
        setAlarms(alarms.filter { $0.id != id })
    }

    /// Waits until the alarms are on disk, and throws if they cannot be written.
    package func waitUntilSaved() async throws { try await documents.waitUntilSaved(Self.document) }

    package func snooze() {
        if let ringing { snooze(ringing, for: snoozeDuration) }
    }

    /// Stops the alarm that is ringing or snoozed.
    package func stop() {
        playback.take()?.end()
        setState(ringing: nil, snoozing: nil, ringStart: nil)
        if !alarms.contains(where: \.isOn) { updateClockObservation() }
    }

    private func setAlarms(_ newAlarms: [Alarm]) {
        alarms = newAlarms.sorted { ($0.time, $0.id) < ($1.time, $1.id) }
        documents.save(alarms, as: Self.document)
        if let active = ringing ?? snoozing, findEnabledAlarm(id: active.id)?.time != active.time { stop() }
        updateClockObservation()
        changes.emit()
    }

    /// Returns the alarm `id` if it may continue to ring. A single alarm is already off when it starts to ring.
    private func findEnabledAlarm(id: Int) -> Alarm? { alarms.first { $0.id == id && ($0.isOn || $0.isSingle) } }

    private func updateClockObservation() {
        guard activity != .none else {
            tickSubscription = nil
            lastCheckTime = nil
            return
        }
        tickSubscription = clocks.day.observeTicks { [unowned self] in ringDueAlarm() }
        ringDueAlarm()
    }

    /// Marks every occurrence up to now as done, so that setting the clock forward rings no alarm.
    private func skipToCurrentTime() {
        guard !alarms.isEmpty else { return }
        for index in alarms.indices { alarms[index].doneUntil = clocks.day.now }
        lastCheckTime = nil
        documents.save(alarms, as: Self.document)
    }

    private func ringDueAlarm() {
        guard let now = clocks.day.now else { return }
        if ringStart != nil { isResumedFromEstimate ? resumeSavedState() : saveState() }
        let start = lastCheckTime ?? LocalTime(minutes: now.minutes - Self.graceMinutes)
        lastCheckTime = now
        switchOffSingleAlarms(missedBefore: start)
        let dueIndices = alarms.indices.filter { alarms[$0].isDue(after: start, until: now) }
        guard let lastIndex = dueIndices.last else { return }
        for index in dueIndices {
            alarms[index].doneUntil = now
            alarms[index].isOn = !alarms[index].isSingle
        }
        // `ring` saves its state first, so that a power cut between the two writes cannot lose the alarm.
        ring(alarms[lastIndex])
        documents.save(alarms, as: Self.document)
    }

    /// Switches off each single alarm whose time passed before `end`, so that it does not ring on a later day.
    private func switchOffSingleAlarms(missedBefore end: LocalTime) {
        let missedIndices = alarms.indices.filter { index in
            let alarm = alarms[index]
            return alarm.isSingle && alarm.doneUntil.map { alarm.isDue(after: $0, until: end) } == true
        }
        guard !missedIndices.isEmpty else { return }
        for index in missedIndices { alarms[index].isOn = false }
        documents.save(alarms, as: Self.document)
        changes.emit()
    }

    /// Starts the sound, and stops it after `maxRingingDuration` minus `elapsed`.
    private func ring(_ alarm: Alarm, elapsed: Duration = .zero, restartsPlayback: Bool = true) {
        if restartsPlayback { playback.take()?.end() }
        // The state changes first, so that the schedule lifts its restriction before playback starts.
        setState(ringing: alarm, snoozing: nil, ringStart: clocks.screen.now - elapsed)
        if playback == nil {
            playback = AlarmPlayback(alarm, player: player, library: library, clocks: clocks)
            playback?.cancellations.observe(self) { $0.stop() }
        }
        timer.start(Self.maxRingingDuration - elapsed, on: clocks.screen) { [unowned self] in stop() }
    }

    private func snooze(_ alarm: Alarm, for delay: Duration) {
        playback.take()?.end()
        setState(ringing: nil, snoozing: alarm, ringStart: clocks.screen.now + delay)
        timer.start(delay, on: clocks.screen) { [unowned self] in ring(findEnabledAlarm(id: alarm.id) ?? alarm) }
    }

    private func setState(ringing: Alarm?, snoozing: Alarm?, ringStart: Duration?) {
        timer.cancel()
        self.ringing = ringing
        self.snoozing = snoozing
        self.ringStart = ringStart
        isResumedFromEstimate = false
        saveState()
        changes.emit()
    }

    /// Saves the state if it has changed, or if the clock has been stepped.
    private func saveState() {
        var state: State?
        if let alarm = ringing ?? snoozing, let ringStart {
            let ringTime = clocks.day.time + (ringStart - clocks.screen.now).seconds
            state = State(alarmID: alarm.id, isSnoozed: snoozing != nil, ringTime: ringTime)
        }
        if let state, let savedState, state.alarmID == savedState.alarmID, state.isSnoozed == savedState.isSnoozed {
            guard abs(state.ringTime - savedState.ringTime) >= 5 else { return }
        }
        guard state != savedState else { return }
        savedState = state
        documents.save(state, as: Self.stateDocument)
    }

    /// Continues the ringing or the snooze that a restart interrupted, unless it would have ended by now.
    private func resumeSavedState() {
        guard let state = savedState else { return }
        let delay = Duration(clampingSeconds: state.ringTime - clocks.day.time)
        guard let alarm = findEnabledAlarm(id: state.alarmID), delay + Self.maxRingingDuration > .zero else {
            return stop()
        }
        if state.isSnoozed, delay > .zero {
            snooze(alarm, for: min(delay, snoozeDuration))
        } else {
            ring(alarm, elapsed: max(.zero, .zero - delay), restartsPlayback: false)
        }
        isResumedFromEstimate = clocks.day.now == nil
    }
}
