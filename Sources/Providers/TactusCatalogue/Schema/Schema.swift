import TactusMedia

/// The catalogue's schema and its migrations. The catalogue holds only data that a scan can recreate.
enum Schema {
    struct Migration: Sendable {
        let script: String
        /// The part of the step that SQL cannot express. It runs after `script`, in the same transaction.
        var transform: @Sendable (Database) throws -> Void = { _ in }
    }

    /// The step at index N takes a catalogue from version N to N + 1. The script of a released step never changes.
    static let migrations: [Migration] = [
        Migration(script: initialTables),
        Migration(script: facetAndBookTables, transform: DerivedColumnMigration.refold),
        // A covering index for MPD's `list` of albums and artists.
        Migration(script: "CREATE INDEX tracks_by_names ON tracks (album_title, album_artist, artist, root)"),
        Migration(script: "CREATE TABLE loudness (track INTEGER PRIMARY KEY, lufs REAL, peak REAL)"),
        Migration(script: "ALTER TABLE loudness ADD COLUMN fingerprint INT"),
        Migration(script: tagIndexTables, transform: DerivedColumnMigration.rebuildTagIndex),
        Migration(script: albumOrderIndexes, transform: DerivedColumnMigration.rebuildFacets),
        Migration(script: serverTables),
    ]

    private static let initialTables =
        """
        CREATE TABLE roots (id INTEGER PRIMARY KEY, volume TEXT NOT NULL UNIQUE);

        CREATE TABLE folders (
            id INTEGER PRIMARY KEY, root INT NOT NULL, parent INT, path BLOB NOT NULL, sort TEXT NOT NULL,
            stamp INT NOT NULL DEFAULT 0, is_mount INT NOT NULL DEFAULT 0, offline INT NOT NULL DEFAULT 0,
            has_music INT NOT NULL DEFAULT 1, UNIQUE (root, path));
        CREATE INDEX folders_by_parent ON folders (parent, has_music, sort);
        CREATE INDEX folders_offline ON folders (root) WHERE offline;

        CREATE TABLE tracks (
            id INTEGER PRIMARY KEY AUTOINCREMENT, words TEXT NOT NULL, root INT NOT NULL, folder INT NOT NULL,
            album INT NOT NULL, name BLOB NOT NULL, sort TEXT NOT NULL, position TEXT NOT NULL, stamp INT NOT NULL,
            title TEXT, artist TEXT, album_title TEXT, album_artist TEXT, genre TEXT, composer TEXT, date TEXT,
            number INT, disc INT, duration REAL, span_start REAL, span_end REAL, book_volume TEXT, book_path BLOB,
            rate INT, bits INT, channels INT, has_cover INT NOT NULL, modified INT NOT NULL);
        CREATE INDEX tracks_by_folder ON tracks (folder, sort);
        CREATE INDEX tracks_by_album ON tracks (album, position);

        CREATE VIRTUAL TABLE search USING fts5 (words, content = tracks, content_rowid = id, detail = none, columnsize = 0);

        CREATE TABLE albums (
            id INTEGER PRIMARY KEY AUTOINCREMENT, root INT NOT NULL, key BLOB NOT NULL, title TEXT NOT NULL, artist TEXT,
            sort TEXT NOT NULL, words TEXT, date TEXT, tracks INT, cover_track INT, UNIQUE (root, key));
        CREATE INDEX albums_by_sort ON albums (sort, id, root, tracks);

        CREATE TABLE credits (
            sort TEXT, root INT, album INT, name TEXT NOT NULL, PRIMARY KEY (sort, root, album)) WITHOUT ROWID;
        CREATE INDEX credits_by_album ON credits (album);

        CREATE TABLE playlists (
            root INT NOT NULL, folder INT NOT NULL, name BLOB NOT NULL, title TEXT NOT NULL, entries INT NOT NULL,
            modified INT NOT NULL);
        CREATE INDEX playlists_by_folder ON playlists (folder);

        CREATE TABLE stations (root INT NOT NULL, folder INT NOT NULL, url BLOB NOT NULL, title TEXT);
        CREATE INDEX stations_by_folder ON stations (folder);

        CREATE TABLE problems (root INT NOT NULL, folder INT NOT NULL, name BLOB NOT NULL, reason TEXT NOT NULL);
        CREATE INDEX problems_by_folder ON problems (folder);
        """

