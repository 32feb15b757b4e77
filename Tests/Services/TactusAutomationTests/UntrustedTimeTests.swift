import TactusAutomation
import TactusCore
import TactusPlayerAPI
import Testing

/// Limits across restarts and clock steps, and the time that the owner sets.
@MainActor @Suite struct UntrustedTimeTests {
    private let date = CalendarDate(year: 2027, month: 1, day: 31)

    /// Plays until the daily limit stops it or `maxSeconds` have passed. Returns the seconds played.
    @discardableResult
    private func playUntilLimit(on device: SystemFixture, maxSeconds: Int = 600) async throws -> Int {
        try await device.audio.send(.setRepeat(.all))
        try? await device.play("Ambient")
        var seconds = 0
        while device.isPlaying, seconds < maxSeconds {
            await device.advance(1)
            seconds += 1
        }
        return seconds
    }

    private func setTime(_ time: TimeOfDay, on device: SystemFixture) async -> TactusError? {
        do { try await device.automation.clock.setTime(time, on: date) } catch { return TactusError(error) }
        return nil
    }

    @Test func closedHoursContinueFromTheSavedTimePlusUptime() async throws {
        let device = try await SystemFixture(["clock.open_hours": "9-17"], at: 16.99)
        await device.advance(60)
        try await device.cutPowerOffline()
        #expect(device.automation.schedule.isClosed && device.automation.schedule.isAwaitingTime)
        #expect(device["message.text"]?.text == "The time is not known yet")
        await device.advance(15.9 * 3600)
        try await device.cutPowerOffline()
        #expect(device.automation.schedule.isClosed)
        await device.advance(1500)
        #expect(!device.automation.schedule.isClosed && device["note"]?.text == "The time is not known yet")
    }

    @Test func nightCapAppliesFromTheFirstSampleAfterBoot() async throws {
        let device = try await SystemFixture(["player.play_on_boot": "on"], at: 23)
        try await device.audio.send(.setVolume(100))
        try await device.play("Ambient")
        await device.advance(1)
        // The saved volume is still 100 when the power is cut.
        try await device.set(["clock.night_hours": "19-7", "clock.night_max": "20"])
        try await device.cutPowerOffline()
        await device.advance(3)
        #expect(device.isPlaying && device.status.volume == 20 && device.status.maximumVolume == 20)
        let peak = try #require(device.audio.finish().samples.max())
        #expect((1...1000).contains(peak))
    }

    @Test func repeatedPowerCutsDoNotPostponeTheClosingTime() async throws {
        let device = try await SystemFixture(["clock.open_hours": "9-17", "player.start_with": "~/Ambient"], at: 16.9)
        for _ in 0..<7 {
            await device.advance(90)
            try await device.cutPowerOffline()
        }
        #expect(device.automation.schedule.isClosed)
    }

    @Test(arguments: [7, 45, 100]) func repeatedPowerCutsAddNoListeningTime(secondsPerBoot: Int) async throws {
        let device = try await SystemFixture(["clock.daily_limit": "3min"])
        var totalSeconds = 0
        for _ in 0..<6 {
            await totalSeconds += try playUntilLimit(on: device, maxSeconds: secondsPerBoot)
            try await device.cutPowerOffline()
        }
        #expect((secondsPerBoot...181).contains(totalSeconds))
        #expect(try await device.audio.errorFromSending(.play) == TactusError(PlayerError.dailyLimitReached))
    }

    @Test func cleanRestartCostsNoListeningTime() async throws {
        let device = try await SystemFixture(["clock.daily_limit": "1min"])
        try await playUntilLimit(on: device, maxSeconds: 20)
        try await device.restartProcess()
        #expect((39...41).contains(try await playUntilLimit(on: device)))
    }

    @Test(arguments: [-3.0 * 86400, -86400, -3600]) func clockStepBackKeepsTheListeningTime(step: Double) async throws {
        let device = try await SystemFixture(["clock.daily_limit": "1min"])
        try await playUntilLimit(on: device)
        device.wallOffset += step
        await device.advance(120)
        #expect(try await playUntilLimit(on: device) == 0)
    }

    @Test func unconfirmedClockStepIsIgnored() async throws {
        let device = try await SystemFixture(["clock.open_hours": "9-17"], at: 20)
        device.isTimeTrusted = false
        await device.advance(120)
        #expect(device.automation.clock.source == .system)
        device.wallOffset += 16 * 3600
        await device.advance(120)
        #expect(device.automation.schedule.isClosed && device.automation.clock.source == .estimated)
    }

    @Test func ntpStepIntoTheNextDayKeepsOnlyWhatWasPlayedSinceBoot() async throws {
        let device = try await SystemFixture(["clock.daily_limit": "3min"])
        try await playUntilLimit(on: device, maxSeconds: 100)
        try await device.audio.send(.pause)
        try await device.cutPowerOffline()
        try await playUntilLimit(on: device, maxSeconds: 50)
        try await device.audio.send(.pause)
        device.wallOffset = SystemFixture.monday + 86400 + 9 * 3600
        device.isTimeTrusted = true
        await device.advance(4)
        #expect(!device.automation.schedule.isAwaitingTime && device["note"]?.text != "The time is not known yet")
        #expect((129...131).contains(try await playUntilLimit(on: device)))
    }

