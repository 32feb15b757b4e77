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

/// The number of taps from the resting screen to each everyday task, at 800×480. No step may scroll or open a menu.
@MainActor
@Suite struct TapCountTests {
    let fixture = ScreenFixture(panel: .sevenInch, covers: ManualCoverProvider(), providers: [FakeStationDirectory()])
        .retainForSuite()

    /// Taps the background of the resting screen and then each of `ids`, and returns the number of taps.
    private func countTaps(_ ids: String...) async -> Int {
        await fixture.showScreens()
        await fixture.advance(4)
        #expect(!fixture.isVisible("controls"))
        await fixture.tap("artwork")
        for id in ids {
            await fixture.advance(0.5)
            guard let area = fixture[id]?.hit else {
                Issue.record("\(id) takes no touches")
                return .max
            }
            await fixture.tap(at: Rect(area).center)
            await fixture.waitForLists()
        }
        return 1 + ids.count
    }

    @Test func lyricsTakeTwo() async {
        fixture.library.extras.lyrics = Lyrics(TextFile(Array("We count the buoys".utf8)))
        #expect(await countTaps("lyrics") <= 2)
        #expect(fixture["lyric.0"]?.text == "We count the buoys")
    }

    @Test(arguments: [("shuffle", Command.setShuffle(true)), ("repeat", .setRepeat(.all))])
    func aPlayModeTakesTwo(id: String, expected: Command) async {
        #expect(await countTaps(id) <= 2)
        #expect(fixture.player.commands == [expected] && fixture[id]?.value == 1)
    }

    @Test func aBooksSpeedTakesTwo() async {
        fixture.player.send(.open(PreviewBooks.startedBook, .inOrder(from: 0)))
        #expect(await countTaps("speed") <= 2)
        #expect(fixture.player.status.speed == 1.25 && fixture["speed"]?.text == "1.25×")
    }

    @Test(arguments: [("home.recent.0", "First Light"), ("home.favourites.0", "Slow Classical")])
    func aRecentAlbumOrAFavouriteStationTakesThree(id: String, expectedTitle: String) async throws {
        let favourites = [.plays(fixture.provider.stations[2])] + fixture.provider.albums.map(\.target)
        try await fixture.library.apply(.favourites(favourites, isOn: true))
        #expect(await countTaps("library", id) <= 3)
        #expect(fixture.player.status.track?.title == expectedTitle && fixture.isOnNowPlaying)
    }

    @Test func addingAStationTakesFourAndThenItsName() async {
        #expect(await countTaps("library", "tab.radio", "station.add") <= 4)
        await fixture.type("est")
        await fixture.advance(0.5)
        await fixture.waitForLists()
        await fixture.navigate("item.0")
        #expect(fixture.player.status.track?.title == "Estuary Jazz")
    }
}
