import TactusAutomation
import TactusCore
import TactusMedia
import TactusPlayerAPI
import TestSupport
import Testing

@MainActor @Suite struct AlarmAndScheduleTests {
    private func addAlarm(at time: String, days: String = "daily", music: Path? = nil, on device: SystemFixture) throws
    {
        var alarm = Alarm(at: try #require(TimeOfDay(parsing: time)))
        alarm.days = try #require(Set<Weekday>(parsing: days))
        alarm.volume = 100
        alarm.music = music.map { SavedMediaReference(device.music / $0) }
        try device.automation.alarms.save(alarm)
    }

    /// Advances by `minutes`, stops each alarm that rings, and returns the local times at which they rang.
    private func collectRingTimes(of device: SystemFixture, minutes: Int) async -> [String] {
        await device.advance(1)
        var times: [String] = []
        for _ in 0..<minutes {
            if device.automation.alarms.ringing != nil {
                device.automation.alarms.stop()
                times.append(device.automation.clock.now?.time.description ?? "unknown")
            }
            await device.advance(60)
        }
        return times
    }

    @Test func alarmFadesInSnoozesAndRestoresThePlayer() async throws {
        let device = try await SystemFixture(at: 7 - 1.0 / 60)
        try await device.play("Kids/Animals")
        try await device.audio.send(.seek(.seconds(12)), .pause, .setMuted(true))
        try addAlarm(at: "7:00", music: "Ambient", on: device)
        await device.advance(60 + 35)
        #expect(device.title == "Wind" && device.isPlaying && device["alarm.time"]?.text == "7:00 am")
        try await device.tap("alarm.snooze")
        await device.advance(530)
        #expect(!device.isPlaying)
        let heard = try device.audio.recording.samples.drop { $0 < 100 }
        let levels = [1, 10, 20, 32].map { heard[heard.startIndex + $0 * 1000] }
        #expect(levels == levels.sorted() && levels[0] < 500 && levels[3] == 10_000)
        await device.advance(15)
        #expect(device.title == "Rain" && device.isPlaying)
        try await device.tap("alarm.stop")
        #expect(device.title == "Bear" && device.status.state == .paused && abs(device.status.position - 12) < 0.2)
        #expect(
            device.status.volume == 30 && device.status.isMuted && device.status.repeatMode == .off
                && device["alarm"] == nil)
    }

    @Test(arguments: [nil, "Gone", "Broken"] as [Path?]) func toneReplacesMusicThatFails(music: Path?) async throws {
        let device = try await SystemFixture(at: 7 - 1.0 / 60)
        try device.audio.directory.write(TaggedAudio.flac(seconds: 0, claimedSeconds: 9), to: "music/Broken/a.flac")
        try addAlarm(at: "7:00", music: music, on: device)
        await device.advance(60 + 18)
        #expect(device.status.source == .tone && device.isPlaying && device.status.output.underruns == 0)
        device.kiosk.press(.stop)
        await device.advance(1)
        #expect(device.status.source == .queue && !device.isPlaying && device.automation.alarms.ringing == nil)
        #expect(try device.audio.finish().samples.suffix(200_000).max() ?? 0 > 500)
    }

    @Test(arguments: ["client", "stop card", "next card", "plug"]) func everyWayOfEndingAnAlarmRestoresTheQueue(
        by trigger: String
    )
        async
        throws
    {
        let device = try await SystemFixture(at: 7 - 1.0 / 60)
        for (card, action) in [("1111", RFIDAction.stop), ("2222", .next)] {
            try await device.rfid.bind(try #require(RFIDTagID(card)), to: .action(action))
        }
        try await device.play("Kids/Animals")
        try await device.audio.send(.next, .pause)
        try addAlarm(at: "7:00", music: "Ambient", on: device)
        await device.advance(60 + 15)
        #expect(device.title == "Rain" && device.status.volume == 100)
        switch trigger {
        case "client": try await device.audio.send(.next, .stop)
        case "plug":
            try await device.cutPower()
            try await device.tap("alarm.stop")
        default: try await device.present(trigger == "stop card" ? "1111" : "2222")
        }
        await device.advance(1)
        #expect(device.title == "Cow" && device.status.state == .paused && device.status.volume == 30)
        #expect(
            device.automation.alarms.ringing == nil
                && (device.automation.alarms.snoozing != nil) == (trigger == "next card"))
    }

