import TactusCore
import TactusMedia
import Testing

@testable import TactusCatalogue
@testable import TactusLocalProvider

@MainActor struct TagTests {
    let fixture: LibraryFixture

    init() throws { fixture = try LibraryFixture() }

    private func alterCatalogue(_ script: String) throws {
        fixture.restart()
        try Database(fixture.state.path / "catalogue.sqlite", access: .write).execute(script)
    }

    @Test(arguments: TactusMedia.Tag.allCases) func everyTagGoesFromTheFileToATrackAndIsSearched(tag: TactusMedia.Tag)
        async
        throws
    {
        try fixture.music.song("a/1.flac", [tag.mapping.properties[0]: "Marmalade"])
        try await fixture.scan()
        let kept = try fixture.library.access.read { try $0.contents.tracks(inFile: fixture.music.path / "a/1.flac") }
        #expect(kept.map { $0.track[tag] } == ["Marmalade"])
        let isID = tag.rawValue.hasPrefix("musicbrainz")
        let queued = try await fixture.tracks(in: .directory(fixture.music.path)).map { $0[tag] }
        #expect(queued == [isID && tag != .releaseID ? nil : "Marmalade"])
        #expect(try fixture.search("marmal").count == (isID || tag == .movementNumber ? 0 : 1))
    }

    @Test func theTagIndexFollowsChangesAndStoresEachValueOnce() async throws {
        for number in 1...3 { try fixture.music.song("a/\(number).flac", title: "t\(number)", ["GENRE": "Folk; Jazz"]) }
        try await fixture.scan()
        let database = try Database(fixture.state.path / "catalogue.sqlite", access: .read)
        /// Returns each genre with the number of its ranges of tracks.
        func readGenres() throws -> [String] {
            try database.map(
                """
                SELECT v.value || ' ' || (SELECT count(*) FROM track_tags l WHERE l.value = v.id) FROM tag_values v
                WHERE tag = 'genre' ORDER BY sort
                """
            ) { $0.string() }
        }
        func findTitles(genre: String) throws -> [String?] {
            var selection = TrackSelection()
            selection.tagConditions = [.init(tag: .genre, text: genre, isEquality: true)]
            var titles: [String?] = []
            try Catalogue(database, roots: fixture.status.roots).forEachTrack(in: selection) {
                titles.append($0.track.title)
            }
            return titles
        }
        #expect(try readGenres() == ["Folk 1", "Jazz 1"])

        try fixture.music.song("a/2.flac", title: "t2", ["GENRE": "Blues; Jazz"])
        try await fixture.scan()
        #expect(try readGenres() == ["Blues 1", "Folk 1", "Jazz 2"])
        #expect(try findTitles(genre: "FOLK") == ["t1", "t3"])
        #expect(try findTitles(genre: "jazz") == ["t1", "t2", "t3"])

        for name: Path in ["a/1.flac", "a/3.flac"] { try Files.remove(fixture.music.path / name) }
        try await fixture.scan()
        #expect(try readGenres() == ["Blues 1", "Jazz 1"])
    }

    /// After each change, the index must give what a scan of `tracks` gives, and hold no value without a track.
    @Test func theTagIndexSurvivesMovesAndAFailedCommit() async throws {
        func writeAlbum(_ directory: Path, genre: String) throws {
            for number in 1...3 {
                let tags = ["GENRE": number == 2 ? "\(genre); Live" : genre, "COMPOSER": "c\(number)"]
                try fixture.music.song(directory / "\(number).flac", title: "\(genre) \(number)", artist: "Tern", tags)
            }
        }
        func scanAndCheckIndex(trackCount: Int) async throws {
            try await fixture.scan()
            let database = try Database(fixture.state.path / "catalogue.sqlite", access: .read)
            let entries = try Catalogue(database, roots: fixture.status.roots).tracks("")
            let expected = entries.flatMap { entry in
                TactusMedia.Tag.allCases.flatMap { tag in
                    (entry.track[tag].map(TactusMedia.Tag.values) ?? []).map { "\(tag.rawValue) \($0) \(entry.id)" }
                }
            }
            let indexed = try database.map(
                """
                SELECT v.tag || ' ' || v.value || ' ' || ifnull(t.id, 'unused') FROM tag_values v
                LEFT JOIN track_tags l ON l.value = v.id LEFT JOIN tracks t ON t.id BETWEEN l.first_track AND l.last_track
                """
            ) { $0.string() }
            #expect(entries.count == trackCount && indexed.sorted() == expected.sorted())
        }
        try writeAlbum("a", genre: "Folk")
        try writeAlbum("b", genre: "Jazz")
        try await scanAndCheckIndex(trackCount: 6)
        try Files.move(fixture.music.path / "a", to: fixture.music.path / "c")
        try Files.move(fixture.music.path / "b/2.flac", to: fixture.music.path / "c/4.flac")
        try await scanAndCheckIndex(trackCount: 6)

        // The trigger stops a scan in the middle of its update of the index, as a crash or a full disk would.
        let writer = try Database(fixture.state.path / "catalogue.sqlite", access: .write)
        try writer.execute("CREATE TRIGGER fault BEFORE INSERT ON vocabulary BEGIN SELECT raise(FAIL, 'fault'); END")
        try writeAlbum("c", genre: "Blues")
        try await scanAndCheckIndex(trackCount: 6)
        #expect(fixture.status.scanError != nil)
        try writer.execute("DROP TRIGGER fault")
        try await scanAndCheckIndex(trackCount: 6)
        #expect(try fixture.search("lues").count == 3)

        // The newest tracks and values are deleted, and new ones follow them.
        try Files.removeTree(fixture.music.path / "c")
        try await scanAndCheckIndex(trackCount: 2)
        try writeAlbum("d", genre: "Soul")
        try await scanAndCheckIndex(trackCount: 5)
    }

