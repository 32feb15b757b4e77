import TactusConfig
import TactusCore
import TactusLibraryModels
import TactusLocalization
import TactusMedia
import TactusPlayerAPI
import TactusUIComponents
import TactusWidgets

/// The page that lists the queue in playback order. The user can play, move and remove entries, set shuffle and repeat,
/// and save or clear the queue.
final class QueuePage: ReorderableListPage {

    private var lastStatus: Status?

    init(in navigator: Navigator) {
        super.init(tr("Queue"), in: navigator)

        scrollToCurrent()
    }

    override func didAppear() -> [Subscription] {
        lastStatus = nil
        return [context.player.observeStatus { [weak self] in self?.show($0) }]
    }

    override func move(_ index: Int, to destination: Int) {
        context.editQueue(.move(from: index, to: destination, in: .playback))
    }

    private func show(_ status: Status) {
        defer { lastStatus = status }
        let queueChanged =
            status.queueVersion != lastStatus?.queueVersion || status.orderVersion != lastStatus?.orderVersion
        if status.isShuffled != lastStatus?.isShuffled, lastStatus != nil { scrollToCurrent() }
        if queueChanged {
            let queue = context.player.queue
            reordering.cancelDrag()
            list.count = queue.count
            bar.heading.subtitle = queue.isEmpty ? nil : queue.tracks.summary
            placeholder.content = nil
            if queue.isEmpty { placeholder.show(.makeQueueState(in: context.session), icon: .queue, context: context) }
        }
        if queueChanged || status.queueIndex != lastStatus?.queueIndex { list.reload() }
        if queueChanged || status.isShuffled != lastStatus?.isShuffled || status.repeatMode != lastStatus?.repeatMode {
            bar.actions = makeModeActions(status) + (list.count == 0 ? [] : listActions)
        }
    }

    private func scrollToCurrent() {
        let index = context.player.status.queueIndex ?? 0
        list.scroll(toItem: (context.player.queue.shuffled?.firstIndex(of: Int32(index)) ?? index) - 1)
    }

    private func makeModeActions(_ status: Status) -> [Action] {
        let actions = [
            Action("shuffle", tr("Shuffle"), icon: .shuffle, isOn: status.isShuffled) { [context] in
                context.send(.setShuffle(!status.isShuffled))
            },
            Action(
                "repeat", status.repeatMode.title.localized, icon: status.repeatMode == .one ? .repeatOne : .repeatAll,
                isOn: status.repeatMode != .off
            ) {
                [context] in context.send(.setRepeat(status.repeatMode.next))
            },
        ]
        return zip(actions, [.setShuffle(true), .setRepeat(.all)]).filter { context.player.allows($1) }.map(\.0)
    }

    private var listActions: [Action] {
        let confirm = Action("confirm", tr("Clear"), isDestructive: true) { [context] in
            context.editQueue(.clear)
        }
        let save = Action("save", tr("Save as playlist"), icon: .save) { [weak self] in self?.askForPlaylistName() }
        let clear = Action("clear", tr("Clear"), icon: .trash) { [unowned navigator] in
            navigator.confirm(tr("Clear the queue?"), message: tr("The music will stop"), confirm)
        }
        return [(save, Permission.editPlaylists), (clear, .clearQueue)].filter { context.allows($1) }.map(\.0)
    }

    private func askForPlaylistName() {
        let tracks = context.player.queue.tracks
        let page = NamePage(tr("Save the queue"), text: tracks.summary, in: navigator) {
            [context] name in
            try await context.library.apply(.playlist(name, .replace(context.player.queue.tracksInPlayOrder)))
            context.hud.show(tr("Saved “%s”", name))
        }
        page.confirmsReplacement = true
        navigator.push(page)
    }

    override func update(_ cell: QueueRow, at rowIndex: Int, toTrackAt orderIndex: Int) {
        let queue = context.player.queue
        guard queue.indices.contains(orderIndex) else { return }
        let index = queue.index(atOrderIndex: orderIndex)
        let entry = queue[index]
        let neighbours = [orderIndex - 1, orderIndex + 1].filter(queue.indices.contains).map {
            queue[queue.index(atOrderIndex: $0)].track.queueTitle
        }
        cell.show(entry.track, at: rowIndex, isCurrent: index == lastStatus?.queueIndex, neighbours: neighbours)
        cell.isEditable = context.allows(.editQueue)
        cell.row.action = { [weak self] in self?.play(entry) }
        cell.removeButton.action = { [weak self] in self?.remove(entry) }
        cell.row.isInteractive = context.allows(.skip) || cell.isEditable
        if !context.allows(.skip) { cell.row.action = { [weak self] in self?.presentMenu(for: entry) } }
        cell.row.onHold = cell.isEditable ? { [weak self] in self?.presentMenu(for: entry) } : nil
        cell.row.showsMenuButton = cell.isEditable && context.showsMenuButtons
    }

    private func presentMenu(for entry: QueueEntry) {
        // Adds a copy and removes the original, because a move would not make it next in a shuffled order.
        let playNext = Action("next", tr("Play next"), icon: .playNext) { [context] in
            context.perform {
                try await context.player.perform(.add([entry.track], .next))
                if let index = context.player.index(ofEntry: entry.id) { context.send(.remove(index..<index + 1)) }
            }
        }
        let remove = Action("remove", tr("Remove"), icon: .close) { [weak self] in self?.remove(entry) }
        let item = LibraryItem(entry.track)
        load { [self] in
            let handler = LibraryItemActions(navigator: navigator)
            let itemActions = try await ItemAction.loadAll(for: item, in: context.session)
                .filter { [.album, .artist, .playlist].contains($0.kind) }.map { handler.makeAction($0, for: item) }
            let isCurrent = context.player.index(ofEntry: entry.id) == lastStatus?.queueIndex
            navigator.present(
                (isCurrent ? [remove] : [playNext, remove]) + itemActions, title: item.title, subtitle: item.subtitle)
        }
    }

    // Entries are looked up by id, because a remote client may have edited the queue since the row was configured.

    private func play(_ entry: QueueEntry) {
        if let index = context.player.index(ofEntry: entry.id) { context.editQueue(.play(index: index)) }
    }

    private func remove(_ entry: QueueEntry) {
        guard let index = context.player.index(ofEntry: entry.id) else { return }
        // The next row moves to this position, so a double tap would remove a second entry.
        window?.guardAgainstDoubleTap()
        context.editQueue(.remove(index: index))
    }
}