    @Test func musicTagEndsAnAlarmAndPlaysAtThePreviousVolume() async throws {
        let device = try await SystemFixture(at: 7 - 1.0 / 60)
        try await device.bind("1111", to: "Kids/Bedtime")
        try addAlarm(at: "7:00", on: device)
        await device.advance(70)
        try await device.present("1111")
        #expect(
            device.title == "Moon" && device.isPlaying && device.status.volume == 30
                && device.automation.alarms.ringing == nil)
    }

    @Test func autoplayWithoutIdleTimeoutResumesAfterAnAlarmAndTheNightCap() async throws {
        let device = try await SystemFixture(
            [
                "player.start_with": "~/Ambient", "player.start_volume": "50", "clock.night_hours": "19:00-7:02",
                "clock.night_max": "20",
            ], at: 7 - 1.0 / 60)
        try addAlarm(at: "7:00", music: "Kids/Animals", on: device)
        await device.advance(70)
        device.automation.alarms.stop()
        await device.advance(1)
        #expect(device.status.track?.album == "Ambient" && device.isPlaying && device.status.volume == 20)
        await device.advance(120)
        #expect(device.isPlaying && device.status.volume == 50)
    }

    @Test func loopWaitsForActivityAfterTheDailyLimitResets() async throws {
        let device = try await SystemFixture(
            ["player.start_with": "~/Ambient", "ui.visitor": "on", "clock.daily_limit": "1min"], at: 23.9)
        await device.advance(6 * 60 + 90)
        #expect(!device.isPlaying)
        device.kiosk.press(.volumeUp)
        await device.advance(61)
        #expect(device.isPlaying)
    }

    @Test func limitThatIsSetDuringAnAlarmDoesNotCountIt() async throws {
        let device = try await SystemFixture(at: 7 - 1.0 / 60)
        try addAlarm(at: "7:00", on: device)
        await device.advance(65)
        try await device.set(["clock.daily_limit": "1min"])
        await device.advance(70)
        device.automation.alarms.stop()
        try await device.play("Ambient")
        #expect(device.isPlaying)
    }

    private func addSingleAlarm(on device: SystemFixture) throws {
        var alarm = Alarm(at: TimeOfDay(hour: 7))
        alarm.days = []
        try device.automation.alarms.save(alarm)
    }

    @Test func singleAlarmSnoozesAcrossAPowerCutAndThenStaysOff() async throws {
        let device = try await SystemFixture(at: 7 - 1.0 / 60)
        try addSingleAlarm(on: device)
        await device.advance(65)
        device.automation.alarms.snooze()
        try await device.cutPower()
        await device.advance(545)
        #expect(device.automation.alarms.ringing != nil)
        device.automation.alarms.stop()
        #expect(
            device.automation.alarms.alarms.map(\.isOn) == [false] && device.automation.alarms.nextOccurrence == nil)
    }

    @Test func singleAlarmThatWasMissedIsSwitchedOff() async throws {
        let device = try await SystemFixture(at: 6)
        try addSingleAlarm(on: device)
        #expect(device.automation.alarms.nextOccurrence?.time == TimeOfDay(hour: 7))
        await device.flushDocuments()
        device.wallOffset += 4 * 3600
        try await device.cutPower()
        #expect(device.automation.alarms.ringing == nil && device.automation.alarms.alarms.map(\.isOn) == [false])
    }

    @Test func dailyLimitExtensionSurvivesAPowerCutAndEndsAtMidnight() async throws {
        let device = try await SystemFixture(["clock.daily_limit": "1min"], at: 23.9)
        try await device.audio.send(.setRepeat(.all))
        try await device.play("Ambient")
        await device.advance(65)
        #expect(!device.isPlaying)
        device.automation.schedule.extendDailyLimit(by: .seconds(900))
        try await device.cutPower()
        try await device.play("Ambient")
        #expect(device.isPlaying && device.automation.schedule.usage?.allowedTime.components.seconds == 960)
        await device.advance(330)
        #expect(device.automation.schedule.usage?.allowedTime == .seconds(60))
    }

    @Test func anAlarmRingsOnlyOnItsDays() async throws {
        let device = try await SystemFixture(at: 6.9)
        try addAlarm(at: "7:00", days: "Tue", on: device)
        #expect(await collectRingTimes(of: device, minutes: 24 * 60) == [])
        #expect(await collectRingTimes(of: device, minutes: 24 * 60 + 20) == ["7:00"])
    }

    @Test(arguments: [(3600.0, "3:00"), (-3600, "2:30")]) func daylightSavingChangeNeitherSkipsNorRepeatsAnAlarm(
        change: Double, time: String
    ) async throws {
        let device = try await SystemFixture(at: 1)
        device.zoneOffset = { $0 >= SystemFixture.monday + (change > 0 ? 2 : 3) * 3600 ? change : 0 }
        try addAlarm(at: "2:30", on: device)
        #expect(await collectRingTimes(of: device, minutes: 4 * 60) == [time])
    }

    @Test func clockStepNeitherSkipsNorRepeatsAnAlarm() async throws {
        let device = try await SystemFixture(at: 6)
        try addAlarm(at: "7:00", on: device)
        device.wallOffset += 3 * 3600
        #expect(await collectRingTimes(of: device, minutes: 5) == ["9:01"])
        device.wallOffset -= 3 * 3600
        #expect(await collectRingTimes(of: device, minutes: 90) == [])
    }

    @Test func powerCutNeitherSkipsNorRepeatsAnAlarm() async throws {
        let device = try await SystemFixture(at: 6.9)
        try addAlarm(at: "7:00", on: device)
        device.wallOffset += 10 * 60
        try await device.cutPower()
        #expect(await collectRingTimes(of: device, minutes: 2) == ["7:04"])
        try await device.cutPower()
        #expect(await collectRingTimes(of: device, minutes: 2) == [])
    }

    @Test func anAlarmWaitsForATrustedTime() async throws {
        let device = try await SystemFixture(at: 6.95, isTimeTrusted: false)
        try addAlarm(at: "7:00", on: device)
        #expect(await collectRingTimes(of: device, minutes: 5) == [] && device.automation.schedule.isAwaitingTime)
        device.isTimeTrusted = true
        #expect(
            await collectRingTimes(of: device, minutes: 2) == ["7:03"] && !device.automation.schedule.isAwaitingTime)
    }

    @Test func displayAndPlaybackAreOffOutsideOpeningHours() async throws {
        let device = try await SystemFixture(
            ["clock.open_hours": "Mon-Fri 9-17", "player.start_with": "~/Ambient", "ui.visitor": "on"], at: 16.99)
        #expect(device.isPlaying && device.kiosk.screen.state == .on)
        await device.advance(40)
        #expect(!device.isPlaying && device.kiosk.screen.state == .off)
        device.kiosk.press(.play)
        #expect(try await device.audio.errorFromSending(.play) == TactusError(PlayerError.outsideOpeningHours))
        #expect(device["message.text"]?.text == "Until Tuesday, 9:00 am" && device["play"] == nil)
        await device.advance(120)
        #expect(!device.isPlaying && device.kiosk.screen.state == .off)
        try await device.cutPower()
        #expect(!device.isPlaying && device.kiosk.screen.state == .off)
        device.wallOffset += 16 * 3600
        await device.advance(60)
        #expect(device.isPlaying && device.kiosk.screen.state == .on && device["artwork"] != nil)
    }

    @Test func nightHoursLowerTheVolumeCap() async throws {
        let device = try await SystemFixture(
            ["clock.night_hours": "19:00-7:00", "clock.night_max": "20", "volume.max": "60"], at: 18.99)
        try await device.audio.send(.setVolume(100))
        #expect(device.status.volume == 60)
        await device.advance(60)
        #expect(device.status.volume == 20)
        try await device.audio.send(.setVolume(100))
        #expect(device.status.volume == 20)
        await device.advance(12 * 3600)
        #expect(device.status.volume == 20 && device.status.maximumVolume == 60)
    }

    @Test func dailyLimitWarnsSurvivesAPowerCutAndResetsAtMidnight() async throws {
        let device = try await SystemFixture(["clock.daily_limit": "6min"], at: 23)
        try await device.audio.send(.setRepeat(.all))
        try await device.play("Ambient")
        await device.advance(59)
        #expect(device["hud"] == nil)
        await device.advance(2)
        #expect(device["hud"]?.text?.hasPrefix("5 min left") == true)
        try await device.audio.send(.pause)
        await device.advance(600)
        try await device.cutPower()
        try await device.audio.send(.play)
        await device.advance(240)
        #expect(device["hud"]?.text?.hasPrefix("1 min left") == true)
        await device.advance(54)
        #expect(device.isPlaying && device.audio.player.fade < 0.6)
        await device.advance(6)
        #expect(!device.isPlaying)
        #expect(try await device.audio.errorFromSending(.play) == TactusError(PlayerError.dailyLimitReached))
        try await device.cutPower()
        #expect(try await device.audio.errorFromSending(.play) == TactusError(PlayerError.dailyLimitReached))
        await device.advance(3600)
        try await device.audio.send(.play)
        #expect(device.audio.player.fade == 1)
    }
}
