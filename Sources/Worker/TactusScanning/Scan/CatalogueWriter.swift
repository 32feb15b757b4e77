import TactusCatalogue
import TactusCore
import TactusMedia

/// The writer of one root's rows in the catalogue. A transaction begins with the first write, so a scan that finds no
/// change writes nothing.
final class CatalogueWriter {
    let database: Database
    let root: LibraryRoot
    private(set) var rootID = 0
    private(set) var commitCount = 0
    /// The time at which new albums count as added, since a copy may keep a file's modification time. Nil during a
    /// root's first scan, which uses modification times.
    private(set) var addedTime: Int?
    var facets: FacetTable

    /// The album of the last track that was added, which the next track nearly always shares.
    private var lastAlbum: (directory: Int, tag: String?, id: Int)?
    private var changedAlbums: Set<Int> = []
    /// The id of the last track in the full-text and tag indexes. `commit` indexes later tracks in bulk, which is
    /// faster.
    private var lastIndexedTrackID = 0
    private var tagIndex: TagIndex

    /// The maximum number of disconnected or removed roots whose tracks the catalogue keeps.
    private static let maxAbsentRootCount = 16

    /// Opens the catalogue `file`, and adds `root` to it if necessary.
    /// - Parameter others: All current roots, which are never removed.
    init(_ file: Path, root: LibraryRoot, others: [LibraryRoot]) throws {
        database = try Database(file, access: .write)
        self.root = root
        facets = FacetTable(database)
        tagIndex = TagIndex(database)
        try database.execute(
            "PRAGMA synchronous = NORMAL; PRAGMA cache_size = -8192; PRAGMA journal_size_limit = 4194304")
        if let id = try database.queryInteger("SELECT id FROM roots WHERE volume = \(root.volume)") {
            rootID = id
            addedTime = Int(rounding: WallClock.now)
        } else {
            try removeOldRoots(keeping: others)
            rootID = try insert("INSERT INTO roots (volume) VALUES (\(root.volume))")
        }
    }

    /// Runs `sql`, after beginning a transaction if none is open.
    func write(_ sql: SQL) throws {
        if !database.isInTransaction {
            try database.execute("BEGIN IMMEDIATE")
            lastIndexedTrackID = try database.queryInteger("SELECT max(id) FROM tracks") ?? 0
        }
        try database.run(sql)
    }

    /// Runs the `INSERT` statement `sql`, and returns the id of the new row.
    func insert(_ sql: SQL) throws -> Int {
        try write(sql)
        return database.lastInsertedID
    }

    func add(_ entry: CatalogueTrack, toDirectory directory: Int) throws {
        let album = try albumID(of: entry.track, inDirectory: directory)
        changedAlbums.insert(album)
        try write(TrackRow.makeInsertStatement(of: entry, root: rootID, directory: directory, album: album))
    }

    func removeTracks(where condition: SQL) throws {
        let albums = try database.map("SELECT DISTINCT album FROM tracks WHERE \(condition)") { $0.int() }
        guard !albums.isEmpty else { return }
        changedAlbums.formUnion(albums)
        try write(
            "INSERT INTO search (search, rowid, words) SELECT 'delete', id, words FROM tracks WHERE \(condition)")
        try tagIndex.prepareToRemoveTracks(where: condition)
        try write("DELETE FROM server_tracks WHERE track IN (SELECT id FROM tracks WHERE \(condition))")
        try write("DELETE FROM tracks WHERE \(condition)")
    }

    func removeDirectories(where condition: SQL) throws {
        let inDirectories: SQL = "folder IN (SELECT id FROM folders WHERE \(condition))"
        try removeTracks(where: inDirectories)
        for table: SQL in ["playlists", "server_playlist_entries", "stations", "problems"] {
            try write("DELETE FROM \(table) WHERE \(inDirectories)")
        }
        try write("DELETE FROM folders WHERE \(condition)")
    }

    /// Updates the derived tables and commits, so that readers see tracks, albums and indexes change together.
    func commit() throws {
        guard database.isInTransaction else { return }
        for album in changedAlbums { try updateSummary(album) }
        try regroup(changedAlbums)
        try database.run(
            "INSERT INTO search (rowid, words) SELECT id, words FROM tracks WHERE id > \(lastIndexedTrackID)")
        try tagIndex.update(after: lastIndexedTrackID)
        try database.execute("COMMIT")
        changedAlbums = []
        lastAlbum = nil
        commitCount += 1
    }

    private func albumID(of track: Track, inDirectory directoryID: Int) throws -> Int {
        if let lastAlbum, lastAlbum.directory == directoryID, lastAlbum.tag == track.album { return lastAlbum.id }
        let id = try albumID(of: AlbumIdentity(of: track))
        lastAlbum = (directoryID, track.album, id)
        return id
    }

    private func removeOldRoots(keeping roots: [LibraryRoot]) throws {
        let rows = try database.map("SELECT id, volume FROM roots ORDER BY id DESC") {
            (id: $0.int(), volume: $0.string())
        }
        let presentVolumes = Set(roots.map(\.volume))
        for old in rows.filter({ !presentVolumes.contains($0.volume) }).dropFirst(Self.maxAbsentRootCount) {
            try removeDirectories(where: "root = \(old.id)")
            try write("DELETE FROM roots WHERE id = \(old.id)")
        }
    }
}
