import ScreenTestSupport
import TactusCore
import TactusPreviews
import Testing

/// Every screen, on every panel, at every rotation.
@MainActor
@Suite struct TouchTargetTests {
    @Test(arguments: Panel.allOrientations) func touchAreasAreTenMillimetresOnTheScreenAndApart(panel: Panel) async {
        for preview in Preview.all { await check(preview, on: panel, target: 10) }
    }

    @Test(arguments: Panel.allOrientations) func visitorsGetTwentyMillimetres(panel: Panel) async {
        for preview in Preview.nowPlaying where ["controls", "more", "audiobook"].contains(preview.name) {
            await check(preview, on: panel, target: 20)
        }
    }

    @Test(arguments: Panel.allOrientations) func aThumbAtEitherEndKeepsClearOfItsNeighbours(panel: Panel) async {
        for volume in [0, 100] {
            let preview = Preview("volume \(volume)") { fixture in
                fixture.player.status.volume = volume
                await fixture.showNowPlaying()
                if !fixture.isVisible("volume") { await fixture.tap("more") }
                await fixture.advance(2)
            }
            await check(preview, on: panel, target: 10)
        }
    }

    @Test(arguments: Panel.allOrientations) func playIsFifteenMillimetresWhereThereIsRoom(panel: Panel) async throws {
        let fixture = ScreenFixture(panel: panel, covers: ManualCoverProvider())
        await fixture.showNowPlaying()
        let isLargeEnough = min(panel.millimetres.width, panel.millimetres.height) >= 60
        #expect(panel.shortSide(of: try #require(fixture["play"]?.hit)) >= (isLargeEnough ? 15 : 10))
    }

    /// The kiosk's tests cover the rotation of touches.
    @Test(arguments: Panel.allOrientations, [10.0, 20]) func aTapOnEachControlsCentreFiresIt(
        panel: Panel, target: Double
    ) async {
        let fixture = ScreenFixture(panel: panel, minimumTarget: target, covers: ManualCoverProvider())
        var opened: [String] = []
        await fixture.showNowPlaying()
        let subscription = fixture.context.routes.observe { opened.append("\($0)") }
        defer { subscription.cancel() }
        for id in ["play", "next", "scrubber"] { #expect(fixture.isVisible(id), "\(id)") }
        for id in ["play", "next", "previous", "sleep", "library", "queue", "volume.thumb"] {
            for _ in 0..<8 where !fixture.isVisible(id) { await fixture.tap("more") }
            let center = fixture.point(in: id)
            fixture.touch(.down, at: center)
            fixture.touch(.up, at: id == "volume.thumb" ? Point(x: 0, y: center.y) : center)
        }
        #expect(
            fixture.player.commands == [.togglePause, .next, .previous, .setSleepTimer(.seconds(900)), .setVolume(0)])
        #expect(opened == ["library", "queue"])
    }

    private func check(_ preview: Preview, on panel: Panel, target: Double) async {
        let fixture = ScreenFixture(panel: panel, minimumTarget: target, covers: ManualCoverProvider())
        await preview.setUp(fixture)
        fixture.checkTouchTargets(target: target, named: preview.name)
    }

    /// The exception is a panel too small for the alphabet, the text field and one result.
    @Test(arguments: Panel.allOrientations) func keysAreTenMillimetresWhereThePanelHasRoom(panel: Panel) async {
        let fixture = await ScreenFixture.openLibrary(on: panel)
        await fixture.navigate("search")
        let isLargeEnough = panel.millimetres.width * panel.millimetres.height >= 6000
        for _ in 0..<3 {
            let keys = fixture.window.describeViews().filter { $0.id.hasPrefix("key.") }
            let smallest = keys.map { panel.shortSide(of: $0.frame) }.min() ?? 0
            #expect(smallest >= (isLargeEnough ? 10 : 5), "on \(panel.millimetres)")
            await fixture.navigate("key.layout")
        }
    }

    @Test(arguments: Panel.allOrientations) func thePINPadHasTheTelephoneLayout(panel: Panel) async {
        let fixture = ScreenFixture(panel: panel, covers: ManualCoverProvider())
        await Preview.all.first { $0.name == "pin" }?.setUp(fixture)
        let centres = "1234567890".map { fixture.point(in: "pin.\($0)") }
        let columns = Set(centres.map(\.x)).sorted()
        let rows = Set(centres.map(\.y)).sorted()
        #expect(centres.map { columns.firstIndex(of: $0.x) } == [0, 1, 2, 0, 1, 2, 0, 1, 2, 1])
        #expect(centres.map { rows.firstIndex(of: $0.y) } == [0, 0, 0, 1, 1, 1, 2, 2, 2, 3])
    }
}