    @Test(arguments: [false, true]) func timeZoneChangeKeepsTheListeningTime(restarts: Bool) async throws {
        let device = try await SystemFixture(["clock.daily_limit": "1min"], at: 20)
        try await playUntilLimit(on: device)
        device.zoneOffset = { _ in 9 * 3600 }
        if restarts { try await device.cutPower() }
        await device.advance(120)
        #expect(try await playUntilLimit(on: device) == 0)
    }

    @Test func damagedFilesLiftNoLimit() async throws {
        let device = try await SystemFixture(["clock.daily_limit": "1min", "clock.night_hours": "19-7"], at: 23.5)
        try await playUntilLimit(on: device)
        await device.flushDocuments()
        for name in ["clock", "listening-time"] {
            try device.audio.directory.write("{".utf8, to: Path("state/user/\(name).json"))
        }
        device.isTimeTrusted = false
        for _ in 0..<2 {
            try await device.cutPower()
            #expect(try await playUntilLimit(on: device) == 0 && device.status.maximumVolume == 30)
        }
        await device.advance(3600)
        #expect(try await playUntilLimit(on: device) >= 59)
    }

    @Test func unwritableListeningTimeGivesNoNewAllowanceAfterARestart() async throws {
        let device = try await SystemFixture()
        let blocker = try device.audio.directory.write("".utf8, to: "state/user")
        try await device.set(["clock.daily_limit": "1min"])
        #expect(try await playUntilLimit(on: device) >= 59)
        try await device.cutPower()
        await device.flushDocuments()
        #expect(device.audio.player.restriction.blockingError == .dailyLimitReached)
        try Files.remove(blocker)
        await device.advance(61)
        await device.flushDocuments()
        #expect(device.audio.player.restriction.blockingError == nil)
    }

    @Test func idleDeviceSavesTheTimeRarelyAndOnlyForALimit() async throws {
        let device = try await SystemFixture()
        let file = device.audio.directory.path / "state/user/clock.json"
        await device.advance(3600)
        #expect(!Files.exists(file) && (device.audio.manual.clock as? ManualClock)?.pendingTimerCount == 0)
        try await device.set(["clock.night_hours": "19-7"])
        var versions = Set<String?>()
        for _ in 0..<59 {
            await device.advance(60)
            await device.flushDocuments()
            versions.insert(Files.text(file))
        }
        #expect(versions.count == 4)
    }

    @Test func manualTimeIsTrustedUntilTheNextBootAndYieldsToNTP() async throws {
        let device = try await SystemFixture(isTimeTrusted: false)
        device.zoneOffset = { _ in -5 * 3600 }
        try device.automation.alarms.save(Alarm(at: TimeOfDay(hour: 7)))
        try device.automation.alarms.save(Alarm(at: TimeOfDay(hour: 6, minute: 50)))
        #expect(await setTime(TimeOfDay(hour: 6, minute: 58), on: device) == nil)
        try await device.restartProcess()
        #expect(device.automation.clock.source == .manual && device.automation.alarms.ringing == nil)
        await device.advance(121)
        #expect(device.automation.alarms.ringing?.id == 1 && device.automation.clock.now?.date == "2027-01-31")
        try await device.cutPower()
        #expect(device.automation.clock.now == nil && device.automation.clock.estimate.time == TimeOfDay(hour: 7))
        #expect(await setTime(TimeOfDay(hour: 8), on: device) == nil)
        device.isTimeTrusted = true
        #expect(device.automation.clock.source == .system && device.automation.clock.now?.date == "2024-10-07")
    }

    @Test func setTimeReportsWhyItFailsAndChangesNothing() async throws {
        let device = try await SystemFixture()
        let clock = device.automation.clock
        #expect(
            await setTime(TimeOfDay(hour: 8), on: device)?.message.description
                == "the system already sets the time automatically")
        let change = Double(date.daysSince1970 * 86400 + 2 * 3600)
        device.zoneOffset = { $0 >= change ? 3600 : 0 }
        #expect(
            await setTime(TimeOfDay(hour: 2, minute: 30), on: device)?.message.description.contains("daylight saving")
                == true)
        var requestedSeconds: Int?
        clock.setSystemTime = { seconds in
            requestedSeconds = seconds
            throw TactusError("refused")
        }
        #expect(
            await setTime(TimeOfDay(hour: 3), on: device)?.message.description == "refused"
                && requestedSeconds == Int(change))
        #expect(clock.now?.date == "2024-10-07")
    }

    @Test func closedScreenLeadsThroughThePINToTheTimePage() async throws {
        let settings = ["clock.open_hours": "3-4", "ui.visitor": "on", "ui.visitor_pin": "1234"]
        let device = try await SystemFixture(settings, at: 4, isTimeTrusted: false)
        device.kiosk.screen.wake()
        try await device.tap("message.command")
        #expect(device["save"] == nil)
        try await device.tap("pin.1", "pin.2", "pin.3", "pin.4")
        // A tap on the row above the selection turns the hour from 4 to 3.
        let hourColumn = Rect(try #require(device["time.hour"]).frame)
        let target = Point(x: hourColumn.center.x, y: hourColumn.y + hourColumn.height * 0.3)
        device.kiosk.window.expectDeliberateTap()
        for phase in [TouchEvent.Phase.down, .up] { device.kiosk.inject(TouchEvent(phase, finger: 0, at: target)) }
        await device.advance(1)
        #expect(device.automation.clock.now == nil)
        try await device.tap("save")
        #expect(
            device.automation.clock.now?.time == TimeOfDay(hour: 3) && !device.automation.schedule.isClosed)
    }
}
