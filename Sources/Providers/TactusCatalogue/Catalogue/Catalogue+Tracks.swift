import TactusCore
import TactusMedia
import TactusText

extension Catalogue {
    package func tracks(inFile path: Path) throws -> [CatalogueTrack] {
        guard let directory = try directory(at: path.parent) else { return [] }
        let name = path.name
        return try tracks(
            "WHERE t.folder = \(directory.id) AND t.sort = \(SortKey.natural(name.description)) AND t.name = \(name) ORDER BY t.id"
        )
    }

    /// Returns a page of the tracks directly in the directory `path`, sorted by file name.
    package func tracks(inDirectory path: Path, in range: Range<Int> = 0..<Int.max) throws -> [CatalogueTrack] {
        guard let directory = try directory(at: path) else { return [] }
        return try tracks("WHERE t.folder = \(directory.id) ORDER BY t.sort, t.id \(limitClause(range))")
    }

    /// Returns the first track in the directory `path`, or else the first one under its first subdirectory.
    package func firstTrack(beneath path: Path) throws -> Track? {
        try tracks(inDirectory: path, in: 0..<1).first?.track
            ?? subdirectories(of: path, in: 0..<1).first.flatMap { try firstTrack(beneath: $0.path) }
    }

    /// Returns the tracks in the directory `path`, in album order.
    package func tracks(beneath path: Path, withSubdirectories: Bool = true) throws -> TrackList {
        var result = TrackList()
        let condition = withSubdirectories ? try subtreeCondition(path) : "f.id = \(try directory(at: path)?.id)"
        try forEachTrack("WHERE \(condition)") { result.append($0.track) }
        return AlbumOrder.sorted(result)
    }

    package func tracks(beneath paths: [Path]) throws -> TrackList {
        try paths.reduce(into: TrackList()) { $0.append(contentsOf: try tracks(beneath: $1)) }
    }

    /// Returns the tracks of every listed album, in the order of the album list. Offline tracks are omitted.
    package func allTracks() throws -> TrackList {
        var result = TrackList()
        for album in try database.map(
            "SELECT id FROM albums WHERE \(isListedCondition) ORDER BY sort, id", { $0.int() })
        {
            try forEachTrack("WHERE t.album = \(album) AND NOT f.offline ORDER BY t.position, t.id") {
                result.append($0.track)
            }
        }
        return result
    }

    /// Returns the SQL condition that the directory `f` is `path` or lies under it.
    package func subtreeCondition(_ path: Path) throws -> SQL {
        guard let directory = try directory(at: path) else { return "0" }
        return "(f.root = \(directory.rootID) AND \(SQL.path("f.path", isWithin: directory.relativePath)))"
    }

    /// Returns the tracks that `clauses` select. See `forEachTrack(_:_:)`.
    package func tracks(_ clauses: SQL) throws -> [CatalogueTrack] {
        var result: [CatalogueTrack] = []
        try forEachTrack(clauses) { result.append($0) }
        return result
    }

    /// Calls `body` for each selected track.
    /// - Parameter clauses: The SQL after `FROM`, in which `t` is the track and `f` its directory.
    package func forEachTrack(_ clauses: SQL, _ body: (CatalogueTrack) throws -> Void) throws {
        try database.forEach("SELECT \(TrackRow.columns) \(TrackRow.tables) \(clauses)") { row in
            if let root = rootsByID[row.int()] { try body(TrackRow.read(&row, in: root)) }
        }
    }
}

extension SQL {
    /// Returns the condition that `column` is `directory` or a path under it. The condition is a range, so that SQLite
    /// can use an index: "0" is the byte after "/".
    package static func path(_ column: SQL, isWithin directory: Path) -> SQL {
        guard !directory.isEmpty else { return "1" }
        let first = directory.appending(suffix: "/")
        let end = directory.appending(suffix: "0")
        return
            "(\(column) >= \(directory) AND \(column) < \(end) AND (\(column) = \(directory) OR \(column) >= \(first)))"
    }
}