    /// Stored errors must equal new ones after decoding, or each scan of an absent drive would rewrite them.
    @Test func aScanThatFindsTheSameErrorsWritesNothing() async throws {
        try fixture.music.song("a/1.flac")
        try link(fixture.music.path / "a/loop", to: fixture.music.path)
        try await fixture.scan()
        try await fixture.scan(LibraryRoot(fixture.state.path / "absent"))
        let revision = fixture.status.revision
        try await fixture.scan()
        #expect(fixture.status.errorCount == 2 && fixture.status.revision == revision)
    }

    @Test func genresAndComposersAreListedAsArtistsAre() async throws {
        try fixture.music.song("a/1.flac", album: "A", ["GENRE": "Folk; Jazz", "COMPOSER": "Satie"])
        try fixture.music.song("b/1.flac", album: "B", ["GENRE": "JAZZ"])
        try await fixture.scan()
        #expect(try await fixture.titles(.values(of: .genre)) == ["Folk", "JAZZ"])
        #expect(try await fixture.titles(.albumsWith(.genre, "jazz")) == ["A", "B"])
        #expect(try await fixture.titles(.albumsWith(.composer, "Satie")) == ["A"])
        #expect(try await fixture.titles(.artists).isEmpty)
    }

    @Test func aSortTagOrdersItsNameOnEveryAlbum() async throws {
        try fixture.music.song("a/1.flac", artist: "Wanda Abbot", album: "Zinc")
        try fixture.music.song("b/1.flac", artist: "Mill Race", album: "Moss")
        try await fixture.scan()
        let tags = ["ARTISTSORT": "Abbot, Wanda; Zed, Ann", "ALBUMSORT": "Ash"]
        try fixture.music.song("c/1.flac", artist: "Wanda Abbot; Ann Zed", album: "Yew", tags)
        try await fixture.scan()
        try fixture.music.song("d/1.flac", artist: "wanda abbot", album: "Tide")
        try await fixture.scan()
        #expect(try await fixture.titles(.artists) == ["Wanda Abbot", "Mill Race", "Ann Zed"])
        #expect(try await fixture.titles(.artist("Wanda Abbot")) == ["Yew", "Tide", "Zinc"])
        #expect(try await fixture.titles(.albums) == ["Yew", "Moss", "Tide", "Zinc"])
    }

    @Test func anArtistsAlbumsGoByFirstReleaseAndYearsAreListed() async throws {
        try fixture.music.song("a/1.flac", artist: "Tern", album: "Late", ["DATE": "03/05/1999"])
        try fixture.music.song(
            "b/1.flac", artist: "Tern", album: "Early", ["DATE": "2011-04-01", "ORIGINALDATE": "1973"])
        try await fixture.scan()
        #expect(try await fixture.titles(.artist("Tern")) == ["Early", "Late"])
        #expect(try await fixture.titles(.values(of: .date)) == ["1973", "1999", "2011"])
        #expect(fixture.status.facets == [.artist, .date])
    }

