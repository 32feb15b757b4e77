import ScreenTestSupport
import TactusCore
import TactusMedia
import TactusPreviews
import TactusUI
import TactusUIComponents
import Testing

/// The queue opens with its second entry at the top, since the third is playing.
@MainActor
@Suite struct QueuePageTests {
    let fixture = ScreenFixture(panel: .sevenInch, covers: ManualCoverProvider()).retainForSuite()

    init() async {
        await fixture.showScreens()
        await fixture.navigate("queue")
    }

    @discardableResult
    private func dragEntry(_ entry: Int, rows: Double) -> Point {
        let grip = fixture.point(in: "entry.\(entry).grip")
        let end = grip + Point(x: 0, y: rows * Double(fixture["entry.\(entry)"]?.frame.height ?? 0))
        fixture.touch(.down, at: grip)
        fixture.touch(.move, at: end)
        return end
    }

    @Test func entriesPlayAndAreRemoved() async {
        await fixture.navigate("entry.3", "entry.1.remove")
        #expect(fixture.player.commands == [.playEntry(index: 3), .remove(1..<2)])
        #expect(fixture["entry.1"]?.text == "Evening Ferry")
    }

    @Test func othersMakeWayForADraggedEntryWhichMovesOnRelease() {
        let end = dragEntry(1, rows: 2)
        #expect(fixture["entry.1"]?.text == "Evening Ferry" && fixture["entry.3"]?.alpha == 0)
        #expect(fixture["lifted"]?.text == "Salt on the Window" && fixture.player.commands.isEmpty)
        fixture.touch(.up, at: end)
        #expect(fixture.player.commands == [.reorder(1, to: 3)])
        #expect(fixture["entry.3"]?.text == "Salt on the Window" && !fixture.isVisible("lifted"))
    }

    @Test func aDragToTheEdgeScrollsToTheEnd() async {
        let end = dragEntry(1, rows: 5)
        for _ in 0..<30 { await fixture.advance(0.1) }
        fixture.touch(.up, at: end)
        #expect(fixture.player.commands == [.reorder(1, to: 10)])
    }

    @Test func aCancelOrAChangeFromElsewhereEndsADrag() {
        fixture.touch(.cancel, at: dragEntry(1, rows: 2))
        let end = dragEntry(1, rows: 2)
        fixture.player.send(.remove(0..<1))
        fixture.touch(.up, at: end)
        #expect(fixture.player.commands == [.remove(0..<1)] && !fixture.isVisible("lifted"))
    }

    @Test func theMenuFollowsItsEntryWhenTheQueueChanges() async {
        await fixture.longPress("entry.4")
        fixture.player.send(.remove(0..<1))
        await fixture.navigate("sheet.remove")
        #expect(!fixture.queuedTitles.contains("The Long Pier") && fixture.queuedTitles.count == 9)
    }

    @Test(arguments: [1, 4]) func playNextPutsAnEntryAfterTheCurrentOne(entry: Int) async throws {
        let title = fixture.queuedTitles[entry]
        await fixture.longPress("entry.\(entry)")
        await fixture.navigate("sheet.next")
        let current = try #require(fixture.player.status.queueIndex)
        #expect(fixture.queuedTitles[current + 1] == title && fixture.queuedTitles.count == 11)
    }

    @Test func aMovementsRowHasItsNameAboveItsWork() async {
        let titles = [
            "Symphony No. 5: IV. Allegro", "Symphony No. 7: I. Poco sostenuto", "Symphony No. 7: II. Allegretto",
        ]
        fixture.player.send(.open(TrackList(titles.map { Track(path: Path("/\($0)"), title: $0) }), .inOrder(from: 0)))
        let texts = fixture.window.describeTexts().filter { $0.id == "entry.1" }.map(\.text)
        #expect(texts == ["I. Poco sostenuto", "Symphony No. 7"])
    }

    @Test func anEntrysMenuLeadsToItsAlbum() async {
        await fixture.longPress("entry.4")
        await fixture.navigate("sheet.album")
        #expect(fixture["page.title"]?.text == "Low Tide")
    }

    @Test func shuffleTogglesAndRepeatCycles() async {
        await fixture.navigate("page.shuffle", "page.repeat", "page.repeat")
        #expect(fixture["page.shuffle"]?.value == 1 && fixture["page.repeat"]?.text == "Repeat one")
        await fixture.navigate("page.shuffle", "page.repeat")
        #expect(!fixture.player.status.isShuffled && fixture.player.status.repeatMode == .off)
    }

    @Test func clearingAsksFirst() async {
        await fixture.navigate("page.clear")
        #expect(fixture.player.commands.isEmpty)
        await fixture.navigate("sheet.confirm")
        #expect(fixture["message.title"]?.text == "The queue is empty")
    }

    @Test func aKeyPressDuringTheNameCheckCannotOverwriteAPlaylist() async {
        await fixture.navigate("page.save")
        await fixture.type("late train")
        fixture.library.delay = .seconds(1)
        await fixture.navigate("key.done", "key.s")
        await fixture.advance(2)
        #expect(fixture.library.playlists == ["Late Trains", "Sunday Morning", "Late Train"])
    }

    @Test func aCancelledSubmissionShowsNoError() async throws {
        let navigator = try #require((fixture.page as? Page)?.navigator)
        let page = TextEntryPage("Network", text: "", prompt: "", keyboardType: .password, in: navigator) { _ in
            throw CancellationError()
        }
        page.busyTitle = "Joining"
        navigator.push(page)
        await fixture.navigate("key.done")
        #expect(fixture["message.title"]?.text == "Network")
    }

    @Test func savingAsksBeforeReplacingAPlaylist() async {
        await fixture.navigate("page.save", "key.done")
        await fixture.type("late trains")
        await fixture.navigate("key.done")
        #expect(fixture.isVisible("sheet.replace") && fixture.library.status.playlistsRevision == 0)
        await fixture.navigate("sheet.close", "key.delete", "key.done")
        #expect(fixture.library.playlists == ["Late Trains", "Sunday Morning", "Late Train"])
        #expect(fixture["page.title"]?.text == "Queue")
    }
}
