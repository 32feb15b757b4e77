import PlayerTestSupport
import TactusCore
import TactusMedia
import TactusPlayerAPI
import TestSupport
import Testing

@testable import TactusPlayer

@MainActor @Suite struct BookTests {
    let fixture: PlayerFixture

    init() throws { fixture = try PlayerFixture { settings, _ in settings.audioDevice = "none" } }

    private func book(in directory: Path, tagged album: String = "River Tales") throws -> TrackList {
        let parts = try ["1", "2", "3"].map { (name: Path) in
            var track = try fixture.track(
                directory / name, Wave(rate: 1000, samples: Array(repeating: 0, count: 30000)))
            track.book = Track.Key(volume: "book \(album)", relativePath: "Writer")
            track.duration = 30
            return track
        }
        return TrackList(parts)
    }

    private func stopBook(_ book: TrackList, part: Int, at seconds: Double) async throws {
        try await fixture.send(.open(book, .keepingShuffle(from: part)), .pause, .seek(.seconds(seconds)), .stop)
    }

    /// Opens `book`, and returns the index of the part and the position at which it resumes.
    private func position(in book: TrackList) async throws -> [Double] {
        try await fixture.send(.open(book, .keepingShuffle(from: nil)))
        defer { fixture.player.send(.stop) }
        return [Double(fixture.status.queueIndex ?? -1), fixture.status.position]
    }

    @Test func booksWithTheSameTagsEachKeepTheirOwnPosition() async throws {
        let first = try book(in: "Ferry")
        let second = try book(in: "Lock")
        try await stopBook(first, part: 1, at: 20)
        await #expect(try position(in: second) == [0, 0])
        try await stopBook(second, part: 2, at: 10)
        await #expect(try [position(in: first), position(in: second)] == [[1, 20], [2, 10]])
    }

    @Test func undoRestoresTheSavedPosition() async throws {
        let book = try book(in: "Ferry")
        let music = try fixture.longTracks("music")
        try await stopBook(book, part: 1, at: 20)
        try await fixture.send(
            .open(music, .keepingShuffle(from: nil)), .undoable(.open(book, .keepingShuffle(from: 0))))
        await fixture.advance(3)
        try await fixture.send(.undo)
        await #expect(try position(in: book) == [1, 20])
        try await fixture.send(.open(book, .keepingShuffle(from: nil)), .undoable(.next), .undo, .stop)
        await #expect(try position(in: book) == [1, 20])
    }

    @Test func aPositionThatWasSavedInLongMusicStaysUntilItIsHeard() {
        var marks = ResumePositionStore()
        var track = Track(path: "/music/suite.flac", duration: 2000)
        marks.recordPosition(track, position: 10)
        #expect(marks.position(in: track) == nil)
        track.book = Track.Key(volume: "book of 1 bytes", relativePath: "suite.flac")
        marks.recordPosition(track, position: 900)
        track.book = nil
        #expect(marks.position(in: track) == 900 && marks.resumeIndex(among: [track]) == 0)
        marks.recordPosition(track, position: 950)
        #expect(marks.position(in: track) == 950)
        marks.recordPosition(track, position: 2000, isHeard: true)
        marks.recordPosition(track, position: 5)
        #expect(marks.position(in: track) == nil)
    }

    @Test func thePositionSurvivesAnEditOfTheTags() async throws {
        try await stopBook(book(in: "Ferry"), part: 1, at: 20)
        await #expect(try position(in: book(in: "Ferry", tagged: "The Ferry")) == [1, 20])
    }

    @Test func thePositionFollowsADirectoryThatIsRenamed() async throws {
        try await stopBook(book(in: "Ferry"), part: 1, at: 20)
        try Files.removeTree(fixture.directory.path / "Ferry")
        fixture.player.libraryDidChange()
        await fixture.manual.settle()
        await #expect(try position(in: book(in: "01 The Ferry")) == [1, 20])
    }

    @Test(arguments: [(0, 1), (1, 2), (2, 0)]) func theEndOfAPartPlayedAloneMovesThePositionOn(part: Int, next: Int)
        async throws
    {
        let book = try book(in: "Ferry")
        try await fixture.send(.open([book[part]], .keepingShuffle(from: nil)), .seek(.seconds(29.95)))
        try await fixture.waitUntilStopped()
        try await fixture.send(.clearQueue, .add(book, .end), .play)
        #expect(fixture.status.queueIndex == next && fixture.status.position == 0)
    }

