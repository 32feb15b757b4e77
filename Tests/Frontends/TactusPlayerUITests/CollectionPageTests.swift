import ScreenTestSupport
import TactusCore
import TactusMedia
import TactusPlayerAPI
import TactusPreviews
import Testing

@MainActor
@Suite struct CollectionPageTests {
    private func makeFixture(_ preview: String, on panel: Panel = .sevenInch) async -> ScreenFixture {
        let fixture = ScreenFixture(panel: panel, covers: ManualCoverProvider())
        await Preview.all.first { $0.name == preview }?.setUp(fixture)
        return fixture
    }

    @Test(arguments: Panel.allOrientations) func theHeartAddsAndRemovesAFavourite(panel: Panel) async {
        let fixture = ScreenFixture(panel: panel, covers: ManualCoverProvider())
        await fixture.showScreens()
        await fixture.navigate("favourite")
        #expect(
            fixture.library.favourites == [.plays(fixture.player.queue[2].track)] && fixture["favourite"]?.value == 1)
        fixture.player.send(.next)
        await fixture.waitForLists()
        #expect(fixture["favourite"]?.value == 0)
        fixture.player.send(.previous)
        await fixture.waitForLists()
        await fixture.navigate("favourite")
        #expect(fixture.library.favourites.isEmpty)
    }

    @Test func visitorsCannotChangeFavouritesOrPlaylists() async {
        let fixture = ScreenFixture(panel: .sevenInch, minimumTarget: 20, covers: ManualCoverProvider())
        await fixture.showScreens()
        #expect(!fixture.isVisible("favourite"))
        await fixture.navigate("library", "tab.albums")
        await fixture.longPress("item.0")
        await fixture.waitForLists()
        #expect(fixture["sheet.play"] != nil && fixture["sheet.favourite"] == nil && fixture["sheet.playlist"] == nil)
    }

    @Test func homeHidesEmptyListsAndResumesABook() async {
        let fixture = await ScreenFixture.openLibrary()
        await fixture.navigate("tab.home")
        #expect(fixture["home.favourites"] == nil && fixture.isVisible("home.recent"))
        await fixture.navigate("home.book.0")
        #expect(
            fixture.player.commands == [.open(PreviewBooks.startedBook, .inOrder(from: nil))] && fixture.isOnNowPlaying)
    }

    @Test func aWorkIsQueuedWholeAndItsTracksKeepTheirNumbers() async {
        let fixture = await makeFixture("works")
        #expect(fixture["heading.0"]?.text == "Disc 1" && fixture["item.1"]?.text == "II. Adagio")
        await fixture.navigate("heading.1", "sheet.add")
        #expect(fixture.queuedTitles.dropFirst(11) == ["Allegro", "Adagio", "Scherzo", "Presto"])
        await fixture.navigate("item.1")
        #expect(fixture["title"]?.text == "String Quartet No. 1 in D minor: II. Adagio")
        #expect(fixture["artist"]?.text?.hasPrefix("Traditional · ") == true)
    }

    @Test func aShuffledQueueIsShownInTheOrderOfPlay() async {
        let fixture = ScreenFixture(panel: .sevenInch, covers: ManualCoverProvider())
        fixture.player.queue.shuffled = [2, 9, 0, 1, 3, 4, 5, 6, 7, 8, 10]
        await fixture.showScreens()
        await fixture.navigate("queue")
        #expect(fixture["entry.1"]?.text == "Gulls at Noon")
        await fixture.navigate("entry.1")
        #expect(fixture.player.commands == [.playEntry(index: 9)])
    }

    @Test func aPlaylistIsAddedToEditedRenamedAndDeleted() async {
        let fixture = await ScreenFixture.openLibrary()
        await fixture.longPress("item.0")
        await fixture.waitForLists()
        await fixture.navigate(
            "sheet.playlist", "sheet.playlist.1", "tab.playlists", "item.0", "page.edit", "entry.1.remove", "page.undo")
        await fixture.navigate("back", "page.rename", "key.s", "key.done")
        #expect(fixture.isVisible("tab.playlists"))
        await fixture.navigate("item.1", "page.delete", "sheet.confirm")
        let edits = fixture.library.changes.map { change in
            guard case .playlist(let name, let edit) = change else { return "" }
            if case .append(let tracks) = edit { return "\(name): append \(tracks.count)" }
            return "\(name): \(edit)"
        }
        #expect(
            edits == [
                "Sunday Morning: append 11", "Late Trains: remove(1)", "Late Trains: append 1",
                "Late Trains: move(10, to: 1)",
                #"Late Trains: rename(to: "Late Trainss")"#, "Sunday Morning: delete",
            ])
        #expect(fixture.isVisible("tab.playlists"))
    }

    @Test func aBookOpensAtItsChapterAndGoesToAnother() async {
        let fixture = await makeFixture("book")
        #expect(fixture.isVisible("item.4") && !fixture.isVisible("item.0"))
        await fixture.navigate("page.finish", "item.5")
        let book = PreviewBooks.startedBook
        #expect(fixture.player.commands == [.markBookFinished(book), .open(book, .at(BookPosition(part: 5)))])
        #expect(fixture["undo"]?.isVisible == true)
    }

    @Test func bookmarksAreAddedAndFollowedWithoutLosingTheQueue() async {
        let fixture = await makeFixture("bookmarks")
        await fixture.navigate("bookmark.add", "bookmark.0")
        let expected: [Command] = [
            .setBookmark(true, in: PreviewBooks.startedBook[4], at: 0), .seekEntry(index: 1, seconds: 95), .play,
        ]
        #expect(Array(fixture.player.commands.dropFirst()) == expected)
    }

    @Test func inABookTheSleepTimerStartsWithTheChapter() async {
        let fixture = ScreenFixture(panel: .sevenInch, covers: ManualCoverProvider())
        fixture.playBook()
        await fixture.showScreens()
        await fixture.navigate("sleep")
        #expect(fixture["sleep"]?.text == "Chapter")
        await fixture.navigate("sleep")
        #expect(fixture.player.commands == [.sleepAfterChapter, .setSleepTimer(.seconds(900))])
    }

    @Test func lyricsFollowTheMusicExceptWhileSomeoneReads() async {
        let fixture = await makeFixture("lyrics")
        func highlightedIDs() -> [String] {
            fixture.window.describeViews().filter { $0.id.hasPrefix("lyric.") && $0.isVisible && $0.value == 1 }.map(
                \.id)
        }
        #expect(highlightedIDs() == ["lyric.9"])
        fixture.player.status.position = 205
        #expect(highlightedIDs() == ["lyric.21"])
        await fixture.drag(by: -200)
        fixture.player.status.position = 1
        #expect(highlightedIDs().isEmpty)
        await fixture.advance(6)
        #expect(highlightedIDs() == ["lyric.0"])
        fixture.library.extras = TrackExtras()
        fixture.player.send(.next)
        await fixture.waitForLists()
        #expect(fixture["message.title"]?.text == "No lyrics")
    }
}
