import TactusCatalogue
import TactusCore
import TactusMedia
import TactusText

/// The queries that build album items.
extension Catalogue {
    private static let maxEditionCount = 24

    /// Returns the albums that `clauses` select, with their editions. The album's alias in `clauses` is `a`.
    func albums(_ clauses: SQL) throws -> [LibraryItem] {
        try albumRows(clauses).map { row in
            var item = row.item
            item.edition = try edition(ofAlbum: row.id, item)
            return item
        }
    }

    /// Returns the albums that `clauses` select, with their row ids and without their editions.
    func albumRows(_ clauses: SQL) throws -> [(id: Int, item: LibraryItem)] {
        try database.map(
            """
            SELECT a.id, a.root, a.key, a.title, a.artist, f.root, f.path, t.name, f.offline, a.date
            FROM albums a CROSS JOIN tracks t ON t.id = a.cover_track CROSS JOIN folders f ON f.id = t.folder \(clauses)
            """
        ) { row in
            let id = row.int()
            let album = readAlbumReference(&row)
            var item = LibraryItem(
                .opens(.album(album)), title: album.title, subtitle: album.artist, cover: .file(readAbsolutePath(&row)),
                isOffline: row.bool())
            item.year = row.text()?.year
            return (id, item)
        }
    }

    /// Reads four columns of `row`: the album's root, key, title and artist.
    func readAlbumReference(_ row: inout SQLRow) -> AlbumReference {
        let key = Track.Key(volume: rootsByID[row.int()]?.volume ?? "", relativePath: row.path())
        return AlbumReference(key: key, title: row.string(), artist: row.text())
    }

    func album(containing track: Track) throws -> LibraryItem? {
        try albums("WHERE a.id = \(try albumID(of: track))").first
    }

    func albumID(of track: Track) throws -> Int? {
        let id = try tracks(inFile: track.key.flatMap(roots.path) ?? track.path).first { $0.track.span == track.span }?
            .id
        return try database.queryInteger("SELECT album FROM tracks WHERE id = \(id)")
    }

    package func albums(beneath directory: Path) throws -> [LibraryItem] {
        try albums(
            "WHERE a.id IN (SELECT t.album \(TrackRow.tables) WHERE \(try subtreeCondition(directory))) ORDER BY a.sort"
        )
    }

    /// Returns the row ids of albums that are not audiobooks and have no offline track.
    func albumIDs(orderedBy order: SQL, limit: Int) throws -> [Int] {
        let offline: SQL = """
            SELECT album FROM tracks WHERE folder IN (SELECT id FROM folders INDEXED BY folders_offline WHERE offline AND root IN \(rootIDList))
            """
        return try database.map(
            "SELECT id FROM albums a WHERE +root IN \(rootIDList) AND NOT is_book AND id NOT IN (\(offline)) ORDER BY \(order) LIMIT \(limit)"
        ) { $0.int() }
    }

    func albums(withIDs ids: [Int]) throws -> [LibraryItem] { try ids.flatMap { try albums("WHERE a.id = \($0)") } }

    /// Returns the fewest labels that distinguish `album` from the others with its title and artist, or nil if there
    /// are no others.
    private func edition(ofAlbum id: Int, _ album: LibraryItem) throws -> String? {
        let others = try database.map(
            """
            SELECT cover_track FROM albums WHERE title = \(album.title) AND artist IS \(album.subtitle) AND id != \(id)
                AND +root IN \(rootIDList) LIMIT \(Self.maxEditionCount)
            """
        ) { $0.int() }
        guard !others.isEmpty,
            let own = try tracks("WHERE t.id = (SELECT cover_track FROM albums WHERE id = \(id))").first
        else { return nil }
        var undistinguished = try others.compactMap(track(id:)).map(editionLabels)
        var distinguishingLabels: [String] = []
        for (index, label) in editionLabels(of: own).enumerated()
        where undistinguished.contains(where: { $0[index] != label }) {
            undistinguished.removeAll { $0[index] != label }
            if let label { distinguishingLabels.append(label) }
        }
        return distinguishingLabels.joined(separator: ", ").nonEmpty
    }

    /// Returns the values that may distinguish the edition of `entry`, in order of preference.
    private func editionLabels(of entry: CatalogueTrack) -> [String?] {
        let track = entry.track
        let resolution = entry.bits.map { "\($0)/\(JSON.number(Double(entry.rate ?? 0) / 1000))" }
        return [
            track.date?.year.map(String.init), track[.conductor], track.performers.first ?? track.artist,
            track.path.fileExtension.uppercased(), resolution,
            TextDecoder.standard.decode(track.path.parent.withoutDisc.name.bytes),
            roots.locate(track.path)?.root.name,
        ]
    }
}
