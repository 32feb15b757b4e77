import Synchronization
import TactusCore

/// The store of MPD stickers: name-value pairs, such as ratings, that clients attach to songs. All methods are blocking
/// and thread-safe.
///
/// While `stickers.json` is at most `maxRewriteSize` bytes, each change rewrites it. After that, changes go to
/// `sticker-changes.json`, which is merged into it whenever it exceeds that size.
package final class StickerStore: Sendable {
    /// The decoded contents of `tableFile` and `changesFile`.
    private struct Contents {
        var table = StickerTable()
        /// The songs that have changed since `tableFile` was written. An empty value removes a song's stickers.
        var changes = StickerTable.Entries()
        var versionError: TactusError?
    }

    /// The largest file, in bytes, that is rewritten for a single change.
    private static let maxRewriteSize = 16 << 10
    private static let document = UserStore.Document("stickers", empty: StickerTable.Entries())

    private let tableFile: Path
    private let changesFile: Path
    private let files: RetryingFileStore
    /// The loaded stickers. Nil until a client first requests one.
    private let contents = Mutex<Contents?>(nil)

    init(directory: Path, files: RetryingFileStore) {
        tableFile = directory / "stickers.json"
        changesFile = directory / "sticker-changes.json"
        self.files = files
    }

    /// The stickers of the song at `uri`, by name.
    package func stickers(of uri: String) throws -> [String: String] { try readTable().stickers(of: uri) }

    /// Returns the URI and the value of the sticker `name` for each song that satisfies `isIncluded`.
    package func findValues(named name: String, where isIncluded: (_ uri: String, _ value: String) -> Bool) throws
        -> [(uri: String, value: String)]
    {
        var matches: [(uri: String, value: String)] = []
        try readTable().forEachSong { uri, stickers in
            if let value = stickers[name], isIncluded(uri, value) { matches.append((uri, value)) }
        }
        return matches
    }

    /// Passes the stickers of the song at `uri` to `edit`, and stores the result.
    package func changeStickers(of uri: String, _ edit: (inout [String: String]) throws -> Void) throws {
        try contents.withLock { stored in
            var contents = try stored.take() ?? load()
            defer { stored = contents }
            if let error = contents.versionError { throw error }
            let oldStickers = contents.table.stickers(of: uri)
            var stickers = oldStickers
            try edit(&stickers)
            guard stickers != oldStickers else { return }
            try contents.table.setStickers(stickers, of: uri, maxByteCount: UserStore.maxFileSize)
            if contents.table.byteCount <= Self.maxRewriteSize, contents.changes.isEmpty {
                return try files.write(contents.table.encoded, to: tableFile)
            }
            // The changes are written first, so that they are never older than the table that they are applied to.
            contents.changes[uri] = stickers
            let changeBytes = try Self.document.encode(contents.changes)
            let outcome = Result { try files.write(changeBytes, to: changesFile) }
            if changeBytes.count > Self.maxRewriteSize, outcome.error == nil {
                try files.write(contents.table.encoded, to: tableFile)
                contents.changes = [:]
                try files.write(nil, to: changesFile)
            }
            try outcome.get()
        }
    }

    /// Runs `body` while no sticker can change, so that it sees the two files in a consistent state.
    package func withChangesBlocked<Value: Sendable>(_ body: () throws -> Value) throws -> Value {
        try contents.withLock { _ in try body() }
    }

    /// Parses the files and discards the result, so that `files.faults` lists any that is damaged.
    func checkFiles() { contents.withLock { if $0 == nil { _ = try? load() } } }

    private func readTable() throws -> StickerTable {
        try contents.withLock { stored in
            let contents = try stored ?? load()
            stored = contents
            return contents.table
        }
    }

    private func load() throws -> Contents {
        var versionError: TactusError?
        let table = try files.read(tableFile, maxByteCount: UserStore.maxFileSize) { bytes in
            do { return try StickerTable(bytes, from: tableFile, document: Self.document) } catch {
                versionError = (error as? TactusError).flatMap { $0.code == .unsupported ? $0 : nil }
                throw error
            }
        }
        let changes = try files.read(changesFile, maxByteCount: UserStore.maxFileSize) {
            try Self.document.decode($0, from: changesFile)
        }
        var contents = Contents(table: table ?? StickerTable(), changes: changes ?? [:], versionError: versionError)
        for (uri, stickers) in contents.changes { try contents.table.setStickers(stickers, of: uri) }
        return contents
    }
}
