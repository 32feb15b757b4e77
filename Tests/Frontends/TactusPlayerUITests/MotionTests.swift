import ScreenTestSupport
import TactusCore
import TactusPlayerAPI
import TactusPreviews
import TactusUI
import Testing

@MainActor
@Suite struct MotionTests {
    private func readPixels(_ fixture: ScreenFixture) -> [UInt32] {
        fixture.window.snapshot().pixels.map { $0 & 0xFFFFFF }
    }

    private func openAlbum(motion: Bool = true) async -> ScreenFixture {
        let fixture = await ScreenFixture.openLibrary(on: KnownPanel.all[7].panel)
        fixture.window.allowsMotion = motion
        fixture.player.send(.pause)
        await fixture.navigate("item.0")
        await fixture.advance(1)
        return fixture
    }

    @Test(arguments: ["back", "mini", "mini.volume"], [true, false])
    func aChangeOfPagePassesThroughFramesOfItsOwnUnlessMotionIsOff(id: String, motion: Bool) async {
        let fixture = await openAlbum(motion: motion)
        let before = readPixels(fixture)
        // Calling the action directly avoids the button's highlight, which has its own animation.
        let button = fixture.window.root?.descendants.first { $0.id == id } as? Button
        button?.action()
        await fixture.waitForLists()
        await fixture.advance(0.08)
        let midway = readPixels(fixture)
        await fixture.advance(1)
        #expect(midway != before && (midway != readPixels(fixture)) == motion)
    }

    @Test func aTouchDuringATransitionFindsWhatItLedTo() async {
        let fixture = await openAlbum()
        await fixture.navigate("back")
        await fixture.advance(0.02)
        await fixture.tap(at: fixture.point(in: "search"))
        #expect(fixture.isVisible("keyboard"))
    }

    @Test(arguments: [(0.2, false), (0.6, true)], [true, false])
    func aSwipeFromTheEdgeGoesBackOrIsAbandoned(swipe: (share: Double, goesBack: Bool), motion: Bool) async {
        let fixture = await openAlbum(motion: motion)
        let before = readPixels(fixture)
        let start = Point(x: 4, y: 150)
        let step = Point(x: swipe.share * 480, y: 0)
        await fixture.dragSlowly(from: start, by: step)
        #expect((readPixels(fixture) != before) == motion)
        fixture.touch(.up, at: start + step)
        await fixture.advance(1)
        await fixture.waitForLists()
        #expect((fixture["page.title"] == nil) == swipe.goesBack && fixture.player.commands == [.pause])
    }

    @Test(arguments: [(5.0, false), (25, true)]) func aSheetFollowsASwipeDownAndClosesOrSpringsBack(
        distance: Double, closes: Bool
    ) async throws {
        let fixture = await ScreenFixture.openLibrary()
        await fixture.longPress("item.0")
        await fixture.advance(1)
        let restingFrame = try #require(fixture["sheet"]).frame
        let start = fixture.point(in: "sheet.title")
        let step = fixture.millimetres(down: distance)
        await fixture.dragSlowly(from: start, by: step)
        let followed = Double(try #require(fixture["sheet"]).frame.y - restingFrame.y)
        #expect(abs(followed - fixture.millimetres(down: distance - Touch.slop).y) <= 1)
        fixture.touch(.up, at: start + step)
        await fixture.advance(1)
        #expect(fixture["sheet"]?.frame == (closes ? nil : restingFrame))
    }

    @Test(arguments: [(-30, false, [Command.next]), (30, false, [.previous]), (-8, false, []), (-30, true, [])])
    func aSwipeOfTheCoverSkipsExceptInABook(distance: Double, isBook: Bool, commands: [Command]) async {
        let fixture = ScreenFixture(panel: .sevenInch, covers: ManualCoverProvider())
        await fixture.showScreens()
        if isBook { fixture.playBook() }
        await fixture.swipe(from: fixture.point(in: "artwork"), by: fixture.millimetres(right: distance))
        #expect(fixture.player.commands == commands && fixture.isVisible("undo") == !commands.isEmpty)
    }

    @Test func aCoverThatIsPulledAsideLeavesNoShadowBehind() async {
        let covers = ManualCoverProvider()
        let fixture = ScreenFixture(panel: .sevenInch, covers: covers)
        await fixture.showNowPlaying()
        await covers.deliver(0x808080)
        let centre = fixture.point(in: "artwork")
        let start = fixture.point(in: "artwork", across: 0.95)
        await fixture.dragSlowly(from: start, by: Point(x: 20 - start.x, y: 0))
        let picture = fixture.window.snapshot()
        // The backdrop of a plain cover is the same on both sides of the screen.
        let x = Int(centre.x) + 60
        let y = Int(centre.y) + 70
        #expect(abs(picture[x, y].red - picture[799 - x, y].red) < 0.015)
    }
}
