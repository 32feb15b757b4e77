import ScreenTestSupport
import TactusCore
import TactusGraphics
import TactusPreviews
import TactusUI
import TactusUIComponents
import TactusWidgets
import Testing

/// The volume starts at 45.
@MainActor
@Suite struct VolumeTests {
    @Test func theLevelShowsAndATapOnTheThumbGivesStepsOfOne() async {
        let fixture = ScreenFixture(panel: .sevenInch, covers: ManualCoverProvider())
        await fixture.showScreens()
        #expect(fixture["volume.number"]?.text == "45")
        for id in ["volume.thumb", "volume.up", "volume.up", "volume.down"] { await fixture.tap(id) }
        #expect(fixture.player.status.volume == 46 && fixture["volume.level"]?.text == "46" && fixture["hud"] == nil)
    }

    @Test func theBubbleOfADragIsSmallAndAboveTheFinger() async throws {
        let fixture = ScreenFixture(panel: .sevenInch, covers: ManualCoverProvider())
        await fixture.showScreens()
        await fixture.dragSlowly(from: fixture.point(in: "volume.thumb"), by: fixture.millimetres(right: 5))
        let bubble = Rect(try #require(fixture["volume.bubble"]).frame)
        let thumb = fixture.point(in: "volume.thumb")
        #expect(bubble.width < 100 && bubble.maxY < thumb.y && abs(bubble.center.x - thumb.x) <= 3)
    }

    @Test func thePopoversSliderFollowsADragAndIgnoresATap() async {
        let fixture = await ScreenFixture.openLibrary()
        await fixture.navigate("mini.volume")
        await fixture.advance(0.5)
        await fixture.tap(at: fixture.point(in: "volume.level", across: 0.8))
        #expect(fixture.player.commands.isEmpty)
        await fixture.swipe(from: fixture.point(in: "volume.level", across: 0.2), by: fixture.millimetres(right: 12))
        #expect((60...75).contains(fixture.player.status.volume) && fixture["hud"] == nil)
    }

    @Test func thePopoverShowsTheMutedIconOnlyWhileMuted() async {
        let fixture = await ScreenFixture.openLibrary()
        await fixture.navigate("mini.volume")
        let button = fixture.window.root?.superview?.descendants.first { $0.id == "volume.mute" } as? GlyphButton
        #expect(button?.icon == .volume(0.45))
        await fixture.navigate("volume.mute")
        #expect(button?.icon == .muted)
    }

    @Test func holdingAStepRepeatsItUntilTheFingerLifts() async {
        let fixture = await ScreenFixture.openLibrary()
        await fixture.navigate("mini.volume")
        await fixture.advance(0.5)
        let touchPoint = fixture.point(in: "volume.down")
        fixture.touch(.down, at: touchPoint)
        await fixture.advance(0.85)
        fixture.touch(.up, at: touchPoint)
        await fixture.advance(1)
        #expect(fixture.player.status.volume == 40)
    }

    @Test(arguments: Panel.allOrientations) func volumeAndMuteAreOnEveryPage(panel: Panel) async {
        for name in ["albums", "album", "queue", "save", "pin", "settings", "screen-settings", "new-alarm"] {
            let fixture = ScreenFixture(panel: panel, covers: ManualCoverProvider())
            await Preview.all.first { $0.name == name }?.setUp(fixture)
            await fixture.tap(fixture.isVisible("mini.volume") ? "mini.volume" : "page.volume")
            for id in ["volume.up", "volume.mute"] { await fixture.tap(id) }
            #expect(fixture.player.status.volume == 46 && fixture.player.status.isMuted, "\(name)")
        }
    }
}
