import TactusCore
import TactusMedia

/// A read-only view of the catalogue (the SQLite database of scanned music), restricted to `roots`. Every call blocks.
///
/// Queries write `+root` to stop SQLite from choosing an index that starts with that column.
package struct Catalogue: CatalogueReading {
    /// A row of `folders`.
    package struct Directory {
        package let id: Int
        let rootID: Int
        let relativePath: Path
    }

    package let database: Database
    package let roots: [LibraryRoot]
    package let rootsByID: [Int: LibraryRoot]
    private let rootIDs: [Path: Int]
    /// The SQL list of the ids of `roots`, for `root IN …`. The catalogue also holds the roots of absent drives.
    package let rootIDList: SQL
    /// Whether album and facet lists omit audiobooks. The screen lists them separately; the CLI and MPD do not.
    package var excludesBooks = false

    /// The SQL condition that a row of `albums` or `facets` is listed.
    package var isListedCondition: SQL {
        excludesBooks ? "+root IN \(rootIDList) AND NOT is_book" : "+root IN \(rootIDList)"
    }

    /// Runs `body` in a read transaction, so that all its queries see the same snapshot.
    package static func read<Value>(_ database: Database, roots: [LibraryRoot], _ body: (Catalogue) throws -> Value)
        throws -> Value
    {
        try database.execute("BEGIN")
        defer { try? database.execute("ROLLBACK") }
        return try body(Catalogue(database, roots: roots))
    }

    package init(_ database: Database, roots: [LibraryRoot]) throws {
        self.database = database
        self.roots = roots
        let ids = Dictionary(try database.map("SELECT volume, id FROM roots") { ($0.string(), $0.int()) }) { $1 }
        let storedRoots = roots.compactMap { root in ids[root.volume].map { (id: $0, root: root) } }
        rootsByID = Dictionary(storedRoots.map { ($0.id, $0.root) }) { $1 }
        rootIDs = Dictionary(storedRoots.map { ($0.root.path, $0.id) }) { $1 }
        // The unused id 0 keeps the list from being empty, for which SQLite chooses another query plan.
        rootIDList = "(\((rootsByID.keys + [0]).map { "\($0)" }.joined(by: ",")))"
    }

    /// Returns a status in which only the counts, the facets and the offline roots are set.
    package func readStatus() throws -> LibraryStatus {
        var status = LibraryStatus()
        try database.forEach("SELECT count(*), sum(tracks), max(is_book) FROM albums WHERE +root IN \(rootIDList)") {
            status.albums = $0.int()
            status.tracks = $0.int()
            status.hasBooks = $0.bool()
        }
        let offline: SQL = "folders INDEXED BY folders_offline WHERE offline AND root IN \(rootIDList)"
        status.offlineTracks = try countRows("tracks WHERE folder IN (SELECT id FROM \(offline))")
        let offlineRoots = try database.map("SELECT root FROM \(offline) AND parent IS NULL") { rootsByID[$0.int()] }
        status.offlineRoots = roots.filter(Set(offlineRoots).contains)
        status.facets = try Set(Tag.allCases.compactMap(\.mapping.facet)).filter {
            try database.hasRow(
                "SELECT 1 FROM facets WHERE tag = \($0.rawValue) AND \(isListedCondition) AND NOT is_book")
        }
        status.errorCount = try countRows("problems WHERE root IN \(rootIDList)")
        return status
    }

    /// Returns a page of the files and directories that scans could not read, sorted by path.
    package func errors(in range: Range<Int>) throws -> [FileError] {
        try database.map(
            """
            SELECT f.root, f.path, p.name, p.reason FROM problems p JOIN folders f ON f.id = p.folder
            WHERE p.root IN \(rootIDList) ORDER BY f.root, f.path, p.name \(limitClause(range))
            """
        ) { FileError(readAbsolutePath(&$0), Message(columnText: $0.string())) }
    }

    package func playlists() throws -> [PlaylistSummary] {
        try database.map(
            """
            SELECT f.root, f.path, p.name, p.title, p.entries, p.modified FROM playlists p JOIN folders f ON f.id = p.folder
            WHERE p.root IN \(rootIDList) ORDER BY f.root, f.path, p.name
            """
        ) {
            let path = readAbsolutePath(&$0)
            return PlaylistSummary(
                name: $0.string(), path: path, entries: $0.int(), modifiedSeconds: $0.int(), isSaved: false)
        }
    }

    package func totals() throws -> (artists: Int, seconds: Double) {
        let artists: SQL =
            "SELECT DISTINCT sort FROM facets WHERE tag = \(Tag.artist.rawValue) AND \(isListedCondition)"
        let seconds = try database.map("SELECT total(duration) FROM tracks WHERE root IN \(rootIDList)") { $0.real() }
        return (try countRows("(\(artists))"), seconds.first.flatMap { $0 } ?? 0)
    }

    /// Returns the stations in playlist files that meet `condition`.
    package func stations(where condition: SQL = "1") throws -> [Track] {
        try database.map("SELECT url, title FROM stations WHERE \(condition) AND root IN \(rootIDList)") {
            Track(streamURL: $0.path(), title: $0.text())
        }
    }

    package func hasDirectory(_ path: Path) throws -> Bool { try directory(at: path) != nil }

    package func subdirectories(of path: Path) throws -> [Path] {
        try subdirectories(of: path, in: 0..<Int.max).map(\.path)
    }

    /// Returns a page of the subdirectories of `path` that contain music, sorted by name.
    package func subdirectories(of path: Path, in range: Range<Int>) throws -> [(path: Path, isOffline: Bool)] {
        guard let directory = try directory(at: path) else { return [] }
        return try database.map(
            "SELECT path, offline FROM folders WHERE parent = \(directory.id) AND has_music = 1 ORDER BY sort \(limitClause(range))"
        ) { (path / $0.path().name, $0.bool()) }
    }

    package func directory(at path: Path) throws -> Directory? {
        guard let (rootID, relativePath) = rootIDs.enclosing(path) else { return nil }
        return try database.queryInteger("SELECT id FROM folders WHERE root = \(rootID) AND path = \(relativePath)")
            .map { Directory(id: $0, rootID: rootID, relativePath: relativePath) }
    }

    /// Returns the number of rows in `rows`, which is the SQL that follows `FROM`.
    package func countRows(_ rows: SQL) throws -> Int { try database.queryInteger("SELECT count(*) FROM \(rows)") ?? 0 }

    package func limitClause(_ range: Range<Int>) -> SQL { "LIMIT \(range.count) OFFSET \(range.lowerBound)" }

    /// Reads a path from the next three columns: a root id, a directory relative to that root, and a file name.
    package func readAbsolutePath(_ row: inout SQLRow) -> Path {
        (rootsByID[row.int()]?.path ?? "") / row.path() / row.path()
    }
}
