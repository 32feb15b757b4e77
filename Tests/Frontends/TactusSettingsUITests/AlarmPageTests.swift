import ScreenTestSupport
import TactusAutomation
import TactusCore
import TactusPreviews
import TactusUI
import Testing

@MainActor @Suite struct AlarmPageTests {
    /// The taps from the resting screen to the settings: reveal the controls, Library, Settings.
    private static let tapCountToSettings = 3

    @Test func weekdayAlarmAtHalfPastSixTakesSevenTapsAndOneDrag() async throws {
        let fixture = await ScreenFixture.openSettings()
        var tapCount = Self.tapCountToSettings
        func tap(_ id: String, down fraction: Double = 0.5) async throws {
            let area = Rect(try #require(fixture[id]?.hit, "\(id) needs no scrolling"))
            fixture.window.expectDeliberateTap()
            await fixture.tap(at: Point(x: area.center.x, y: area.y + fraction * area.height))
            await fixture.advance(1)
            tapCount += 1
        }
        try await tap("settings.alarms")
        try await tap("add")
        try await tap("time.hour", down: 0.3)
        await fixture.turnWheel("time.minute", by: 6)
        try await tap("save")
        let alarm = try #require(fixture.automation.alarms.alarms.first)
        #expect(alarm.time.description == "6:30" && alarm.days.text == "Mon-Fri" && alarm.isOn)
        #expect(tapCount <= 7)
    }

    @Test func addingAndGoingBackLeavesNoAlarm() async {
        let fixture = await ScreenFixture.openSettings("alarms")
        await fixture.navigate("add", "back")
        #expect(fixture.automation.alarms.alarms.isEmpty && fixture.isVisible("add"))
    }

    @Test(arguments: Panel.allOrientations) func singleAlarmPlaysAnAlbum(panel: Panel) async throws {
        let fixture = await ScreenFixture.openSettings("alarms", on: panel)
        await fixture.navigate("add", "repeat.once", "sound", "albums", "item.1", "save")
        let alarm = try #require(fixture.automation.alarms.alarms.first)
        #expect(alarm.isSingle && alarm.music?.title == "Amber Hours")
    }

    @Test func alarmIsSwitchedEditedAndRemoved() async throws {
        let fixture = await ScreenFixture.openSettings("alarms")
        let clock = fixture.automation.alarms
        try clock.save(Alarm(at: TimeOfDay(hour: 9)))
        await fixture.navigate("item.0.switch", "item.0", "days.monday", "back")
        #expect(clock.alarms.map(\.isOn) == [false] && clock.alarms[0].days == .everyDay)
        await fixture.navigate("item.0", "days.monday", "save")
        #expect(clock.alarms.map(\.isOn) == [true] && clock.alarms[0].days.text == "Tue-Sun")
        await fixture.navigate("item.0", "remove", "sheet.cancel")
        #expect(clock.alarms.count == 1)
        await fixture.navigate("remove", "sheet.confirm")
        #expect(clock.alarms.isEmpty && fixture.isVisible("add"))
    }
}
