import PlayerTestSupport
import TactusAutomation
import TactusCore
import TactusMedia
import TactusPlayerAPI
import Testing

/// Commands, edits and restarts while an alarm rings or is snoozed.
@MainActor @Suite struct AlarmInterruptionTests {
    private let device: SystemFixture
    private let ownTitles = ["Bear", "Cow", "Duck"]
    private var alarms: AlarmClock { device.automation.alarms }

    /// The owner's queue is paused 5 s into "Cow", and an alarm has been playing "Ambient" for 5 s.
    init() async throws {
        device = try await SystemFixture(at: 7 - 1.0 / 60)
        try await device.play("Kids/Animals")
        try await device.audio.send(.next, .pause, .seek(.seconds(5)), .setConsume(true))
        try addAlarm(minute: 0)
        await device.advance(65)
        try #require(device.title == "Rain" && device.isPlaying && device.status.volume == 80)
    }

    private func addAlarm(minute: Int) throws {
        var alarm = Alarm(at: TimeOfDay(hour: 7, minute: minute))
        alarm.music = SavedMediaReference(device.music / "Ambient")
        alarm.volume = 80
        try alarms.save(alarm)
    }

    private func expectOwnState(titles: [String]? = nil, sourceLocation: SourceLocation = #_sourceLocation) {
        let status = device.status
        let queue = device.audio.player.queue
        #expect(device.audio.titles == titles ?? ownTitles, sourceLocation: sourceLocation)
        #expect(Set(queue.ids).count == queue.count, sourceLocation: sourceLocation)
        #expect(status.queueIndex == 1 && status.volume == 30 && !status.isMuted, sourceLocation: sourceLocation)
        #expect(status.consumes && status.repeatMode == .off && !status.isShuffled, sourceLocation: sourceLocation)
        guard status.source == .queue else { return }
        #expect(status.state == .paused && abs(status.position - 5) < 0.2, sourceLocation: sourceLocation)
    }

    @Test(arguments: 1...6 as ClosedRange<UInt64>) func randomCommandsNeverChangeTheOwnersState(seed: UInt64)
        async throws
    {
        var random = SeededRandom(seed: seed)
        let added = device.findTracks(in: "Kids/Bedtime")
        var expectedTitles = ownTitles
        for _ in 0..<30 {
            let index = Int.random(in: 0...device.status.queueLength, using: &random)
            let isOn = Bool.random(using: &random)
            let commands: [Command] = [
                .play, .pause, .togglePause, .stop, .next, .previous, .previousEntry, .seek(.fraction(0.99)),
                .setVolume(index), .changeVolume(by: 9), .setMuted(isOn), .playEntry(index: index),
                .seekEntry(index: index, seconds: 3), .add(added, .end), .add(added, .at(index)),
                .move(index..<index + 1, to: 0), .reorder(index, to: 0), .remove(index..<index + 1), .clearQueue,
                .shuffleEntries(0..<index), .setPriority(9, of: [0..<index]), .retag(index: index, as: added[0]),
                .setShuffle(isOn), .setRepeat(.one), .setRepeating(isOn), .setSingle(.once), .setConsume(isOn),
                .setReplayGain(.off), .setCrossfade(0), .setSpeed(2), .setSleepTimer(.seconds(1)), .sleepAfterChapter,
                .setBookmark(true, in: added[0], at: 1), .undoable(.clearQueue), .undoable(.next), .undo, .discardUndo,
            ]
            let command = commands[.random(in: commands.indices, using: &random)]
            if try await device.audio.errorFromSending(command) == nil, case .add = command {
                expectedTitles += ["Moon", "Stars"]
            }
            await device.advance(0.7)
            switch Int.random(in: 0..<25, using: &random) {
            case 0: try await device.cutPower()
            case 1: alarms.snooze()
            default: break
            }
            await device.advance(0.1)
            guard alarms.ringing == nil else { continue }
            expectOwnState(titles: expectedTitles)
            // The next commands need a ringing alarm again.
            try addAlarm(minute: (device.automation.clock.now?.time.minute ?? 0) + 1)
            for _ in 0..<12 where alarms.ringing == nil { await device.advance(5) }
            try await device.audio.wait { alarms.ringing != nil && device.isPlaying }
        }
        alarms.stop()
        await device.advance(1)
        expectOwnState(titles: expectedTitles)
        try await device.cutPower()
        expectOwnState(titles: expectedTitles)
    }

