import TactusCore
import TactusMedia
import TactusPlayerAPI

/// The store of the player's state. It writes on a background thread shortly after a change and periodically during
/// playback, and never while idle. A failed write is retried, and an unreadable file is never overwritten.
@MainActor final class StateStore {
    /// The delay that coalesces a burst of changes, such as a volume drag, into one write.
    static let delayAfterChange = Duration.milliseconds(500)
    /// The save interval during playback. With 1 s for the write, a power loss discards at most 30 s of progress.
    static let playbackSaveInterval = Duration.seconds(29)

    /// Returns the state to save, or `nil` if nothing may be written.
    var snapshot: () -> (Checkpoint, PlayQueue)? = { nil }
    let errorChanges = Signal<Void>()
    private(set) var writeCount = 0
    private(set) var isWriting = false

    let directory: Path
    private let clock: any Scheduler
    private let ioQueue = BackgroundQueue(name: "state")
    private var timer: Timer?
    private var saved: Checkpoint?
    /// The positions that `books.json` is known to hold and the checkpoint does not.
    private var archivedBooks = ResumePositionStore()
    private var hasQueueChanged = false
    /// The number of writes in progress that include the queue.
    private var queueWriteCount = 0
    private var saveError: TactusError? { didSet { if saveError != oldValue { errorChanges.emit() } } }
    /// The unreadable files that could not be renamed. Each write first retries the rename.
    private var unmovableFiles: [Path] = []
    private var readErrors: [PlayerStorageError] = []

    init(directory: Path, clock: any Scheduler) {
        self.directory = directory
        self.clock = clock
    }

    /// The last write error, followed by the read errors.
    var errors: [PlayerStorageError] { (saveError.map { [.notSaving($0)] } ?? []) + readErrors }

    /// Reads `player.json`. It blocks, because the volume must be known before anything plays.
    func readCheckpoint() -> Checkpoint? {
        saved = unwrap(Self.read(directory / Checkpoint.fileName) { try Checkpoint.read(from: directory) })
        return saved
    }

    /// Reads `books.json` and merges `latest` into it. It blocks, because an audiobook may play first.
    func readBookmarks(latest: ResumePositionStore) -> ResumePositionStore {
        guard let archived = unwrap(Self.read(directory / BookFile.fileName) { try BookFile.read(from: directory) })
        else {
            return latest
        }
        var all = latest
        all.merge(older: archived)
        saved?.bookmarks = all
        if latest.count <= BookFile.booksInCheckpoint { archivedBooks = all.split(latest: latest.count).earlier }
        return all
    }

    /// Whether the saved queue is so long that reading it would delay the first frame.
    var hasLongQueue: Bool { (try? Files.info(directory / QueueFile.fileName))?.size ?? 0 >= 64 << 10 }

    /// Reads the saved queue. It blocks.
    func readQueue() -> PlayQueue? { unwrap(Self.readQueue(in: directory)) }

    func readQueueInBackground() async -> PlayQueue? {
        unwrap(await ioQueue.runToCompletion { [directory] in Self.readQueue(in: directory) })
    }

    /// Saves after `delayAfterChange`. The queue file is rewritten only if `includingQueue` is true.
    func scheduleSave(includingQueue: Bool = false) {
        hasQueueChanged = hasQueueChanged || includingQueue
        schedule(after: Self.delayAfterChange)
    }

    /// Writes all unsaved state, and blocks until that is done.
    func flush() {
        // The outcome of a write in progress is unknown, so everything in it is written again.
        if isWriting { markUnsaved(includingQueue: queueWriteCount > 0) }
        save()
        timer?.cancel()
        ioQueue.drain(timeout: .seconds(10))
    }

    private func schedule(after delay: Duration) {
        if let timer, timer.isPending, timer.deadline <= clock.now + delay { return }
        timer?.cancel()
        timer = clock.schedule(after: delay) { [weak self] in
            guard let self else { return }
            // Only one write runs at a time, so slow storage cannot accumulate queue copies in memory.
            if isWriting { schedule(after: Self.delayAfterChange) } else { save() }
        }
    }

