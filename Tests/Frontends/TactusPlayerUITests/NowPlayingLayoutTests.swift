import ScreenTestSupport
import TactusCore
import TactusGraphics
import TactusMedia
import TactusPlayerAPI
import TactusPlaylists
import TactusPreviews
import TactusRootUI
import TactusTimedText
import TactusUI
import Testing

@MainActor
@Suite struct NowPlayingLayoutTests {
    private let largePanel = Panel(
        pixels: PixelSize(width: 1920, height: 1080), millimetres: Size(width: 344, height: 194))

    private func makeFixture(on panel: Panel) async -> ScreenFixture {
        let fixture = ScreenFixture(panel: panel, covers: ManualCoverProvider())
        await fixture.showScreens()
        return fixture
    }

    @Test func atRestTheCoverUsesTheHeight() async throws {
        let fixture = await makeFixture(on: .sevenInch)
        await fixture.advance(4)
        let cover = try #require(fixture["artwork"]).frame
        #expect(cover.height >= 390 && abs(cover.y + cover.maxY - 480) <= 1)
    }

    @Test(arguments: Panel.allOrientations) func theTimeLineAndTheCoverNeverMove(panel: Panel) async {
        let fixture = await makeFixture(on: panel)
        func getFrames() -> [PixelRect?] { ["scrubber", "artwork"].map { fixture[$0]?.frame } }
        let expected = getFrames()
        await fixture.advance(4)
        #expect(getFrames() == expected)
        fixture.player.play(Track(path: "/a.flac", title: String(repeating: "Largo ", count: 30), duration: 100))
        fixture.player.status.outputError = .noCard
        await fixture.tap("artwork")
        #expect(getFrames() == expected)
    }

    @Test(arguments: Panel.allOrientations) func theUndoChipHidesNoButton(panel: Panel) async {
        let fixture = await makeFixture(on: panel)
        func getControlIDs() -> Set<String> {
            Set(fixture.window.describeViews().filter { $0.isControl && $0.hit != nil }.map(\.id))
        }
        let expected = getControlIDs().union(["undo"])
        fixture.player.send(.pause)
        await fixture.tap(at: fixture.point(in: "scrubber", across: 0.9))
        await fixture.advance(2)
        #expect(getControlIDs() == expected)
        fixture.checkTouchTargets(target: 10, named: "undo")
    }

    @Test(arguments: Panel.allOrientations) func playModesAndLyricsAreReachable(panel: Panel) async {
        let fixture = await makeFixture(on: panel)
        await fixture.navigate("shuffle", "repeat", "repeat")
        #expect(fixture.player.status.isShuffled && fixture["repeat"]?.text == "Repeat one")
        await fixture.navigate("lyrics")
        #expect(fixture["message.title"]?.text == "No lyrics")
    }

    @Test(arguments: Panel.allOrientations) func aBookHasItsSpeedInViewAndMovesNoNavigationButton(panel: Panel) async {
        let fixture = await makeFixture(on: panel)
        func getCentres() -> [Point?] {
            ["library", "more"].map { fixture.isVisible($0) ? fixture.point(in: $0) : nil }
        }
        let musicCentres = getCentres()
        fixture.player.send(.open(PreviewBooks.startedBook, .inOrder(from: 0)))
        for (actual, expected) in zip(getCentres(), musicCentres) {
            #expect((actual == nil) == (expected == nil))
            #expect(((actual ?? .zero) - (expected ?? .zero)).length <= fixture.millimetres(right: 1.5).x)
        }
        // The narrowest panel has room for four buttons, which are the jumps, Play and More.
        #expect(fixture.isVisible("back30") && fixture.isVisible("speed") == (panel.millimetres.width > 50))
    }

    @Test func aLargePanelHasEveryTabInTheBar() async {
        let fixture = await ScreenFixture.openLibrary(on: largePanel)
        #expect(fixture.isVisible("tab.genres") && fixture.isVisible("tab.books") && !fixture.isVisible("tabs.more"))
    }

    @Test func aLongPressOnTheSpeedListsEverySpeed() async {
        let fixture = await makeFixture(on: .sevenInch)
        fixture.player.send(.open(PreviewBooks.startedBook, .inOrder(from: 0)))
        await fixture.longPress("speed")
        await fixture.navigate("sheet.1.1")
        #expect(fixture.player.commands.dropFirst() == [.setSpeed(1.1)] && !fixture.isVisible("shuffle"))
    }

    @Test func aLargePanelHasTheQueueOrTheLyricsBesideTheCover() async {
        let fixture = await makeFixture(on: largePanel)
        fixture.library.extras.lyrics = Lyrics(TextFile(Array("We count the buoys".utf8)))
        #expect(fixture["upnext.0"]?.text == "Slack Water" && fixture.isVisible("upnext.3"))
        await fixture.navigate("upnext.1")
        #expect(fixture["title"]?.text == "The Long Pier" && fixture["upnext.0"]?.text == "Mooring")

        await fixture.navigate("lyrics")
        await fixture.advance(4)
        #expect(fixture.isVisible("lyric.0") && fixture.isOnNowPlaying && !fixture.isVisible("controls"))
        await fixture.tap("artwork")
        await fixture.navigate("lyrics")
        #expect(fixture["lyric.0"] == nil && fixture.isVisible("upnext.0"))
    }

    @Test func aLargePanelShowsAtLeastSixAlbumsAcross() async {
        let fixture = await ScreenFixture.openLibrary(on: largePanel)
        #expect(fixture["item.5"]?.frame.y == fixture["item.0"]?.frame.y)
    }

    @Test func transportControlsAndTheTimeLineDoNotMirror() async {
        let fixture = await makeFixture(on: .sevenInch)
        fixture.window.layoutDirection = .rightToLeft
        let centres = ["shuffle", "previous", "play", "next", "repeat", "artwork"].map { fixture.point(in: $0).x }
        #expect(centres == centres.sorted())
        let touchPoint = fixture.point(in: "scrubber", across: 0.8)
        fixture.touch(.down, at: touchPoint)
        #expect(
            fixture["scrubber.bubble"]?.text == "3:20"
                && abs(fixture.point(in: "scrubber.bubble").x - touchPoint.x) <= 1)
        fixture.touch(.cancel, at: touchPoint)
        await fixture.navigate("library")
        #expect(fixture.point(in: "mini.play").x < fixture.point(in: "mini.next").x)
    }

    @Test(arguments: Panel.allOrientations) func miniPlayerButtonsKeepTheirPositions(panel: Panel) async {
        let fixture = await makeFixture(on: panel)
        func getButtons() -> [PixelRect] {
            fixture.window.describeViews().filter { $0.id.hasPrefix("mini.") && $0.isVisible }.map(\.frame)
        }
        await fixture.navigate("library")
        let expected = getButtons()
        await fixture.navigate("mini", "queue")
        #expect(getButtons() == expected && expected.count >= 2)
    }

    @Test func theMiniPlayersQueueButtonOpensAndClosesTheQueue() async {
        let fixture = await ScreenFixture.openLibrary()
        await fixture.navigate("mini.queue")
        #expect(fixture["page.title"]?.text == "Queue")
        await fixture.navigate("mini.queue")
        #expect(fixture.isVisible("tab.albums"))
    }
}
