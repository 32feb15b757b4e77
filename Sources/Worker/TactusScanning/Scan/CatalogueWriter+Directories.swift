import TactusCatalogue
import TactusCore
import TactusMedia
import TactusText

/// The stored state of a scanned directory, which is a row of the catalogue's `folders` table.
struct DirectoryRecord: Equatable {
    let id: Int
    /// The path relative to the root.
    let path: Path
    /// The fingerprint of the directory's listing, or zero until all its files have been read.
    var fingerprint = 0
    var isMountPoint = false
    var isOffline = false
    var hasMusic = true
}

extension CatalogueWriter {
    /// Returns the subdirectories of `parent`. If `parent` is nil, returns the root's own directory.
    func directories(in parent: DirectoryRecord?) throws -> [DirectoryRecord] {
        let condition: SQL = parent.map { "parent = \($0.id)" } ?? "root = \(rootID) AND path = \(Path(""))"
        return try database.map("SELECT id, path, stamp, is_mount, offline, has_music FROM folders WHERE \(condition)")
        {
            DirectoryRecord(
                id: $0.int(), path: $0.path(), fingerprint: $0.int(), isMountPoint: $0.bool(), isOffline: $0.bool(),
                hasMusic: $0.bool())
        }
    }

    func addDirectory(_ path: Path, to parent: DirectoryRecord?) throws -> DirectoryRecord {
        let sort = SortKey.natural(path.name.description)
        let id = try insert(
            "INSERT INTO folders (root, parent, path, sort) VALUES (\(rootID), \(parent?.id), \(path), \(sort))")
        return DirectoryRecord(id: id, path: path)
    }

    func save(_ directory: DirectoryRecord) throws {
        try write(
            """
            UPDATE folders SET stamp = \(directory.fingerprint), is_mount = \(directory.isMountPoint), offline = \(directory.isOffline),
                has_music = \(directory.hasMusic) WHERE id = \(directory.id)
            """)
    }

    func remove(_ directory: DirectoryRecord) throws { try removeDirectories(where: subtreeCondition(directory)) }

    func markOffline(_ directory: DirectoryRecord) throws {
        if !directory.isOffline { try write("UPDATE folders SET offline = 1 WHERE \(subtreeCondition(directory))") }
    }

    func containsTracks(_ directory: DirectoryRecord) throws -> Bool {
        try database.hasRow(
            "SELECT 1 FROM tracks WHERE folder IN (SELECT id FROM folders WHERE \(subtreeCondition(directory)))")
    }

    func removePlaylists(in directory: DirectoryRecord) throws {
        for table: SQL in ["playlists", "server_playlist_entries", "stations"]
        where try database.hasRow("SELECT 1 FROM \(table) WHERE folder = \(directory.id)") {
            try write("DELETE FROM \(table) WHERE folder = \(directory.id)")
        }
    }

    /// Replaces the errors of `directory`. Each path is a file name, or empty for an error of the directory itself.
    func setErrors(_ errors: [FileError], in directory: DirectoryRecord) throws {
        let stored = try database.map("SELECT name, reason FROM problems WHERE folder = \(directory.id)") {
            FileError($0.path(), Message(columnText: $0.string()))
        }
        guard Set(stored) != Set(errors) else { return }
        try write("DELETE FROM problems WHERE folder = \(directory.id)")
        for error in errors {
            try write(
                "INSERT INTO problems VALUES (\(rootID), \(directory.id), \(error.path), \(error.reason.columnText))")
        }
    }

    private func subtreeCondition(_ directory: DirectoryRecord) -> SQL {
        "root = \(rootID) AND \(SQL.path("path", isWithin: directory.path))"
    }
}