    private func save() {
        guard let (checkpoint, queue) = snapshot() else { return }
        if checkpoint.state == .playing { schedule(after: Self.playbackSaveInterval) }
        guard hasQueueChanged || checkpoint != saved else { return }
        let changedQueue = hasQueueChanged ? queue : nil
        let earlierBooks = checkpoint.bookmarks.split(latest: BookFile.booksInCheckpoint).earlier
        let books = earlierBooks == archivedBooks ? nil : BookFile(bookmarks: checkpoint.bookmarks)
        saved = checkpoint
        archivedBooks = earlierBooks
        hasQueueChanged = false
        isWriting = true
        writeCount += 1
        if changedQueue != nil { queueWriteCount += 1 }
        let finish: @MainActor (TactusError?) -> Void = { [weak self, hadQueue = changedQueue != nil] in
            self?.finishWriting(error: $0, hadQueue: hadQueue)
        }
        // The job is enqueued synchronously, so that `flush` can wait for it.
        ioQueue.enqueue { [directory, unmovableFiles] in
            let result = Result {
                for file in unmovableFiles where Files.exists(file) {
                    try Files.move(file, to: Files.unusedPath(for: file))
                }
                try Self.write(checkpoint, changedQueue, books, to: directory)
            }
            Task { @MainActor [error = result.error.map { TactusError($0) }] in finish(error)
            }
        }
    }

    /// Writes the queue before the checkpoint, which refers to one of its entries. The checkpoint is written even if
    /// writing the queue fails.
    private nonisolated static func write(
        _ checkpoint: Checkpoint, _ queue: PlayQueue?, _ books: BookFile?, to directory: Path
    ) throws {
        try Files.createDirectory(directory)
        let queueResult = Result { if let queue { try QueueFile.write(queue, to: directory) } }
        // `books.json` is written first, since the new checkpoint may omit positions that have moved there.
        try books?.write(to: directory)
        try checkpoint.write(to: directory)
        try queueResult.get()
    }

    private func finishWriting(error: TactusError?, hadQueue: Bool) {
        isWriting = false
        saveError = error
        if hadQueue { queueWriteCount -= 1 }
        if error == nil {
            unmovableFiles = []
        } else {
            markUnsaved(includingQueue: hadQueue)
            schedule(after: Saver.retryDelay)
        }
    }

    private func markUnsaved(includingQueue: Bool) {
        saved = nil
        archivedBooks = ResumePositionStore()
        hasQueueChanged = hasQueueChanged || includingQueue
    }

    private nonisolated static func readQueue(in directory: Path) -> Result<PlayQueue?, PlayerStorageError> {
        read(directory / QueueFile.fileName) { try QueueFile.read(from: directory) }
    }

    /// Calls `decode`, and returns `nil` if `file` does not exist. An unreadable one is renamed, never overwritten.
    private nonisolated static func read<Value>(_ file: Path, _ decode: () throws -> Value)
        -> Result<Value?, PlayerStorageError>
    {
        do { return .success(try decode()) } catch {
            guard Files.exists(file) else { return .success(nil) }
            let reason = (error as? SystemError)?.reason ?? TactusError(error).message
            let backup = Files.unusedPath(for: file)
            return .failure(
                .unreadable(file, reason: reason, keptAs: (try? Files.move(file, to: backup)).map { backup }))
        }
    }

    /// Returns the value of `result`, or records its error.
    private func unwrap<Value>(_ result: Result<Value?, PlayerStorageError>) -> Value? {
        do { return try result.get() } catch {
            if case .unreadable(let file, _, keptAs: nil) = error { unmovableFiles.append(file) }
            readErrors.append(error)
            errorChanges.emit()
            return nil
        }
    }
}
