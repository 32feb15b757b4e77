import TactusCore
import TactusMedia
import Testing

@testable import TactusLocalProvider

@MainActor struct AudiobookListTests {
    let fixture: LibraryFixture

    init() async throws {
        fixture = try LibraryFixture()
        try fixture.music.song("Tern/1.flac", title: "Ferry", artist: "Tern", album: "Salt", ["GENRE": "Folk"])
        for book in ["Anchors", "Buoys", "Charts", "Docks"] {
            for part in 1...2 {
                try fixture.music.song(
                    "Audiobooks/\(book)/\(part).flac", artist: "Writer", album: book, track: part, seconds: 4,
                    ["GENRE": "Travel"])
            }
        }
        try await fixture.scan()
    }

    @Test func audiobooksAreListedAmongAlbumsOnlyForTheCommandLine() async throws {
        #expect(fixture.status.hasBooks && fixture.status.albums == 5 && fixture.status.tracks == 9)
        for query in [BrowseQuery.albums, .recentlyAdded, .randomAlbum] {
            #expect(try await fixture.titles(query) == ["Salt"])
            #expect(try await fixture.summary(query).count == 1)
            #expect(try await fixture.tracks(in: query).map(\.title) == ["Ferry"])
        }
        #expect(try await fixture.titles(.artists) == ["Tern"])
        #expect(try await fixture.titles(.values(of: .genre)) == ["Folk"])
        #expect(
            try fixture.library.access.read { try [$0.items(of: .albums).count, $0.items(of: .artists).count] } == [
                5, 2,
            ])
        let part = try await fixture.resolveTracks(fixture.music.path / "Audiobooks/Docks/2.flac").tracks[0]
        #expect(try await fixture.titles(.containing(part)) == ["Docks"])
        #expect(try await fixture.tracks(in: .containing(part)).count == 2)
        #expect(try await fixture.items(.search("buoys")).first?.progress?.length == 8)
    }

    @Test func startedAudiobooksComeFirstAndFinishedOnesLast() async throws {
        var parts: [[Track]] = []
        for query in try await fixture.items(.books).compactMap(\.query) {
            parts.append(try await fixture.tracks(in: query))
        }
        var positions = ResumePositionStore()
        positions.recordPosition(parts[2][0], position: 0, isHeard: true)
        positions.recordPosition(parts[3][1], position: 1)
        positions.recordPosition(parts[0][1], position: 0, isHeard: true)
        fixture.library.resumePositions = { positions }
        let books = try await fixture.items(.books)
        #expect(books.map(\.title) == ["Docks", "Charts", "Buoys", "Anchors"])
        #expect(books.map(\.progress?.remainingTime) == [3, 4, 8, 0])
        #expect(books.map(\.progress?.isFinished) == [false, false, false, true])
    }

    @Test func singleFilesAreSeparateAudiobooksAndDeletedOnesAreRemoved() async throws {
        try Files.removeTree(fixture.music.path / "Audiobooks")
        for title in ["Moles", "Nets"] { try fixture.music.song("Books/\(title).flac", title: title) }
        try await fixture.scan()
        #expect(try await fixture.titles(.books) == ["Moles", "Nets"])
    }
}