    /// The part is truncated, and the later parts cannot be opened.
    @Test(arguments: [0, 1, 2]) func aDriveThatIsPulledKeepsThePosition(part: Int) async throws {
        let book = try book(in: "Ferry")
        try await stopBook(book, part: part, at: 20)
        try Files.write(Array(Files.read(book[part].path).prefix(44 + 2 * 20_100)), to: book[part].path)
        for later in book.dropFirst(part + 1) { try Files.remove(later.path) }
        _ = try await fixture.errorFromSending(.play)
        try await fixture.waitUntilStopped()

        _ = try self.book(in: "Ferry")
        try await fixture.send(.play)
        #expect(fixture.status.queueIndex == part && fixture.status.position == 20.1)
        await #expect(try position(in: book) == [Double(part), 20.1])
    }

    @Test func aSkipCrossesIntoThePartBeforeOrAfter() async throws {
        try await fixture.send(.open(book(in: "Ferry"), .keepingShuffle(from: 1)), .pause, .seek(.seconds(10)))
        for (offset, part, seconds) in [(-30.0, 0, 10.0), (55, 2, 5), (-200, 0, 0)] {
            try await fixture.send(.seek(.offset(offset)))
            #expect(fixture.status.queueIndex == part && fixture.status.position == seconds)
        }
    }

    @Test(arguments: [RepeatMode.one, .all]) func aBookIgnoresTheRepeatMode(mode: RepeatMode) async throws {
        try await fixture.send(.setRepeat(mode), .open(book(in: "Ferry"), .at(BookPosition(part: 1, seconds: 29.9))))
        try await fixture.wait { fixture.status.queueIndex == 2 }
        try await fixture.send(.seek(.seconds(29.9)))
        try await fixture.waitUntilStopped()
        #expect(fixture.status.repeatMode == mode)
    }

    @Test(arguments: [Command.play, .pause]) func removingThePartThatIsPlayingKeepsThePosition(state: Command)
        async throws
    {
        let book = try book(in: "Ferry")
        try await fixture.send(
            .open(book + fixture.longTracks("music"), .at(BookPosition(part: 1, seconds: 20))), state,
            .seek(.seconds(20)),
            .remove(1..<2))
        #expect(fixture.status.track?.title == "music")
        await #expect(try position(in: book) == [1, 20])
    }

    @Test(arguments: [0..<1, 0..<3]) func removingWhatIsAheadOfAPausedBookKeepsItsPosition(removed: Range<Int>)
        async throws
    {
        let book = try book(in: "Ferry")
        try await stopBook(book, part: 1, at: 20)
        try await fixture.send(
            .open(fixture.longTracks("music") + book, .keepingShuffle(from: 0)), .pause, .remove(removed), .clearQueue)
        await #expect(try position(in: book) == [1, 20])
    }

    @Test func aLongPauseRewindsOnce() async throws {
        var now = 1000.0
        fixture.player.queueSource.books.wallTime = { now }
        let book = try book(in: "Ferry")
        try await fixture.send(.open(book, .at(BookPosition(part: 1, seconds: 20))))
        for (pause, rewind) in [(299.0, 0.0), (300, 5), (1, 0)] {
            try await fixture.send(.pause)
            await fixture.advance(1)
            let position = fixture.status.position
            now += pause
            try await fixture.send(.play)
            #expect(abs(fixture.status.position - (position - rewind)) < 0.001)
        }
        try await fixture.send(.seek(.seconds(12)), .stop)
        now += 86_400
        await #expect(try position(in: book) == [1, 7])
    }

    @Test func sleepEndsWithThePartAndOnlyOnce() async throws {
        try await fixture.send(.open(book(in: "Ferry"), .at(BookPosition(part: 0, seconds: 28))), .sleepAfterChapter)
        #expect(fixture.status.sleepTimeLeft == 2)
        try await fixture.wait { fixture.status.state == .paused }
        #expect(fixture.status.queueIndex == 1 && fixture.status.position == 0 && !fixture.status.sleepsAfterChapter)
        try await fixture.send(.play, .seek(.seconds(29.9)))
        try await fixture.wait { fixture.status.queueIndex == 2 }
        #expect(fixture.status.state == .playing)
    }

    @Test func sleepEndsWithAChapterInsideAFileAndFollowsASeek() async throws {
        let chapters = ["CHAPTER001": "00:00:00", "CHAPTER002": "00:00:03", "CHAPTER003": "00:00:06"]
        try await fixture.play(Track(path: fixture.directory.song("book.flac", seconds: 9, chapters)))
        try await fixture.send(.sleepAfterChapter, .seek(.seconds(4)), .pause)
        await fixture.advance(5)
        try await fixture.send(.play)
        #expect(fixture.status.sleepTimeLeft == 2)
        try await fixture.wait { fixture.status.state == .paused }
        #expect(fixture.status.position == 6 && fixture.status.sleepTimeLeft == nil)
    }