    private static let facetAndBookTables = """
        DROP TABLE credits;
        CREATE TABLE facets (
            tag TEXT, sort TEXT, root INT, album INT, name TEXT NOT NULL, is_book INT NOT NULL,
            PRIMARY KEY (tag, sort, root, album)) WITHOUT ROWID;
        CREATE INDEX facets_by_album ON facets (album);
        CREATE TABLE shelving (tag TEXT, name TEXT, sort TEXT NOT NULL, PRIMARY KEY (tag, name)) WITHOUT ROWID;

        ALTER TABLE albums ADD COLUMN is_book INT NOT NULL DEFAULT 0;
        ALTER TABLE albums ADD COLUMN added INT;
        UPDATE albums SET (is_book, added) = (
            SELECT count(*) = count(book_volume), max(modified) FROM tracks WHERE album = albums.id);
        DROP INDEX albums_by_sort;
        CREATE INDEX albums_by_sort ON albums (sort, id, root, tracks, is_book);
        CREATE INDEX albums_by_title ON albums (title, artist);

        CREATE TABLE books (
            album INT, volume TEXT, path BLOB, title TEXT NOT NULL, sort TEXT NOT NULL, author TEXT, seconds REAL NOT NULL,
            first_track INT NOT NULL, PRIMARY KEY (album, volume, path)) WITHOUT ROWID;
        """

    /// See `TagIndex` and `FacetTable`. Clearing `stamp` makes the next scan store each error again, as a `Message`.
    private static let tagIndexTables = """
        CREATE TABLE tag_values (
            tag TEXT, sort TEXT, value TEXT, folded TEXT NOT NULL, id INT NOT NULL,
            PRIMARY KEY (tag, sort, value)) WITHOUT ROWID;
        CREATE TABLE track_tags (
            value INT, first_track INT, last_track INT NOT NULL, PRIMARY KEY (value, first_track)) WITHOUT ROWID;
        CREATE TABLE vocabulary (word TEXT PRIMARY KEY) WITHOUT ROWID;
        CREATE TABLE facet_names (tag TEXT, words TEXT, key TEXT NOT NULL, PRIMARY KEY (tag, words)) WITHOUT ROWID;
        UPDATE folders SET stamp = 0 WHERE id IN (SELECT folder FROM problems);
        """

    /// A covering index for each `AlbumSortOrder` other than `title`. `FacetTable` maintains `artist_key`.
    private static let albumOrderIndexes = """
        ALTER TABLE albums ADD COLUMN artist_key TEXT NOT NULL DEFAULT '';
        CREATE INDEX albums_by_artist ON albums (artist_key, date, sort, id, root, is_book);
        CREATE INDEX albums_by_date ON albums (date DESC, sort, id, root, is_book);
        CREATE INDEX albums_by_added ON albums (added, id, root, is_book);
        """

    /// The `ServerTrackIDs` of the tracks of music servers, and the entries of their playlists.
    private static let serverTables = """
        CREATE TABLE server_tracks (track INTEGER PRIMARY KEY, resource TEXT NOT NULL, cover TEXT, album TEXT);
        CREATE INDEX server_tracks_by_resource ON server_tracks (resource);
        CREATE TABLE server_playlist_entries (
            folder INT, name BLOB, position INT, resource TEXT NOT NULL,
            PRIMARY KEY (folder, name, position)) WITHOUT ROWID;
        """

    /// Applies the steps that `database` lacks. Each is one transaction, so a power cut leaves a valid version.
    static func migrate(_ database: Database, through migrations: [Migration] = migrations) throws {
        let version = try database.queryInteger("PRAGMA user_version") ?? 0
        guard (0...migrations.count).contains(version) else {
            throw DatabaseError.corruption(
                "its schema version is \(version), and this version of Tactus reads up to \(migrations.count)")
        }
        for (index, step) in migrations.enumerated().dropFirst(version) {
            try database.transaction {
                try database.execute("\(step.script); PRAGMA user_version = \(index + 1)")
                try addTagColumns(to: database)
                try step.transform(database)
            }
        }
        if try !missingTags(in: database).isEmpty { try database.transaction { try addTagColumns(to: database) } }
    }

    /// Adds a column for each new `Tag`, so a new tag needs no migration. Clearing the `stamp` columns (the
    /// fingerprints) makes the next scan read every file again.
    private static func addTagColumns(to database: Database) throws {
        let tags = try missingTags(in: database)
        guard !tags.isEmpty else { return }
        for tag in tags { try database.run("ALTER TABLE tracks ADD COLUMN \(tag.column) TEXT") }
        try database.execute("UPDATE tracks SET stamp = 0; UPDATE folders SET stamp = 0")
    }

    private static func missingTags(in database: Database) throws -> [Tag] {
        let columns = try database.map("SELECT name FROM pragma_table_info('tracks')") { $0.string() }
        return Tag.allCases.filter { !columns.contains($0.columnName) }
    }

    /// Drops and recreates every table.
    static func reset(_ database: Database) throws {
        try database.transaction {
            // Dropping the FTS5 table `search` drops its shadow tables.
            let tables = try database.map(
                "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT GLOB 'sqlite_*' AND name NOT GLOB 'search_*'"
            ) { $0.string().replacing("\"", with: "\"\"") }
            try database.execute(
                (tables.map { "DROP TABLE \"\($0)\"" } + migrations.map(\.script)).joined(separator: ";"))
            try addTagColumns(to: database)
        }
    }
}
