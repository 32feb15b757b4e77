import TactusCore
import TactusMedia
import TactusWorkerProtocol

/// The downloaded episodes, and the queue of those to download. The files stay within `sizeLimit`.
@MainActor package final class EpisodeDownloads {
    /// A function that performs a download, and returns its last event.
    package typealias Downloader = @MainActor (FileDownload) async throws -> FileDownload.Event

    package enum State: Equatable, Sendable {
        case queued, downloaded
        case failed(TactusError)
    }

    /// A downloaded episode's file.
    private struct StoredFile: Sendable {
        let key: Episode.Key
        let info: Files.Info
    }

    /// The space that downloads leave free on the disk, in bytes.
    private nonisolated static let reservedSpace: Int64 = 200 << 20
    static let directoryName: Path = "podcasts"
    private static let partialFileName: Path = "partial"

    package let changes = Signal<Void>()
    /// The limit on the size of all downloads, in bytes.
    package var sizeLimit: Int64 = 0

    private let directory: Path
    private let download: Downloader
    private let getResumePositions: () -> ResumePositionStore
    private let getCurrentTrack: () -> Track?
    private let fileQueue = BackgroundQueue(name: "downloads")
    private let task = TaskSlot()
    /// The episodes to download. The first is being downloaded.
    private var pending: [(episode: Episode, scope: NetworkScope)] = []
    private var errors: [Episode.Key: TactusError] = [:]

    package init(
        stateDirectory: Path, getResumePositions: @escaping () -> ResumePositionStore,
        getCurrentTrack: @escaping () -> Track?, download: @escaping Downloader
    ) {
        directory = stateDirectory / Self.directoryName
        self.getResumePositions = getResumePositions
        self.getCurrentTrack = getCurrentTrack
        self.download = download
    }

    /// Whether a download is running or queued.
    package var isBusy: Bool { !pending.isEmpty }

    func listKeys() async throws -> Set<Episode.Key> { Set(try await listFiles().map(\.key)) }

    /// Returns the state of each episode that is downloaded, queued or failed.
    func listStates() async throws -> [Episode.Key: State] {
        let downloadedKeys = try await listKeys()
        var states = errors.mapValues(State.failed)
        for request in pending { states[request.episode.key] = .queued }
        for key in downloadedKeys { states[key] = .downloaded }
        return states
    }

    /// Returns the file of the episode `key`, or nil if it is not downloaded.
    func findFile(of key: Episode.Key) async throws -> Path? {
        try await fileQueue.run { [file = directory / key.fileName] in Files.exists(file) ? file : nil }
    }

    /// Returns whether the download of the episode `key` failed for a reason other than its size.
    func hasRetryableError(for key: Episode.Key) -> Bool { errors[key].map { $0.code != .limitExceeded } ?? false }

    func enqueue(_ episode: Episode, scope: NetworkScope) {
        guard !pending.contains(where: { $0.episode.key == episode.key }) else { return }
        errors[episode.key] = nil
        pending.append((episode, scope))
        changes.emit()
        if pending.count == 1 { startDownloading() }
    }

    /// Deletes the files, and cancels the downloads, of the episodes that `isRemoved` selects.
    func removeAll(where isRemoved: (Episode.Key) -> Bool) async throws {
        let cancelsCurrent = pending.first.map { isRemoved($0.episode.key) } ?? false
        pending.removeAll { isRemoved($0.episode.key) }
        errors = errors.filter { !isRemoved($0.key) }
        if cancelsCurrent { startDownloading() }
        try await delete(listKeys().filter(isRemoved))
    }

    private func startDownloading() {
        task.start { [self] in
            // The worker of a cancelled download leaves its file behind.
            try await deletePartialFile()
            while let (episode, scope) = pending.first {
                do { try await store(episode, scope: scope) } catch {
                    try Task.checkCancellation()
                    errors[episode.key] = TactusError(error)
                    try await deletePartialFile()
                }
                try Task.checkCancellation()
                pending.removeFirst()
                changes.emit()
            }
        }
    }

    /// Downloads `episode`. If its stated length does not fit, other downloads are evicted and it is tried again. With
    /// no stated length, they are evicted only once it is complete, so that a failure loses none.
    private func store(_ episode: Episode, scope: NetworkScope) async throws {
        guard try await findFile(of: episode.key) == nil else { return }
        let partialFile = directory / Self.partialFileName
        while true {
            let (limitRoom, diskRoom) = try await measureRoom()
            let room = min(limitRoom, diskRoom)
            let evictableSize = try await listEvictableFiles().reduce(0) { $0 + $1.info.size }
            var request = FileDownload(url: episode.audioURL, file: partialFile, maxSize: room, knownValidator: nil)
            request.scope = scope
            request.maxUnstatedSize = min(limitRoom + evictableSize, diskRoom)
            request.rejectsMarkup = true
            switch try await download(request) {
            case .tooLarge(let size):
                try await deletePartialFile()
                // The server states `size`, so the subtraction could overflow without this check.
                guard (0...sizeLimit).contains(size) else { throw FileDownload.noRoomError }
                try await evict(byteCount: size - room)
            case .failed(let error): throw error
            case .finished, .unchanged, .progress:
                let size = try await fileQueue.run { try Files.info(partialFile).size }
                if size > limitRoom { try await evict(byteCount: size - limitRoom) }
                return try await fileQueue.run { [directory] in
                    try Files.move(partialFile, to: directory / episode.key.fileName)
                    Files.syncDirectory(directory)
                }
            }
        }
    }

    /// Returns the number of bytes that another download may take within `sizeLimit`, and on the disk. The first is
    /// negative after the limit has been lowered.
    private func measureRoom() async throws -> (limitRoom: Int64, diskRoom: Int64) {
        let usedSize = try await listFiles().reduce(0) { $0 + $1.info.size }
        let freeSpace = try await fileQueue.run { [directory] in
            try Files.createDirectory(directory)
            return Files.freeSpace(at: directory) ?? .max
        }
        return (sizeLimit - usedSize, freeSpace - Self.reservedSpace)
    }

    /// Returns the downloads in the order of eviction: played episodes first, and then the oldest unplayed ones. An
    /// episode that is in progress or in the player is left out.
    private func listEvictableFiles() async throws -> [StoredFile] {
        let files = try await listFiles().sorted { $0.info.modifiedSeconds < $1.info.modifiedSeconds }
        let progress = EpisodeProgress(getResumePositions())
        let currentID = getCurrentTrack()?.id
        let evictable = files.filter { !progress.isInProgress($0.key) && $0.key.id != currentID }
        return evictable.filter { progress.isPlayed($0.key) } + evictable.filter { !progress.isPlayed($0.key) }
    }

    /// Deletes downloads of at least `byteCount` bytes. If the evictable ones do not suffice, none is deleted.
    private func evict(byteCount: Int64) async throws {
        var candidates = try await listEvictableFiles()[...]
        var evictedKeys: [Episode.Key] = []
        var missingCount = max(byteCount, 1)
        while missingCount > 0 {
            guard let file = candidates.popFirst() else { throw FileDownload.noRoomError }
            evictedKeys.append(file.key)
            missingCount -= file.info.size
        }
        try await delete(evictedKeys)
    }

    private func listFiles() async throws -> [StoredFile] {
        try await fileQueue.run { [directory] in
            ((try? Files.list(directory)) ?? []).compactMap { name in
                guard let key = Episode.Key(name.description, separator: "-") else { return nil }
                return (try? Files.info(directory / name)).map { StoredFile(key: key, info: $0) }
            }
        }
    }

    private func delete(_ keys: some Sequence<Episode.Key>) async throws {
        defer { changes.emit() }
        try await fileQueue.run { [files = keys.map { directory / $0.fileName }] in
            for file in files { try Files.remove(file) }
        }
    }

    private func deletePartialFile() async throws {
        try await fileQueue.run { [file = directory / Self.partialFileName] in try? Files.remove(file) }
    }
}
