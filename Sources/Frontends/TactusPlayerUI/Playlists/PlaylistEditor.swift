import TactusCore
import TactusLibraryModels
import TactusLocalization
import TactusMedia
import TactusUIComponents
import TactusWidgets

/// The page that reorders and removes the tracks of a saved playlist. Edits show immediately, and are saved in order.
final class PlaylistEditor: ReorderableListPage {
    private let name: String
    private let query: BrowseQuery
    private var pendingEdits: [LibraryChange.PlaylistEdit] = []
    private var lastRemoved: (track: Track, position: Int)?
    private var tracks = TrackList()

    init(_ name: String, query: BrowseQuery, in navigator: Navigator) {
        self.name = name
        self.query = query
        super.init(name, in: navigator)
    }

    override func didAppear() -> [Subscription] {
        loadTracks()
        // Reloads on each library revision, because mounting or unmounting a volume changes the track indexes.
        return [context.library.observe(\.revision) { [weak self] in self?.loadTracks() }]
    }

    private func loadTracks() {
        load { [self] in
            let stored = try await context.library.tracks(in: query)
            guard pendingEdits.isEmpty else { return }
            if stored.count != tracks.count { reordering.cancelDrag() }
            tracks = stored
            show()
        }
    }

    private func show() {
        list.count = tracks.count
        list.reload()
        bar.heading.subtitle = tracks.summary
        placeholder.content = nil
        if tracks.isEmpty {
            placeholder.show(EmptyState(for: query, in: context.session), icon: .playlist, context: context)
        }
        bar.actions =
            lastRemoved == nil
            ? [] : [Action("undo", tr("Undo"), icon: .undo) { [weak self] in self?.undoRemoval() }]
    }

    override func update(_ cell: QueueRow, at rowIndex: Int, toTrackAt index: Int) {
        guard let track = tracks.dropFirst(index).first else { return }
        cell.show(track, at: rowIndex, isCurrent: false)
        cell.removeButton.action = { [weak self] in self?.remove(index) }
        cell.row.action = { [unowned navigator, remove = cell.removeButton.action] in
            navigator.present(
                [Action("remove", tr("Remove"), icon: .close, handler: remove)], title: track.fullTitle,
                subtitle: track.artist)
        }
        cell.row.onHold = cell.row.action
    }

    override func move(_ index: Int, to destination: Int) {
        guard index != destination, tracks.indices.contains(index), tracks.indices.contains(destination) else { return }
        tracks.insert(tracks.remove(at: index), at: destination)
        save(.move(index, to: destination))
    }

    private func remove(_ index: Int) {
        guard tracks.indices.contains(index) else { return }
        // The next row moves to this position, so a double tap would remove a second track.
        window?.guardAgainstDoubleTap()
        lastRemoved = (tracks.remove(at: index), index)
        save(.remove(index))
    }

    private func undoRemoval() {
        guard let (track, position) = lastRemoved.take() else { return }
        tracks.append(track)
        save(.append([track]))
        move(tracks.count - 1, to: position)
    }

    private func save(_ edit: LibraryChange.PlaylistEdit) {
        show()
        pendingEdits.append(edit)
        if pendingEdits.count == 1 { context.perform { [self] in try await savePendingEdits() } }
    }

    /// Saves `pendingEdits` in order. An error discards the rest, because their indexes depend on the failed edit.
    private func savePendingEdits() async throws {
        do {
            while let edit = pendingEdits.first {
                try await context.library.apply(.playlist(name, edit))
                pendingEdits.removeFirst()
            }
        } catch {
            pendingEdits = []
            if window != nil { loadTracks() }
            throw error
        }
    }
}
