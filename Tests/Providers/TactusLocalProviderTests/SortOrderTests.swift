import TactusCore
import TactusMedia
import TestSupport
import Testing

/// Tests of the orders of albums, and of the list of album artists.
@MainActor struct SortOrderTests {
    let fixture: LibraryFixture

    init() throws { fixture = try LibraryFixture() }

    @Test func albumsAreSortedByTitleArtistYearAndDateAdded() async throws {
        try fixture.music.song("a/1.flac", artist: "The Terns", album: "Ash", ["DATE": "2001"])
        try fixture.music.song("b/1.flac", artist: "Mill Race", album: "Birch", ["DATE": "1999-04"])
        try fixture.music.song("c/1.flac", artist: "Mill Race", album: "Cedar", ["DATE": "1985"])
        try await fixture.scan()
        // The sort tag arrives in a later scan, and must move the earlier album too.
        try fixture.music.song("d/1.flac", artist: "The Terns", album: "Dogwood", ["ARTISTSORT": "Arctic Terns"])
        try await fixture.scan()

        #expect(try await fixture.titles(.albums) == ["Ash", "Birch", "Cedar", "Dogwood"])
        #expect(try await fixture.titles(.sortedAlbums(.artist)) == ["Dogwood", "Ash", "Cedar", "Birch"])
        #expect(try await fixture.summary(.sortedAlbums(.artist)).sections.map(\.letter) == ["A", "M"])
        #expect(try await fixture.items(.sortedAlbums(.year)).map(\.year) == [2001, 1999, 1985, nil])
        #expect(try await fixture.items(.sortedAlbums(.year), in: 1..<3).map(\.title) == ["Birch", "Cedar"])
        #expect(try await fixture.summary(.sortedAlbums(.year)) == BrowseSummary(count: 4))
        #expect(try await fixture.titles(.sortedAlbums(.added)).first == "Dogwood")
        #expect(try await fixture.titles(.albumArtists) == ["The Terns", "Mill Race"])
    }

    @Test func guestsAreNotAlbumArtists() async throws {
        for (number, artist) in zip(1..., ["Ada", "Ada feat. Bo", "Ada feat. Cy", "Ada (ft. Di)"]) {
            try fixture.music.song(Path("duets/\(number).flac"), artist: artist, album: "Duets", track: number)
        }
        for (number, artist) in zip(1..., ["Ada", "Ed", "Flo"]) {
            try fixture.music.song(Path("hits/\(number).flac"), artist: artist, album: "Hits", track: number)
        }
        try fixture.music.song("single/1.flac", artist: "Gus feat. Bo", album: "Single")
        try await fixture.scan()

        #expect(try await fixture.items(.albums).map(\.subtitle) == ["Ada", "Various artists", "Gus feat. Bo"])
        let artists = try await fixture.items(.albumArtists)
        #expect(artists.map(\.title) == ["Ada", "Gus", "Various artists"])
        #expect(artists.map(\.generatedText) == [.albums(2), .albums(1), .albums(1)])
        #expect(try await fixture.titles(#require(artists[1].query)) == ["Single"])
        #expect(try await fixture.titles(.artists).contains("Flo"))
    }

    @Test(arguments: [
        (["A", "A feat. B", "A feat. B", "A feat. C", "A feat. D"], "A"), (["A feat. B", "A featuring C"], "A"),
        (["A", "A & B", "A & B", "A & C", "A & C"], "A"), (["Bob", "Bob Moor", "Bob Moor"], "Bob Moor"),
        (["Little Feat", "Little Feat", "B"], "Little Feat"), (["A", "B", "C"], "Various artists"),
    ])
    func anAlbumsArtistIsDerivedFromItsTracks(artists: [String], expected: String) {
        #expect(AlbumArtist.derive(albumArtists: [], artists: artists) == expected)
    }

    @Test func everySortedListHasAnID() {
        let album = AlbumReference(key: Track.Key(volume: "v", relativePath: "a"), title: "Ash", artist: "Tern")
        let others: [BrowseQuery] = [.albumArtists, .artists, .section(of: album, 2..<5), .searchIn("remote", "a b")]
        for query in AlbumSortOrder.allCases.map(BrowseQuery.sortedAlbums) + others {
            #expect(query.id.flatMap(BrowseQuery.init(id:)) == query)
        }
    }
}
