import TactusCatalogue
import TactusCore
import TactusMedia
import TactusText

extension CatalogueWriter {

    /// Returns the id of `album`, after inserting its row if it is new.
    func albumID(of album: AlbumIdentity) throws -> Int {
        let directory = album.directory.relative(to: root.path) ?? ""
        var key = directory.bytes + [0] + (album.title?.foldedBytes ?? [])
        if !album.edition.isEmpty { key += [0] + album.edition.utf8 }
        let title = album.title ?? (directory.isEmpty ? root.name : TextDecoder.standard.decode(directory.name.bytes))
        return try database.queryInteger("SELECT id FROM albums WHERE root = \(rootID) AND key = \(Path(bytes: key))")
            ?? insert(
                """
                INSERT INTO albums (root, key, title, sort)
                VALUES (\(rootID), \(Path(bytes: key)), \(title), \(SortKey.ignoringArticle(title)))
                """)
    }

    /// Splits and merges `albums` by the rules of `AlbumGrouping`. `add` assigns albums only by directory and title.
    func regroup(_ albums: Set<Int>) throws {
        var processed: Set<Int> = []
        for album in albums.sorted() where !processed.contains(album) {
            let related = try relatedAlbums(of: album)
            processed.formUnion(related)
            guard try related.count > 1 || related.contains(where: mayNeedSplitting) else { continue }
            let entries = try related.flatMap(tracks)
            var changed = Set(related)
            for group in AlbumGrouping.albums(among: entries.map(\.track)) {
                let id = try albumID(of: group.identity)
                changed.insert(id)
                for (index, position) in group.members {
                    try write(
                        "UPDATE tracks SET album = \(id), position = \(position) WHERE id = \(entries[index].id)")
                }
            }
            for album in changed { try updateSummary(album) }
        }
    }

    /// Returns `album`, and the albums of the same title that share its directory, artist or MusicBrainz release.
    private func relatedAlbums(of album: Int) throws -> [Int] {
        // An album's key is its directory and its folded title, separated by a zero byte.
        func splitKey(_ key: Path) -> [ArraySlice<UInt8>] {
            key.bytes.split(separator: 0, omittingEmptySubsequences: false)
        }
        let rows = try database.map(
            """
            SELECT b.id, a.key, b.key, a.artist = b.artist OR (
                SELECT musicbrainz_album_id FROM tracks WHERE id = a.cover_track) = (
                SELECT musicbrainz_album_id FROM tracks WHERE id = b.cover_track)
            FROM albums a JOIN albums b ON b.sort = a.sort AND +b.root = a.root
            WHERE a.id = \(album)
            """
        ) { row in
            (id: row.int(), ownKey: splitKey(row.path()), otherKey: splitKey(row.path()), sharesArtist: row.bool())
        }
        return rows.filter {
            $0.ownKey[1] == $0.otherKey[1]
                && (Path(bytes: $0.ownKey[0]).isEquivalent(to: Path(bytes: $0.otherKey[0]))
                    || $0.sharesArtist && !$0.ownKey[1].isEmpty)
        }
        .map(\.id)
    }

    /// Returns whether `album` spans directories or repeats a track number. This is cheaper than reading its tracks.
    private func mayNeedSplitting(_ album: Int) throws -> Bool {
        try database.queryInteger(
            """
            SELECT count(number) > count(DISTINCT ifnull(disc, 1) * 10000 + number) OR count(DISTINCT folder) > 1
            FROM tracks WHERE album = \(album)
            """) == 1
    }

    private func tracks(of album: Int) throws -> [CatalogueTrack] {
        try database.map("SELECT \(TrackRow.columns) \(TrackRow.tables) WHERE t.album = \(album)") { row in
            _ = row.int()
            return TrackRow.read(&row, in: root)
        }
    }

    /// Derives the artist, original date, cover and facets of `album` from its tracks. Deletes an album that has
    /// none.
    func updateSummary(_ album: Int) throws {
        let albumTracks = try database.map(
            """
            SELECT id, artist, album_artist, ifnull(original_date, date), album_sort, has_cover, book_volume IS NOT NULL, modified
            FROM tracks WHERE album = \(album) ORDER BY position
            """
        ) {
            (
                id: $0.int(), artist: $0.text(), albumArtist: $0.text(), date: $0.text(), sortTitle: $0.text(),
                hasCover: $0.bool(), isBook: $0.bool(), modified: $0.int()
            )
        }
        for table: SQL in ["facets", "books"] { try write("DELETE FROM \(table) WHERE album = \(album)") }
        guard let cover = albumTracks.first(where: \.hasCover) ?? albumTracks.first else {
            return try write("DELETE FROM albums WHERE id = \(album)")
        }

        let artist = AlbumArtist.derive(
            albumArtists: albumTracks.compactMap(\.albumArtist), artists: albumTracks.compactMap(\.artist))
        let title = try database.map("SELECT title FROM albums WHERE id = \(album)") { $0.string() }.first
        try write(
            """
            UPDATE albums SET artist = \(artist), words = \(SearchQuery.makeSearchText([title, artist])),
                sort = \(SortKey.ignoringArticle(albumTracks.lazy.compactMap(\.sortTitle).first ?? title ?? "")),
                date = \(Set(albumTracks.compactMap(\.date)).compactMap(Self.sortableDate).max()), tracks = \(albumTracks.count),
                cover_track = \(cover.id), is_book = \(albumTracks.allSatisfy(\.isBook)),
                added = ifnull(added, \(addedTime ?? albumTracks.map(\.modified).max()))
            WHERE id = \(album)
            """)
        try facets.add(album: album)
    }

    /// Returns `date` if it starts with its year, and otherwise only the year.
    private static func sortableDate(_ date: String) -> String? {
        date.year.map { date.hasPrefix(String($0)) ? date : String($0) }
    }

}
