import Synchronization
import TactusCore
import TactusMedia
import TactusUserData

/// The owner of the catalogue file in the kiosk process. It creates and migrates the file, replaces a corrupt one, and
/// falls back to a temporary directory if the state directory is not writable.
///
/// All other writes come from workers. The write-ahead log keeps them from blocking readers.
package final class CatalogueFile: Sendable {
    /// An open catalogue. `sharedConnection` restricts it to one thread at a time.
    private struct Connection: @unchecked Sendable {
        let database: Database
        let file: Path
    }

    private let stateDirectory: Path
    private let files: RetryingFileStore
    private let sharedConnection = Mutex<Connection?>(nil)
    private let openPath = Mutex<Path?>(nil)
    private let fallbackDirectory = Mutex<Path?>(nil)

    /// - Parameter files: The store that records the fault when the catalogue is corrupt.
    package init(stateDirectory: Path, files: RetryingFileStore) {
        self.stateDirectory = stateDirectory
        self.files = files
    }

    deinit { removeFallbackDirectory() }

    package func removeFallbackDirectory() {
        if let directory = fallbackDirectory.withLock({ $0 }) { try? Files.removeTree(directory) }
    }

    /// Returns the path of the file, after opening it if necessary.
    func path() throws -> Path { try pathIfOpen ?? sharedConnection.withLock { try open(&$0).file } }

    /// The path of the file, or nil if it is not open yet. Reading it never waits for a query or a migration.
    package var pathIfOpen: Path? { openPath.withLock { $0 } }

    /// Runs `body` on the shared connection, in a read transaction.
    package func read<Value: Sendable>(roots: [LibraryRoot], _ body: @Sendable (Catalogue) throws -> Value) throws
        -> Value
    {
        try sharedConnection.withLock { try Catalogue.read(try open(&$0).database, roots: roots, body) }
    }

    /// Opens a read-only connection, which stays usable after `deleteFile`.
    package func connect() throws -> Database {
        let reader = try sharedConnection.withLock { current in
            let file = try open(&current).file
            let database = try Database(file, access: .read)
            try database.execute("PRAGMA cache_size = -512; SELECT count(*) FROM roots")
            return Connection(database: database, file: file)
        }
        return reader.database
    }

    /// Empties the catalogue in one transaction, so readers never see a partial schema. Deletes the file on failure.
    package func reset() {
        do { try sharedConnection.withLock { try Schema.reset(try open(&$0).database) } } catch { deleteFile() }
    }

    /// Closes and deletes the file. The next access creates a new one.
    package func deleteFile() {
        sharedConnection.withLock {
            let file = $0?.file
            $0 = nil
            openPath.withLock { $0 = nil }
            if let file { Self.remove(file) }
        }
    }

    /// Starts a new catalogue in a temporary directory, for a state directory that is full or read-only. That catalogue
    /// lasts until the kiosk exits.
    package func moveToFallbackDirectory() throws {
        try createFallbackDirectory()
        // This frees space in the state directory for the queue and the resume positions.
        deleteFile()
    }

    private func createFallbackDirectory() throws {
        guard fallbackDirectory.withLock({ $0 == nil }) else {
            throw TactusError(translatable("there is no room for the catalogue; free some space"))
        }
        let directory = try Files.createTemporaryDirectory(
            (CurrentProcess.environment("TMPDIR") ?? "/tmp") / "tactus-catalogue-")
        fallbackDirectory.withLock { $0 = directory }
        Log.warning("cannot write the catalogue in \(stateDirectory), so it is in \(directory) for now")
    }

    private func open(_ current: inout Connection?) throws -> Connection {
        if let current { return current }
        do {
            current = try open(in: fallbackDirectory.withLock { $0 } ?? stateDirectory)
            openPath.withLock { [file = current?.file] in $0 = file }
        } catch {
            Log.warning("cannot open the catalogue: \(error)")
            try createFallbackDirectory()
        }
        return try open(&current)
    }

    /// Records a storage fault, which `tactus status`, `tactus doctor` and the Health page show until the next start.
    package func reportCorruption() {
        let file = LibraryOptions.catalogue(in: stateDirectory)
        files.recordReadFault(
            StorageFault(.rebuilt, file: file, message: "\(file) was unreadable, and is rebuilt by a scan"), of: file)
    }

    private func open(in directory: Path) throws -> Connection {
        let file = LibraryOptions.catalogue(in: directory)
        try Files.createDirectory(directory)
        do {
            return try Self.open(file: file)
        } catch let error as DatabaseError where error.isCorruption {
            Log.warning("rebuilding the catalogue: \(error)")
            reportCorruption()
            Self.remove(file)
            return try Self.open(file: file)
        }
    }

    private static func open(file: Path) throws -> Connection {
        let database = try Database(file, access: .create)
        guard database.isWritable else { throw TactusError("\(file) is read-only", code: .catalogueUnwritable) }
        // A small page cache bounds the kiosk's memory. The kernel caches the file anyway.
        try database.execute("PRAGMA synchronous = NORMAL; PRAGMA journal_mode = WAL; PRAGMA cache_size = -512")
        try Schema.migrate(database)
        return Connection(database: database, file: file)
    }

    private static func remove(_ file: Path) {
        for suffix in ["", "-wal", "-shm"] { try? Files.remove(file.appending(suffix: suffix)) }
    }
}
