import TactusCore
import TactusMedia
import TactusText

/// The migration steps that recompute derived data from the tags in `tracks`. They open no audio file, so they also
/// cover drives that are absent.
enum DerivedColumnMigration {
    static func rebuildTagIndex(_ database: Database) throws {
        var tagIndex = TagIndex(database)
        try tagIndex.update(after: 0)
    }

    /// Derives the artist of each compilation again, and rebuilds `FacetTable`.
    static func rebuildFacets(_ database: Database) throws {
        let compilations = try database.map("SELECT id, title FROM albums WHERE artist = \(LibraryItem.variousArtists)")
        {
            (id: $0.int(), title: $0.string())
        }
        for album in compilations {
            let credits = try database.map("SELECT album_artist, artist FROM tracks WHERE album = \(album.id)") {
                (albumArtist: $0.text(), artist: $0.text())
            }
            let artist = AlbumArtist.derive(
                albumArtists: credits.compactMap(\.albumArtist), artists: credits.compactMap(\.artist))
            let words = SearchQuery.makeSearchText([album.title, artist])
            try database.run("UPDATE albums SET artist = \(artist), words = \(words) WHERE id = \(album.id)")
        }
        try database.execute("DELETE FROM facets")
        var facets = FacetTable(database)
        for album in try database.map("SELECT id FROM albums", { $0.int() }) { try facets.add(album: album) }
    }

    /// Recomputes the sort keys, album keys and search texts, after a change of `String.folded`.
    static func refold(_ database: Database) throws {
        let directories = try database.map("SELECT id, path, sort FROM folders") {
            (id: $0.int(), newSort: SortKey.natural($0.path().name.description), oldSort: $0.string())
        }
        for directory in directories where !directory.newSort.utf8.elementsEqual(directory.oldSort.utf8) {
            try database.run("UPDATE folders SET sort = \(directory.newSort) WHERE id = \(directory.id)")
        }
        try updateTracks(in: database)
        let albums = try database.map("SELECT id, title, artist, key FROM albums") {
            (id: $0.int(), title: $0.string(), artist: $0.text(), key: $0.path().bytes)
        }
        for album in albums {
            // The key is the directory, a zero byte and the folded title. On a collision, an album keeps its old key.
            let directory = album.key.prefix { $0 != 0 }
            let key = Path(
                bytes: directory + [0] + (album.key.count > directory.count + 1 ? album.title.foldedBytes : []))
            try database.run("UPDATE OR IGNORE albums SET key = \(key) WHERE id = \(album.id) AND key != \(key)")
            try database.run(
                """
                UPDATE albums SET sort = \(SortKey.ignoringArticle(album.title)),
                    words = \(SearchQuery.makeSearchText([album.title, album.artist])) WHERE id = \(album.id)
                """)

        }
    }

    private static func updateTracks(in database: Database) throws {
        var changes: [SQL] = []
        try database.forEach("SELECT t.words, t.sort, \(TrackRow.columns) \(TrackRow.tables)") { row in
            let oldWords = row.string()
            let oldSort = row.string()
            _ = row.int()
            let entry = TrackRow.read(&row, in: LibraryRoot("/", volume: "", name: ""))
            let words = TrackRow.makeSearchText(of: entry.track)
            let sort = SortKey.natural(entry.track.path.name.description)
            guard !words.utf8.elementsEqual(oldWords.utf8) || !sort.utf8.elementsEqual(oldSort.utf8) else { return }
            changes += [
                "INSERT INTO search (search, rowid, words) VALUES ('delete', \(entry.id), \(oldWords))",
                """
                UPDATE tracks SET words = \(words), sort = \(sort), position = \(AlbumOrder.sortKey(of: entry.track))
                WHERE id = \(entry.id)
                """,
                "INSERT INTO search (rowid, words) VALUES (\(entry.id), \(words))",
            ]
        }
        for change in changes { try database.run(change) }
    }
}
