import TactusCore
import TactusMedia
import TactusPlayerAPI

/// The record of the remote client whose change the player can undo. All sessions share one.
@MainActor
final class UndoOwnership {
    var owner: (client: ClientID, queueVersion: Int)?
}

extension QueueService {
    private typealias Selection = (tracks: TrackList, startMode: Command.QueueStartMode)

    /// Loads the tracks of `request`, and returns the command that plays or enqueues them.
    ///
    /// - Throws: `PlayerError.nothingToPlay`, the provider's error, or `CancellationError` if other media was chosen
    ///   while the tracks were loading.
    package func prepare(_ request: PlayRequest) async throws -> QueueChange {
        switch request {
        case .select(let track, let index, let query):
            return try await prepareReplacement { try await self.loadQueue(around: track, at: index, in: query) }
        case .play(let target, let startMode):
            return try await prepareReplacement { (try await self.loadTracks(of: target), startMode) }
        case .playTracks(let tracks, let startMode):
            selectionTask?.cancel()
            return makeReplacement((tracks, startMode))
        case .enqueue(let target, let placement):
            return QueueChange(command: .add(try await loadTracks(of: target), placement), undo: nil)
        }
    }

    /// Returns the command that makes `edit`. The player validates its indexes.
    package func prepare(_ edit: QueueEdit) -> QueueChange {
        switch edit {
        case .play(let index): QueueChange(command: .playEntry(index: index), undo: nil)
        case .remove(let index): QueueChange(command: .remove(index..<index + 1), undo: .removal)
        case .clear: QueueChange(command: .clearQueue, undo: .clearing)
        case .move(let from, let to, .playback): QueueChange(command: .reorder(from, to: to), undo: nil)
        case .move(let from, let to, .list): QueueChange(command: .move(from..<from + 1, to: to), undo: nil)
        }
    }

    /// Returns the tracks of `target`, with those of its subdirectories, or throws `PlayerError.nothingToPlay`.
    package func loadTracks(of target: LibraryItem.Target) async throws -> TrackList {
        switch target {
        case .plays(let track): return [track]
        case .opens(let query):
            let tracks = try await library.tracks(in: query)
            guard !tracks.isEmpty else { throw PlayerError.nothingToPlay }
            return tracks
        }
    }

    /// Performs `change`. If it replaces the queue or removes entries, `client` can undo it until the next change.
    package func perform(_ change: QueueChange, for client: ClientID) async throws {
        switch change.command {
        case .open, .remove, .clearQueue:
            let previousVersion = status.queueVersion
            let result = submit(.undoable(change.command))
            if status.queueVersion != previousVersion { undoOwnership.owner = (client, status.queueVersion) }
            try await result.value
        default: try await perform(change.command)
        }
    }

    /// Undoes the last change to the queue, or throws `PlayerError.notAllowed` if `client` did not make it.
    package func undo(for client: ClientID) async throws {
        guard canUndo(client) else { throw PlayerError.notAllowed }
        try await perform(.undo)
    }

    /// Frees the queue that was kept for an undo by `client`, which has disconnected.
    package func discardUndo(for client: ClientID) {
        if canUndo(client), status.canUndo { send(.discardUndo) }
    }

    private func canUndo(_ client: ClientID) -> Bool {
        guard let owner = undoOwnership.owner else { return false }
        return owner.client == client && owner.queueVersion == status.queueVersion
    }

    /// Cancels the previous request, calls `load`, which can take seconds, and returns the command that replaces the
    /// queue with its tracks.
    private func prepareReplacement(_ load: @escaping @MainActor () async throws -> Selection) async throws
        -> QueueChange
    {
        let startCount = status.startCount
        let result = Promise<Selection>()
        let task = Task { do { result.resolve(try await load()) } catch { result.reject(error) } }
        selectionTask?.cancel()
        selectionTask = task
        defer { task.cancel() }
        let selection = try await result.value
        guard !task.isCancelled, startCount == status.startCount else { throw CancellationError() }
        return makeReplacement(selection)
    }

    private func makeReplacement(_ selection: Selection) -> QueueChange {
        var undo: UndoKind? = status.queueLength > 0 ? .previousQueue : nil
        if case .at = selection.startMode, bookmarks.progress(in: selection.tracks).position != nil {
            undo = .previousPosition
        }
        return QueueChange(command: .open(selection.tracks, selection.startMode), undo: undo)
    }

    /// Returns the queue that results from choosing `track`, which is at `index` in `query`.
    private func loadQueue(around track: Track, at index: Int, in query: BrowseQuery) async throws -> Selection {
        let alone: Selection = ([track], .inOrder(from: 0))
        if track.kind == .liveStream, query == .stations || query.isInStationDirectory || query.provider == nil {
            return alone
        }
        if track.kind == .episode { return alone }
        var tracks = try await library.tracks(in: query, recursive: false)
        // A search finds single chapters, and playing one would move its book's resume position.
        if query.searchText != nil, track.book == nil { tracks = tracks.removingBooks }
        // A playlist can hold a track twice, so `index` takes precedence.
        let isAtIndex = track.isSame(as: tracks.dropFirst(index).first)
        guard let startIndex = isAtIndex ? index : tracks.firstIndex(where: track.isSame) else { return alone }
        return (tracks, .inOrder(from: startIndex))
    }
}
