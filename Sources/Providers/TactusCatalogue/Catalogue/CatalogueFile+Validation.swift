import TactusCore

extension CatalogueFile {
    /// Moves the write-ahead log of the catalogue `file` into it, without migrating it, so that it can be copied.
    ///
    /// - Returns: False if it is corrupt, or has a schema that is newer than this release's.
    package static func checkpointAndValidate(_ file: Path) -> Bool {
        do {
            let database = try Database(file, access: .write)
            let version = try database.queryInteger("PRAGMA user_version") ?? 0
            try? database.execute("PRAGMA wal_checkpoint(PASSIVE)")
            return (0...Schema.migrations.count).contains(version)
        } catch {
            return (error as? DatabaseError)?.isCorruption != true
        }
    }
}
