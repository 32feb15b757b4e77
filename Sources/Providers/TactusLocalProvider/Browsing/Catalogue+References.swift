import TactusCatalogue
import TactusCore
import TactusMedia
import TactusText

/// The queries that find an album or a track from a stored reference.
extension Catalogue {
    /// Returns the row id of the album with the key of `album`, or else of one with the same title and artist.
    func id(of album: AlbumReference) throws -> Int? {
        let root = rootsByID.first { $0.value.volume == album.key.volume }?.key
        // Among several editions, the one whose directory still has the stored name is preferred.
        let name = Path(bytes: album.key.relativePath.bytes.prefix { $0 != 0 }).name
        return try database.queryInteger(
            "SELECT id FROM albums WHERE root = \(root) AND key = \(album.key.relativePath)")
            ?? database.queryInteger(
                """
                SELECT id FROM albums
                WHERE (sort = \(SortKey.ignoringArticle(album.title)) OR \(SQL.column("title", equals: album.title)))
                    AND \(SQL.column("artist", equals: album.artist)) AND +root IN \(rootIDList) ORDER BY NOT instr(key, \(name))
                """)
    }

    /// Returns the track at the stored location, or else one with the same title, duration, and tags or file name.
    func findTrack(_ stored: TrackReference) throws -> CatalogueTrack? {
        let tracksAtPath = try roots.path(for: stored.key).map(tracks(inFile:)) ?? []
        if let match = tracksAtPath.first(where: { $0.track.span?.start == stored.spanStart }) { return match }
        // An untagged file takes its artist and album from its directories, so a move changes them.
        let name = stored.key.relativePath.name
        let mayBeUntagged = name.description.contains(stored.title ?? "")
        let isSameFile: SQL =
            "\(mayBeUntagged) AND t.sort = \(SortKey.natural(name.description)) AND t.duration IS \(stored.duration)"
        let hasTags: SQL =
            "\(SQL.column("t.artist", equals: stored.artist)) AND \(SQL.column("t.album_title", equals: stored.album))"
        let search = SearchQuery(words: Array(SearchQuery(stored.title ?? "").words.prefix(4)))
        let isCandidate: SQL =
            search.isIndexable && !search.words.isEmpty
            ? "t.id IN (SELECT rowid FROM search WHERE search MATCH \(search.ftsPrefixQuery))" : "1"
        return try tracks(
            """
            WHERE \(isCandidate) AND \(SQL.column("t.title", equals: stored.title)) AND abs(ifnull(t.duration, 0) - \(stored.duration ?? 0)) < 1
                AND (\(hasTags) OR \(isSameFile)) AND +t.root IN \(rootIDList)
            ORDER BY f.offline, NOT (\(hasTags)), t.name != \(name) LIMIT 1
            """
        ).first
    }
}

extension SQL {
    /// Returns the condition that `column` equals `text`, either as given or in Unicode NFC.
    fileprivate static func column(_ column: SQL, equals text: String?) -> SQL {
        "(\(column) IS \(text) OR \(column) IS \(text?.precomposed))"
    }
}