    @Test func editedAlarmQueueStillEndsAfterThirtyMinutes() async throws {
        try await device.audio.send(.add(device.findTracks(in: "Kids/Bedtime"), .next), .setShuffle(true))
        await device.advance(1790)
        #expect(alarms.ringing != nil && device.isPlaying)
        await device.advance(10)
        #expect(alarms.ringing == nil)
        expectOwnState(titles: ["Bear", "Cow", "Moon", "Stars", "Duck"])
    }

    @Test func otherMusicEndsTheAlarmAndUndoReturnsToTheOwnersQueue() async throws {
        try await device.audio.send(.undoable(.open(device.findTracks(in: "Kids/Bedtime"), .keepingShuffle(from: nil))))
        #expect(alarms.ringing == nil && device.title == "Moon" && device.isPlaying && device.status.volume == 30)
        try await device.audio.send(.undo)
        expectOwnState()
    }

    @Test func refusedMusicKeepsTheOwnersQueue() async throws {
        try await device.set(["clock.open_hours": "9-17"])
        let command = Command.open(device.findTracks(in: "Kids/Bedtime"), .keepingShuffle(from: nil))
        #expect(try await device.audio.errorFromSending(command) == TactusError(PlayerError.outsideOpeningHours))
        expectOwnState()
    }

    @Test func resumeQueuePlaysTheOwnersQueue() async throws {
        try await device.audio.send(.resumeQueue)
        #expect(alarms.ringing == nil && device.title == "Cow" && device.isPlaying && device.status.volume == 30)
    }

    @Test func receiverEndsTheAlarmAndKeepsPlaying() async throws {
        let phone = try device.audio.player.addSource(FakeSource.init)
        phone.connect(title: "Podcast")
        await device.advance(1)
        #expect(alarms.ringing == nil && device.title == "Podcast" && device.isPlaying)
        phone.leave()
        expectOwnState()
    }

    @Test(arguments: [false, true], ["remove", "disable", "move"])
    func editingTheAlarmEndsIt(isSnoozed: Bool, edit: String) async throws {
        var alarm = try #require(alarms.ringing)
        if isSnoozed { alarms.snooze() }
        alarm.isOn = edit != "disable"
        alarm.time = TimeOfDay(hour: edit == "move" ? 9 : 7)
        if edit == "remove" { try alarms.remove(id: alarm.id) } else { try alarms.save(alarm) }
        #expect(alarms.ringing == nil && alarms.snoozing == nil && device["alarm"] == nil)
        try await device.cutPower()
        await device.advance(600)
        expectOwnState()
    }

    @Test func secondAlarmTakesOver() async throws {
        try addAlarm(minute: 1)
        await device.advance(60)
        #expect(alarms.ringing?.id == 2 && device.isPlaying)
        alarms.stop()
        expectOwnState()
    }

    @Test func editDuringTheToneIsSaved() async throws {
        try alarms.save(Alarm(at: TimeOfDay(hour: 7, minute: 1)))
        await device.advance(60)
        try await device.audio.send(.remove(2..<3))
        await device.advance(1)
        #expect(device.status.source == .tone)
        try await device.cutPower()
        alarms.stop()
        expectOwnState(titles: ["Bear", "Cow"])
    }

    @Test(arguments: [false, true]) func ringingSurvivesPowerCutsAndStillEnds(isOffline: Bool) async throws {
        for _ in 0..<3 {
            try await isOffline ? device.cutPowerOffline() : device.cutPower()
            await device.advance(1)
            #expect(alarms.ringing != nil && device.title == "Rain" && device.isPlaying && device["alarm"] != nil)
            await device.advance(660)
        }
        #expect(alarms.ringing == nil)
        expectOwnState()
    }

    @Test(arguments: [false, true]) func snoozeSurvivesAPowerCut(isOffline: Bool) async throws {
        alarms.snooze()
        await device.advance(236)
        try await isOffline ? device.cutPowerOffline() : device.cutPower()
        await device.advance(295)
        #expect(alarms.snoozing != nil && !device.isPlaying)
        await device.advance(15)
        #expect(alarms.ringing != nil && device.isPlaying)
    }

    @Test(arguments: [(600.0, true), (10_800.0, false)]) func trustedTimeDecidesWhetherASnoozeHasExpired(
        outageSeconds: Double, rings: Bool
    ) async throws {
        let correctOffset = device.wallOffset + outageSeconds
        alarms.snooze()
        try await device.cutPowerOffline()
        #expect(alarms.snoozing != nil)
        device.wallOffset = correctOffset
        device.isTimeTrusted = true
        await device.advance(4)
        #expect((alarms.ringing != nil) == rings && alarms.snoozing == nil)
    }
}
