import TactusCore
import TactusMedia
import TestSupport
import Testing

@testable import TactusCatalogue

/// Tests that migrate the catalogues of earlier releases, without their music.
@Suite struct MigrationTests {
    @Test(arguments: ["0.1.0", "0.2.0"] as [Path]) func aReleasedCatalogueGetsEveryIndex(release: Path) throws {
        let directory = try TemporaryDirectory()
        for name: Path in ["catalogue.sqlite", "catalogue.sqlite-wal"] {
            try directory.write(
                try Files.read(Fixtures.checkout / "Tests/Releases" / release / "state" / name), to: name)
        }
        let database = try Database(directory.path / "catalogue.sqlite", access: .write)
        func readTracks() throws -> [String] {
            try database.map("SELECT id || ' ' || name || ' ' || title FROM tracks ORDER BY id") { $0.string() }
        }
        let releasedTracks = try readTracks()
        try Schema.migrate(database)
        #expect(try database.queryInteger("PRAGMA user_version") == Schema.migrations.count)
        #expect(try readTracks() == releasedTracks && !releasedTracks.isEmpty)

        let roots = try database.map("SELECT volume FROM roots") { LibraryRoot("/absent", volume: $0.string()) }
        let catalogue = try Catalogue(database, roots: roots)
        for entry in try catalogue.tracks("") {
            for tag in TactusMedia.Tag.allCases {
                guard let text = entry.track[tag] else { continue }
                for value in tag.isMultivalued ? TactusMedia.Tag.values(in: text) : [text] {
                    var selection = TrackSelection()
                    selection.tagConditions = [.init(tag: tag, text: value, isEquality: true)]
                    var ids: [Int] = []
                    try catalogue.forEachTrack(in: selection) { ids.append($0.id) }
                    #expect(ids.contains(entry.id), "\(tag): \(value)")
                }
            }
        }
        #expect(try catalogue.search("tren", limit: 9).map(\.track.artist).contains("Tern"))
        let isTern = FacetTable.searchCondition(SearchQuery("ter"), in: .artist)
        #expect(
            try database.map("SELECT DISTINCT name FROM facets WHERE tag = 'artist' AND \(isTern)") { $0.string() } == [
                "Tern"
            ])
        #expect(try catalogue.countRows("facets WHERE tag = 'album_artist' AND name = 'Tern'") > 0)
        #expect(try catalogue.countRows("albums WHERE artist IS NOT NULL AND artist_key = ''") == 0)
        let errors = try catalogue.errors(in: 0..<9)
        #expect(errors.map(\.path.name) == ["broken.mp3"] && errors[0].reason.description.contains("audio"))
    }
}