    @Test func playingAnArtistLeavesOutTheRestOfACompilation() async throws {
        for (number, artist) in ["Gull", "Tern", "Wren; Tern", "Swift"].enumerated() {
            try fixture.music.song("mix/\(number).flac", title: "\(number)", artist: artist, album: "Mix")
        }
        try await fixture.scan()
        #expect(try await fixture.tracks(in: .artist("tern")).map(\.title) == ["1", "2"])
        #expect(try await fixture.tracks(in: .artist("Various artists")).count == 4)
    }

    @Test func aTagThatTheCatalogueLacksGetsAColumnAndIsReadAtTheNextScan() async throws {
        try fixture.music.song("a/1.flac", ["COMPOSER": "Satie"])
        try await fixture.scan()
        try alterCatalogue("ALTER TABLE tracks DROP COLUMN composer")
        try await fixture.scan()
        #expect(try await fixture.tracks(in: .directory(fixture.music.path)).map { $0[.composer] } == ["Satie"])
    }

    /// Version 1 did not fold the micro sign, and its only facet was the artist.
    @Test func aVersion1CatalogueIsMigratedWhileItsDriveIsAbsent() async throws {
        let file = try fixture.music.song(
            "\u{B5}/\u{B5}.flac", title: "\u{B5}-Ziq", artist: "\u{B5}-Ziq", album: "\u{B5}", ["GENRE": "Folk"])
        try fixture.music.song("Books/1.flac", album: "Tale")
        try await fixture.scan()
        try Files.remove(file)
        func old(_ column: String) -> String { "\(column) = replace(\(column), char(956), char(181))" }
        try alterCatalogue(
            """
            UPDATE tracks SET \(old("words")), \(old("sort")); UPDATE albums SET \(old("words")), \(old("sort"));
            INSERT INTO search (search) VALUES ('rebuild');
            DROP INDEX albums_by_artist; DROP INDEX albums_by_date; DROP INDEX albums_by_added;
            ALTER TABLE albums DROP COLUMN artist_key;
            DROP INDEX albums_by_sort; CREATE INDEX albums_by_sort ON albums (sort); DROP INDEX albums_by_title;
            ALTER TABLE albums DROP COLUMN is_book; ALTER TABLE albums DROP COLUMN added; DROP TABLE books;
            DROP INDEX tracks_by_names; DROP TABLE loudness; DROP TABLE server_tracks; DROP TABLE server_playlist_entries;
            DROP TABLE tag_values; DROP TABLE track_tags; DROP TABLE vocabulary; DROP TABLE facet_names;
            DROP TABLE facets; DROP TABLE shelving; CREATE TABLE credits (sort); PRAGMA user_version = 1
            """)
        try fixture.replaceWorker(with: "exec sleep 600")
        fixture.library.add(LibraryRoot(fixture.music.path))
        #expect(try await fixture.titles(.search("\u{B5}")) == ["\u{B5}-Ziq", "\u{B5}", "\u{B5}-Ziq"])
        #expect(try await fixture.titles(.values(of: .genre)) == ["Folk"])
        #expect(try await fixture.titles(.books) == ["Tale"])
        #expect(try await fixture.titles(.recentlyAdded) == ["\u{B5}"])
        #expect(try fixture.library.access.read { try $0.catalogue.tracks(inFile: file) }.count == 1)
    }

    @Test func aJointAlbumIsListedUnderEachArtistAlsoInAnEarlierCatalogue() async throws {
        let joint = ["ALBUMARTIST": "Cy & Di", "ALBUMARTISTS": "Cy; Di"]
        try fixture.music.song(
            "a/1.flac", title: "One", artist: "Cy", album: "Joint", joint.merging(["ARTISTS": "Cy"]) { $1 })
        try fixture.music.song(
            "a/2.flac", title: "Two", artist: "Cy with Ed", album: "Joint", joint.merging(["ARTISTS": "Cy; Ed"]) { $1 })
        try await fixture.scan()
        try alterCatalogue(
            """
            ALTER TABLE tracks DROP COLUMN artists; ALTER TABLE tracks DROP COLUMN album_artists;
            DELETE FROM facets WHERE name IN ('Di', 'Ed')
            """)
        try await fixture.scan()
        #expect(try await fixture.titles(.artists) == ["Cy", "Cy & Di", "Cy with Ed", "Di", "Ed"])
        #expect(try await fixture.items(.artist("Di")).map { [$0.title, $0.subtitle] } == [["Joint", "Cy & Di"]])
        #expect(try await fixture.tracks(in: .artist("Ed")).map(\.title) == ["Two"])
    }
}