    @Test func aBookCanBeFinishedAndKeepsItsBookmarks() async throws {
        let book = try book(in: "Ferry")
        try await fixture.send(
            .open(book, .at(BookPosition(part: 1, seconds: 20))), .setBookmark(true, in: book[1], at: 20), .next)
        try await fixture.send(
            .setBookmark(true, in: book[0], at: 3), .setBookmark(true, in: book[2], at: 1),
            .setBookmark(false, in: book[2], at: 1))
        try await fixture.send(.undoable(.markBookFinished(book)))
        let progress = fixture.player.bookmarks.progress(in: book)
        #expect(progress.isFinished && fixture.status.state == .stopped)
        #expect(progress.bookmarks == [BookPosition(part: 0, seconds: 3), BookPosition(part: 1, seconds: 20)])
        try await fixture.send(.undo)
        #expect(fixture.player.bookmarks.progress(in: book).position == BookPosition(part: 2))
    }

    @Test func bookmarksFollowABookThatMovesWhereverItIsOpened() async throws {
        let old = try book(in: "Ferry")
        try await fixture.send(
            .open(old, .at(BookPosition(part: 1, seconds: 20))), .setBookmark(true, in: old[2], at: 4), .stop)
        let moved = try book(in: "Other/Ferry")
        try await fixture.send(.open(moved, .at(BookPosition(part: 0))), .stop)
        #expect(fixture.player.bookmarks.progress(in: moved).bookmarks == [BookPosition(part: 2, seconds: 4)])
    }

    @Test func previousFromMusicLeadsToWhereTheBookWasLeft() async throws {
        let book = try book(in: "Ferry")
        try await stopBook(book, part: 1, at: 20)
        try await fixture.send(.open(book + fixture.longTracks("music"), .keepingShuffle(from: 3)), .previous)
        #expect(fixture.status.queueIndex == 1 && fixture.status.position == 20)
    }

    @Test func aFinishedBookStaysSoWhenItIsOnlyReachedWhilePaused() async throws {
        let book = try book(in: "Ferry")
        try await fixture.send(
            .markBookFinished(book), .open(fixture.longTracks("music") + book, .keepingShuffle(from: 0)), .pause, .next)
        #expect(fixture.status.queueIndex == 1 && fixture.player.bookmarks.progress(in: book).isFinished)
        try await fixture.send(.play)
        #expect(fixture.player.bookmarks.progress(in: book).position?.part == 0)
    }

    @Test func undoingAFinishLeavesOtherMusicAlone() async throws {
        let book = try book(in: "Ferry")
        try await stopBook(book, part: 1, at: 20)
        try await fixture.send(
            .open(fixture.longTracks("music"), .keepingShuffle(from: 0)), .undoable(.markBookFinished(book)))
        await fixture.advance(5)
        try await fixture.send(.undo)
        #expect(fixture.status.position > 4 && fixture.player.bookmarks.progress(in: book).elapsed == 50)
    }

    @Test func theNextNightsSleepIsNotEndedByTheRewind() async throws {
        var now = 1000.0
        fixture.player.queueSource.books.wallTime = { now }
        let chapters = ["CHAPTER001": "00:00:00", "CHAPTER002": "00:00:06", "CHAPTER003": "00:00:08"]
        var book = Track(path: try fixture.directory.song("book.flac", seconds: 10, chapters))
        book.book = Track.Key(volume: "book", relativePath: "book.flac")
        try await fixture.send(.open([book], .at(BookPosition(part: 0, seconds: 5))), .sleepAfterChapter)
        try await fixture.wait { fixture.status.state == .paused }
        try await fixture.send(.pause)
        now += 86_400
        try await fixture.send(.play, .sleepAfterChapter)
        #expect(fixture.status.position < 2)
        try await fixture.wait { fixture.status.state == .paused }
        #expect(fixture.status.position == 8)
    }

    @Test func aThousandBooksKeepTheirPositionsAndTheCheckpointStaysSmall() async throws {
        let fixture = try PlayerFixture(keepsState: true) { settings, _ in settings.audioDevice = "none" }
        let books = (0..<1000).map { number in
            var book = Track(path: "/books/\(number).m4b", duration: 5000)
            book.book = Track.Key(volume: "book", relativePath: book.path.name)
            return book
        }
        func save(_ book: Int, at position: Double) async throws {
            fixture.player.queueSource.books.positions.recordPosition(books[book], position: position)
            try await fixture.send(.setMuted(false))
            await fixture.advance(1)
            try await fixture.restart()
        }
        for (number, book) in books.enumerated() {
            fixture.player.queueSource.books.positions.recordPosition(book, position: Double(number))
        }
        try await save(0, at: 7)
        let filed = try Files.read(fixture.directory.path / "state/books.json")
        try await save(0, at: 9)
        #expect(try Files.read(fixture.directory.path / "state/books.json") == filed)
        #expect(try Files.info(fixture.directory.path / "state/player.json").size < 8000)
        let marks = fixture.player.bookmarks
        #expect(marks.count == 1000 && books.map(marks.position) == [9] + (1..<1000).map(Double.init))
    }
}
