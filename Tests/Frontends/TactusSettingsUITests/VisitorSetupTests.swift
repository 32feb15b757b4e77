import ScreenTestSupport
import TactusConfig
import TactusCore
import TactusPreviews
import Testing

@MainActor @Suite struct VisitorSetupTests {
    /// Opens a set-up flow, and applies each saved setting to the screens and the schedule as the application does.
    private func openFlow(_ name: String) async -> ScreenFixture {
        let fixture = await ScreenFixture.openSettings("visitors", name)
        fixture.settings.changes.observe(fixture) { fixture in
            fixture.screens?.options.settings = fixture.settings.settings
            fixture.automation.apply(fixture.settings.settings)
        }
        return fixture
    }

    @Test func childFlowEndsOnTheWallAndThePINLeadsToMoreTime() async {
        let fixture = await openFlow("child")
        let initialSettings = fixture.settings.settings
        await fixture.navigate("folder", "item.1", "choose", "daily_limit", "sheet.30min", "start", "back")
        #expect(fixture.settings.settings == initialSettings, "nothing is saved without a PIN")
        await fixture.navigate("start")
        for _ in 0..<2 { await fixture.enter("2580") }
        let settings = fixture.settings.settings
        #expect(settings.uiVisitor && settings.uiVisitorDirectory == "/music/Amber Hours" && settings.volumeMax == 60)
        #expect(fixture.isVisible("wall"))

        await fixture.advance(300)
        await fixture.navigate("settings", "pin.2", "pin.5", "pin.8", "pin.0")
        #expect(fixture["limit.used"]?.text == "Used today: 5 of 30 min")
        await fixture.navigate("limit.extend")
        #expect(fixture["limit.used"]?.text == "Used today: 5 of 45 min")
    }

    @Test func museumFlowNeedsADirectoryAndEndsOnTheExhibit() async {
        let fixture = await openFlow("museum")
        await fixture.navigate("start")
        #expect(fixture["failure"]?.text == "Choose the exhibit folder first")
        await fixture.navigate("folder", "item.1", "choose", "start")
        for _ in 0..<2 { await fixture.enter("2580") }
        let settings = fixture.settings.settings
        #expect(
            settings.uiVisitorLayout == .exhibit && settings.exhibitTitle == "Amber Hours"
                && settings.displayIdle == .attract)
        #expect(fixture.isVisible("exhibit"))
    }
}
