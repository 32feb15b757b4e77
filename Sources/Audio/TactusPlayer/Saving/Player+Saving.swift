import TactusCore

/// The methods that snapshot the player's state, and that access its files for backups and `tactus doctor`.
extension Player {

    /// Returns the state to save, or `nil` while saving would overwrite a queue that has not been read.
    func makeSnapshot() -> (Checkpoint, PlayQueue)? {
        guard !isSavedQueuePending else { return nil }
        let editor = queueSource.editor
        let controller = queueSource.controller
        let checkpoint = Checkpoint(
            volume: volume.level, isMuted: volume.isMuted, modes: editor.savedModes,
            state: controller.isRetryingAfterBoot ? .playing : controller.targetState, entry: editor.currentID,
            position: controller.resumePosition, card: output.options.spec == .automatic ? output.rememberedCard : nil,
            bookmarks: bookmarks)
        return interruption?.makeSnapshot(replacing: checkpoint, queue: editor.queue) ?? (checkpoint, editor.queue)
    }

    /// Returns a blocking function that encodes the current state, saved or not. Its result has the contents of each
    /// file by absolute path, with `nil` for a file that is not needed.
    package func makeStateEncoder() -> @Sendable () throws -> [Path: [UInt8]?] {
        guard let store, let (checkpoint, queue) = store.snapshot() else { return { [:] } }
        return { [directory = store.directory] in
            let hasBookFile = checkpoint.bookmarks.count > BookFile.booksInCheckpoint
            return [
                directory / Checkpoint.fileName: try checkpoint.encode(),
                directory / BookFile.fileName: hasBookFile
                    ? try BookFile(bookmarks: checkpoint.bookmarks).encode() : nil,
                directory / QueueFile.fileName: QueueFile.encode(queue),
            ]
        }
    }

    /// Blocks until no write of the state is in progress. Saving continues afterwards.
    package func finishSaving() {
        store?.flush()
        store?.scheduleSave()
    }

    /// Disables all further writes. Call it once restoring a backup has replaced the files.
    package func stopSaving() { store?.snapshot = { nil } }

    /// Returns the error for each of the player's files in `stateDirectory` that cannot be read. It blocks.
    package nonisolated static func checkFiles(in stateDirectory: Path) -> [(file: Path, error: any Error)] {
        let readers: [(name: Path, read: (Path) throws -> Any)] = [
            (Checkpoint.fileName, { try Checkpoint.read(from: $0) }),
            (BookFile.fileName, { try BookFile.read(from: $0) }),
            (QueueFile.fileName, { try QueueFile.read(from: $0) }),
        ]
        return readers.filter { Files.exists(stateDirectory / $0.name) }.compactMap {
            reader -> (file: Path, error: any Error)? in
            guard case .failure(let error) = Result(catching: { try reader.read(stateDirectory) }) else { return nil }
            return (stateDirectory / reader.name, error)
        }
    }
}
