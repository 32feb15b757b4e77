import Synchronization
import TactusCore
import TactusMedia
import TactusPlaylists
import TactusText

/// The store of the user's playlists and stations, which are plain M3U8 files, independent of the catalogue. All
/// methods are blocking and thread-safe.
package final class SavedLists: Sendable {
    /// The error for a playlist name that an operation cannot use.
    package enum NameError: UserFacingError, Equatable {
        case invalidName
        case missing(String)
        case exists(String)

        package var code: ErrorCode {
            switch self {
            case .invalidName: .invalidData
            case .missing: .notFound
            case .exists: .alreadyExists
            }
        }

        package var message: Message {
            switch self {
            case .invalidName:
                translatable("a name must be 1 to 200 bytes long, with no slash, line break or leading dot")
            case .missing(let name): translatable("there is no saved playlist named \"\(name)\"")
            case .exists(let name): translatable("there is already a playlist named \"\(name)\"")
            }
        }

        package var terminalAdvice: String? { if case .missing = self { "See 'tactus playlist list'" } else { nil } }
    }

    /// Whether an operation requires the playlist to exist, requires it not to exist, or accepts both.
    package enum Expectation { case existing, new, either }

    /// The parsed contents of `stationsFile`.
    private struct Stations {
        var tracks: [Track] = []
        var indexByURL: [Path: Int] = [:]
    }

    /// The limit on the memory that unsaved changes may take, in bytes.
    private static let maxPendingByteCount = 32 << 20
    private static let maxRecentRenameCount = 100

    package let renameJournal: RenameJournal
    private let directory: Path
    private let stationsFile: Path
    private let files: RetryingFileStore
    private let onEvent: @Sendable (UserStore.Event) -> Void
    private let writeLock = Mutex(())
    /// The cached length of each playlist, so that listing the playlists does not parse every file.
    private let entryCounts = Mutex<[Path: (revision: RetryingFileStore.Revision, entries: Int)]>([:])
    private let cachedStations = Mutex<(revision: RetryingFileStore.Revision, stations: Stations)?>(nil)
    /// The playlist renames of this process, oldest first.
    private let recentRenames = Mutex<[Rename]>([])

    init(
        stateDirectory: Path, files: RetryingFileStore, renameJournal: RenameJournal,
        onEvent: @escaping @Sendable (UserStore.Event) -> Void
    ) {
        directory = stateDirectory / "playlists"
        stationsFile = stateDirectory / "stations.m3u8"
        self.files = files
        self.renameJournal = renameJournal
        self.onEvent = onEvent
    }

    // MARK: Playlists

    package var playlists: [PlaylistSummary] {
        playlistFiles.compactMap { file in
            guard let revision = files.revision(of: file) else { return nil }
            let known = entryCounts.withLock { $0[file] }.flatMap { $0.revision == revision ? $0.entries : nil }
            let entries = known ?? (try? readPlaylist(at: file).entries.count) ?? 0
            entryCounts.withLock { $0[file] = (revision, entries) }
            return PlaylistSummary(
                name: file.stem.description, path: file, entries: entries,
                modifiedSeconds: Int(revision.modifiedSeconds), isSaved: true)
        }
    }

    package func path(ofPlaylist name: String) -> Path { directory / "\(name).m3u8" }

    /// Parses the saved list at `file`, with any unsaved change, and records whether it is damaged.
    package func readPlaylist(at file: Path) throws -> Playlist {
        let result = Result { try Playlist(try readText(of: file)) }
        guard files.exists(file) else { return try result.get() }
        let reason = result.error.map { TactusError($0).message } ?? (try? result.get())?.parseError
        // The user can delete an unreadable playlist but not `stationsFile`, so only that file is renamed and replaced.
        files.recordReadFault(
            reason.map { StorageFault(.unreadable, file: file, message: "\(file): \($0)") }, of: file,
            renamesBeforeWrite: result.error != nil && file == stationsFile)
        return try result.get()
    }

    /// Calls `body` with `paths`, replacing each playlist that has an unsaved change with a temporary copy that a
    /// worker can read. `directories` lists the directories of the saved playlists and of those copies.
    package func withReadablePaths<Value>(_ paths: [Path], _ body: ([Path], _ directories: [Path]) -> Value) -> Value {
        guard paths.contains(where: { files.pendingBytes(of: $0) != nil }),
            let copies = try? Files.createTemporaryDirectory(CurrentProcess.temporaryDirectory / "tactus-")
        else { return body(paths, [directory.normalized]) }
        defer { try? Files.removeTree(copies) }
        let readablePaths = paths.map { path in
            guard let bytes = files.pendingBytes(of: path) else { return path }
            return (try? Files.write(bytes, to: copies / path.name)).map { copies / path.name } ?? path
        }
        return body(readablePaths, [directory.normalized, copies.normalized])
    }

    package func edit(
        _ name: String, expecting expectation: Expectation, _ change: (inout PlaylistText) throws -> Void
    ) throws {
        try withWriteLock { try rewrite(try file(for: name, expecting: expectation), change) }
    }

    package func delete(_ name: String) throws {
        try withWriteLock { try files.write(nil, to: try file(for: name, expecting: .existing)) }
    }

    package func rename(_ name: String, to newName: String) throws {
        try withWriteLock {
            let oldFile = try file(for: name, expecting: .existing)
            let newFile = try file(for: newName, expecting: .new)
            let rename = Rename.playlist(from: oldFile.stem.description, to: newName)
            renameJournal.append([rename])
            do { try files.move(oldFile, to: newFile) } catch {
                renameJournal.remove([rename])
                throw error
            }
            recentRenames.withLock { $0 = $0.suffix(Self.maxRecentRenameCount - 1) + [rename] }
            redirectEntries(from: oldFile, to: newFile)
            onEvent(.renamed([rename]))
        }
    }

    /// Returns `reference` under its playlist's current name. A snoozed alarm, for example, holds a copy from before a
    /// rename.
    package func applyingRecentRenames(_ reference: SavedMediaReference) -> SavedMediaReference {
        guard case .playlist(let name, nil)? = reference.localReference, !files.exists(path(ofPlaylist: name)) else {
            return reference
        }
        return recentRenames.withLock { $0 }.reduce(reference) { $0.applying($1, in: self) }
    }

    /// Returns the journal's renames that took effect, and removes the others from the journal.
    package func readInterruptedRenames() -> [Rename] {
        let entries = renameJournal.entries
        let abandoned = entries.filter {
            switch $0 {
            case .playlist(let oldName, _): files.exists(path(ofPlaylist: oldName))
            case .station(let address, let oldName, _): station(at: address)?.displayTitle ?? oldName == oldName
            }
        }
        guard !abandoned.isEmpty else { return entries }
        renameJournal.remove(abandoned)
        return renameJournal.entries
    }

    /// Returns the file of the playlist `name`. Throws `NameError` if `name` is invalid or `expectation` is not met.
    package func file(for name: String, expecting expectation: Expectation) throws -> Path {
        guard (1...200).contains(name.utf8.count), name.printable == name, name.utf8.first != UInt8(ascii: "."),
            !name.utf8.contains(UInt8(ascii: "/"))
        else { throw NameError.invalidName }
        var file = path(ofPlaylist: name)
        // The playlist may have been saved under the same name in another Unicode form.
        if !file.name.isASCII, !files.exists(file) { file = playlistFiles.first { $0.isEquivalent(to: file) } ?? file }
        if expectation == .existing, !files.exists(file) { throw NameError.missing(name) }
        if expectation == .new, files.exists(file) { throw NameError.exists(name) }
        return file
    }

    // MARK: Stations

    package var stations: [Track] { readStations().tracks }

    package func station(at address: Path) -> Track? {
        let stations = readStations()
        return stations.indexByURL[address].map { stations.tracks[$0] }
    }

    /// Saves `stations`. A station whose URL is already saved is renamed.
    ///
    /// - Parameter libraryStations: The stations in the library's playlist files. Saving one under another name is also
    ///   a rename.
    package func add(stations: TrackList, libraryStations: [Track] = []) throws {
        let newNames = Dictionary(stations.map { ($0.path, $0.displayTitle) }) { first, _ in first }
        try withWriteLock {
            let oldNames = Dictionary((self.stations + libraryStations).map { ($0.path, $0.displayTitle) }) {
                first, _ in first
            }
            let renames = newNames.compactMap { address, newName -> Rename? in
                guard let oldName = oldNames[address], oldName != newName else { return nil }
                return .station(address: address, from: oldName, to: newName)
            }
            let oldRevision = files.revision(of: stationsFile)
            renameJournal.append(renames)
            defer {
                if files.revision(of: stationsFile) == oldRevision {
                    renameJournal.remove(renames)
                } else if !renames.isEmpty {
                    onEvent(.renamed(renames))
                }
            }
            try rewrite(stationsFile) { list in
                try list.removeAll { $0.path.flatMap { newNames[$0] } != nil }
                try list.append(stations)
            }
        }
    }

    package func remove(station url: Path) throws {
        try withWriteLock { try rewrite(stationsFile) { try $0.removeAll { $0.path == url } } }
    }

    /// Parses every list, so that `files.faults` names the damaged ones.
    func checkFiles() {
        _ = readStations()
        _ = playlists
    }

    private func readStations() -> Stations {
        guard let revision = files.revision(of: stationsFile) else {
            files.recordReadFault(nil, of: stationsFile)
            return Stations()
        }
        if let known = cachedStations.withLock({ $0 }), known.revision == revision { return known.stations }
        guard let list = try? readPlaylist(at: stationsFile) else { return Stations() }
        let tracks = list.entries.compactMap(\.track).filter { $0.provider == .radio }
        let stations = Stations(
            tracks: tracks, indexByURL: Dictionary(zip(tracks.map(\.path), 0...)) { first, _ in first })
        cachedStations.withLock { $0 = (revision, stations) }
        return stations
    }

    // MARK: Files

    private var playlistFiles: [Path] {
        files.list(directory).filter { $0.fileExtension == "m3u8" }.map { directory / $0 }
    }

    private func readText(of file: Path) throws -> TextFile {
        if let bytes = files.pendingBytes(of: file) { return TextFile(bytes) }
        return try TextFile(file, limit: LibraryLimits.playlistBytes)
    }

    /// Updates the saved playlists that include the playlist at `oldFile`.
    private func redirectEntries(from oldFile: Path, to newFile: Path) {
        for file in playlistFiles {
            guard let text = try? readText(of: file), text.bytes.firstRange(of: ".m3u8".utf8) != nil,
                let entries = try? Playlist(text).entries
            else { continue }
            let indexes = entries.indices.filter { index in
                entries[index].path.map { ($0.isAbsolute ? $0 : directory / $0).normalized } == oldFile.normalized
            }
            guard !indexes.isEmpty else { continue }
            try? rewrite(file) { list in
                for index in indexes { try list.replace(index, with: [Track(path: newFile)]) }
            }
        }
    }

    /// Runs `change` exclusively, then notifies observers. A change that throws may still have taken effect in memory.
    private func withWriteLock(_ change: () throws -> Void) throws {
        defer { onEvent(.listsChanged) }
        try writeLock.withLock { _ in try change() }
    }

    private func rewrite(_ file: Path, _ change: (inout PlaylistText) throws -> Void) throws {
        var text = PlaylistText()
        do {
            if files.exists(file) { text = try PlaylistText(try readText(of: file)) }
        } catch {
            // Reading the stations again marks their file to be renamed before it is replaced.
            guard file == stationsFile, (try? readPlaylist(at: file)) == nil else {
                throw TactusError("cannot read \(file), so it is left as it is: \(error)", code: .invalidData)
            }
        }
        try change(&text)
        try files.write(text.bytes, to: file, maxPendingByteCount: Self.maxPendingByteCount)
    }
}
