import ScreenTestSupport
import TactusCore
import TactusPreviews
import Testing

/// The track lasts 250 s and has reached 84 s.
@MainActor
@Suite struct AccidentalTouchTests {
    let fixture = ScreenFixture(panel: .sevenInch, covers: ManualCoverProvider()).retainForSuite()
    var player: PreviewPlayer { fixture.player }

    init() async { await fixture.showScreens() }

    private func scrubberPoint(_ seconds: Double) -> Point { fixture.point(in: "scrubber", across: seconds / 250) }

    @Test(arguments: [0.05, 3]) func aStillTouchOnTheDigitsOnlyRevealsTheSlider(seconds: Double) async {
        fixture.touch(.down, at: scrubberPoint(20))
        #expect(abs((fixture["scrubber"]?.value ?? 0) * 250 - 20) < 0.01)
        await fixture.advance(seconds)
        fixture.touch(.up, at: scrubberPoint(20) + fixture.millimetres(right: 1.9))
        await fixture.advance(1.199)
        #expect(fixture.seekPositions.isEmpty && fixture["scrubber.slider"]?.alpha == 1)
        #expect(abs((fixture["scrubber"]?.value ?? 0) * 250 - 84) < 0.01)
    }

    @Test func twoMillimetresAlongTheTrackAreADrag() async {
        await fixture.swipe(from: scrubberPoint(20), by: fixture.millimetres(right: 2.1))
        #expect(fixture.seekPositions.count == 1)
    }

    @Test(arguments: [20.0, 200]) func aVerticalSwipeSeeksNowhere(from seconds: Double) async {
        await fixture.swipe(from: scrubberPoint(seconds), by: fixture.millimetres(right: 1, down: -20))
        #expect(player.commands.isEmpty)
    }

    @Test func aVisitorSeeksOnlyByDragging() async {
        fixture.screens?.options.settings.uiVisitor = true
        await fixture.tap(at: scrubberPoint(200))
        #expect(fixture.seekPositions.isEmpty)
        await fixture.advance(2)
        await fixture.swipe(from: scrubberPoint(200), by: fixture.millimetres(right: 5))
        #expect(fixture.seekPositions.count == 1)
    }

    @Test func aDoubleTapOnAnAlbumOpensItAndNoMore() async {
        await fixture.navigate("library", "tab.albums")
        let touchPoint = fixture.point(in: "item.2")
        await fixture.advance(1)
        for pause in [0.2, 1] {
            await fixture.tap(at: touchPoint)
            await fixture.waitForLists()
            await fixture.advance(pause)
        }
        #expect(fixture["album.cover"] != nil && player.commands.isEmpty)
        await fixture.tap(at: touchPoint)
        await fixture.waitForLists()
        #expect(player.commands.count == 1)
    }

    @Test(arguments: [
        (["library", "tab.albums", "item.0", "page.play"], "Queue replaced"),
        (["queue", "page.clear", "sheet.confirm"], "Queue cleared"), (["queue", "entry.3.remove"], "Track removed"),
    ])
    func losingTheQueueCanBeUndone(taps: [String], expectedCaption: String) async {
        let before = player.queue.map(\.id)
        for id in taps { await fixture.navigate(id) }
        #expect(player.queue.map(\.id) != before)
        let texts = fixture.window.describeTexts().map(\.text)
        #expect(fixture["undo"]?.text == "Undo" && texts.contains(expectedCaption))
        await fixture.advance(7)
        await fixture.tap("undo")
        #expect(player.queue.map(\.id) == before && player.status.position == 84 && !fixture.isVisible("undo"))
    }

    @Test(arguments: ["next", "previous"], [false, true]) func onlyInABookDoSkipsOfferUndo(id: String, isBook: Bool)
        async
    {
        if isBook { fixture.playBook() }
        await fixture.tap(id)
        #expect(fixture.isVisible("undo") == isBook)
    }
}
