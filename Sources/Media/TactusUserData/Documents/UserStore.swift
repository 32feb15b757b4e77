import Glibc
import Synchronization
import TactusCore

/// The store of the user's data: JSON documents, playlists, stations and stickers. It is separate from the catalogue,
/// which is discarded when damaged. All methods are blocking and thread-safe.
///
/// A damaged file reads as empty, and is renamed before it is replaced. A change that cannot be written throws, stays
/// in memory and is retried. `files.faults` lists both kinds of failure.
package final class UserStore: Sendable {
    /// A change that `UserStoreMonitor` publishes on the main actor.
    package enum Event: Sendable {
        case listsChanged
        case renamed([Rename])
        case faultsChanged
    }

    /// A decoded document, and the revision of its file.
    private struct CacheEntry {
        let revision: RetryingFileStore.Revision
        let value: any Sendable
        var versionError: TactusError?
    }

    /// The name prefix of the empty marker files in the state directory, each of which records an unsaved revocation.
    package static let revocationMarkerPrefix = "revoked."

    /// The saved playlists and stations.
    package let lists: SavedLists
    package let stickers: StickerStore
    package let files: RetryingFileStore

    private let directory: Path
    private let writeLock = Mutex(())
    /// The last decoded value of each document, so that loading a page of a list does not parse the whole file.
    private let cache = Mutex<[Path: CacheEntry]>([:])

    /// - Parameter onEvent: Called on any thread.
    package init(stateDirectory: Path, onEvent: @escaping @Sendable (Event) -> Void = { _ in }) {
        directory = stateDirectory / "user"
        files = RetryingFileStore { onEvent(.faultsChanged) }
        let journal = RenameJournal(directory: directory, files: files)
        lists = SavedLists(stateDirectory: stateDirectory, files: files, renameJournal: journal, onEvent: onEvent)
        stickers = StickerStore(directory: directory, files: files)
    }

    package func read<Value>(_ document: Document<Value>) throws -> Value { try load(document).value }

    /// Applies `edit` to `document` atomically. Throws if the file has a newer format version.
    package func change<Value>(_ document: Document<Value>, _ edit: (inout Value) throws -> Void) throws {
        try writeLock.withLock { _ in
            let (oldValue, versionError) = try load(document)
            if let versionError { throw versionError }
            var value = oldValue
            try edit(&value)
            try store(value, replacing: oldValue, in: document)
        }
    }

    /// Stores `value` for a caller that keeps the whole document in memory. An unreadable file is renamed first.
    package func write<Value>(_ value: Value, to document: Document<Value>) throws {
        try writeLock.withLock { _ in
            let file = file(of: document)
            var oldValue: Value?
            if let entry = cache.withLock({ $0[file] }) {
                oldValue = entry.value as? Value
            } else if !files.exists(file) {
                oldValue = document.empty
            }
            try store(value, replacing: oldValue, in: document)
        }
    }

    /// Removes the items whose revocation a failed write left in marker files, and stores the result.
    package func applyRevocations<Value>(to document: Document<Value>) throws {
        guard let revocation = document.revocation else { return }
        restrictDirectory()
        let names = files.list(directory.parent).filter { $0.bytes.starts(with: markerPrefix(of: document).utf8) }
        guard !names.isEmpty else { return }
        let markers = Set(names.map { directory.parent / $0 })
        try writeLock.withLock { _ in
            var value = try read(document)
            let revokedIDs = revocation.listIDs(value).filter { markers.contains(marker(forID: $0, in: document)) }
            revocation.removeItems(&value, Set(revokedIDs))
            try files.write(try document.encode(value), to: file(of: document), markers: markers)
        }
    }

    /// Returns the names of the existing documents that start with `prefix`.
    package func names(startingWith prefix: String) -> [Path] {
        files.list(directory).filter { $0.bytes.starts(with: prefix.utf8) && $0.fileExtension == "json" }.map(\.stem)
    }

    package func remove<Value>(_ document: Document<Value>) throws {
        try writeLock.withLock { _ in try files.write(nil, to: file(of: document)) }
    }

    /// Decodes `document` and discards the value, so that `files.faults` names the file if it is damaged.
    package func check<Value>(_ document: Document<Value>) { _ = try? load(document, addsToCache: false) }

    /// Decodes the favourites, history, stickers, playlists and stations, so that `files.faults` lists damaged files.
    package func checkFiles() {
        check(Self.favourites)
        check(Self.history)
        check(Self.albumDays)
        stickers.checkFiles()
        lists.checkFiles()
    }

    private func load<Value>(_ document: Document<Value>, addsToCache: Bool = true) throws -> (
        value: Value, versionError: TactusError?
    ) {
        let file = file(of: document)
        guard let revision = files.revision(of: file) else {
            files.recordReadFault(nil, of: file)
            return (document.empty, nil)
        }
        if let entry = cache.withLock({ $0[file] }), entry.revision == revision, let value = entry.value as? Value {
            return (value, entry.versionError)
        }
        var versionError: TactusError?
        let decoded = try files.read(file, maxByteCount: Self.maxFileSize) { bytes in
            do { return try document.decode(bytes, from: file) } catch {
                versionError = (error as? TactusError).flatMap { $0.code == .unsupported ? $0 : nil }
                throw error
            }
        }
        let value = decoded ?? document.empty
        if addsToCache, document.isCached {
            let entry = CacheEntry(revision: revision, value: value, versionError: versionError)
            cache.withLock { $0[file] = entry }
        }
        return (value, versionError)
    }

    private func store<Value>(_ value: Value, replacing oldValue: Value?, in document: Document<Value>) throws {
        let file = file(of: document)
        guard value != oldValue || files.hasPendingWrite(to: file) else { return }
        let bytes = try document.encode(value)
        if document.revocation != nil {
            try? Files.createDirectory(directory)
            restrictDirectory()
        }
        let revokedIDs = document.revocation.map {
            Set($0.listIDs(oldValue ?? document.empty)).subtracting($0.listIDs(value))
        }
        defer {
            if document.isCached, let revision = files.revision(of: file) {
                let entry = CacheEntry(revision: revision, value: value)
                cache.withLock { $0[file] = entry }
            }
        }
        try files.write(bytes, to: file, markers: Set((revokedIDs ?? []).map { marker(forID: $0, in: document) }))
    }

    /// Removes other users' permissions from `directory`, since a revocable document holds credentials.
    private func restrictDirectory() {
        var status = stat()
        directory.withCString { path in
            if stat(path, &status) == 0, status.st_mode & S_IRWXO != 0 { chmod(path, status.st_mode & 0o7770) }
        }
    }

    package func file<Value>(of document: Document<Value>) -> Path {
        directory / document.name.appending(suffix: ".json")
    }

    private func markerPrefix<Value>(of document: Document<Value>) -> String {
        "\(Self.revocationMarkerPrefix)\(document.name)."
    }

    private func marker<Value>(forID id: String, in document: Document<Value>) -> Path {
        directory.parent / Path(markerPrefix(of: document) + String(id.utf8.stableHash, radix: 16))
    }
}
