import TactusGraphics
import TactusLibraryModels
import TactusLocalization
import TactusMedia
import TactusPlayerAPI
import TactusServices
import TactusUI
import TactusUIComponents
import TactusWidgets

/// The handler of taps and context menus on library items. The service layer decides what is queued or allowed.
@MainActor
final class LibraryItemActions {
    /// The delay after which a pending request shows a progress notice.
    static let slowRequestDelay = Duration.milliseconds(400)

    let context: ScreenContext
    private(set) weak var navigator: Navigator?

    init(navigator: Navigator) {
        self.navigator = navigator
        context = navigator.context
    }

    /// Handles a tap on `item`, which is at `index` in the result of `query`: opens a container, or plays a track.
    func select(_ item: LibraryItem, at index: Int, in query: BrowseQuery) {
        guard let track = item.track else { return navigator?.open(item) ?? () }
        guard checkAvailability(of: item) else { return }
        // This page stays visible until the tracks have loaded, so a second tap would start playback twice.
        navigator?.window?.guardAgainstDoubleTap()
        play(.select(track, at: index, in: query))
    }

    /// Presents the context menu of `item`, unless the current page closes before its actions have loaded.
    /// - Parameter query: The list that is on the screen, to which the menu has no link.
    func presentMenu(for item: LibraryItem, in query: BrowseQuery? = nil) {
        navigator?.pages.last?.load { [self] in
            let itemActions = try await ItemAction.loadAll(for: item, in: context.session).filter {
                if case .open(let target) = $0.effect { target.query != query } else { true }
            }
            guard !itemActions.isEmpty || checkAvailability(of: item) else { return }
            navigator?.present(
                itemActions.map { makeAction($0, for: item) }, title: item.screenTitle, subtitle: item.byline)
        }
    }

    /// Returns the button or menu entry that performs `action` on `item`, after any confirmation.
    /// - Parameter page: The page of `item`, which closes if the item is renamed or deleted.
    func makeAction(_ action: ItemAction, for item: LibraryItem, id: String? = nil, closing page: Page? = nil) -> Action
    {
        let perform = { [self, weak page] in self.perform(action, on: item, closing: page) }
        return Action(id ?? action.kind.rawValue, action.title.localized, icon: action.icon, isOn: action.isOn) {
            [weak navigator] in
            guard let question = action.confirmation else { return perform() }
            navigator?.confirm(
                question.title.localized, message: question.text?.localized,
                Action("confirm", question.buttonTitle.localized, isDestructive: true, handler: perform))
        }
    }

    /// Returns the handler that saves `item`, if it is a station from the directory that can still be saved.
    func makeSaveHandler(for item: LibraryItem) -> (() -> Void)? {
        ItemAction.makeSaveAction(for: item, in: context.session).map { makeAction($0, for: item).handler }
    }

    private func perform(_ action: ItemAction, on item: LibraryItem, closing page: Page?) {
        switch action.effect {
        case .request(.enqueue(let target, let placement)): enqueue(target, at: placement)
        case .request(let request): play(request)
        case .open(let target): navigator?.open(target)
        case .change(let change):
            context.perform { [context, weak page] in
                try await context.library.apply(change)
                if action.kind == .save { context.hud.show(tr("Added “%s”", item.title), icon: .radio) }
                if action.kind == .delete, let page { page.navigator.dismiss(page) }
            }
        case .prompt: prompt(for: action.kind, on: item, closing: page)
        }
    }

    private func prompt(for kind: ItemAction.Kind, on item: LibraryItem, closing page: Page?) {
        guard let navigator else { return }
        switch (kind, item.target) {
        case (.playlist, _): presentPlaylists(adding: item)
        case (.card, _): context.routes.emit(.assignTag(item))
        case (.edit, .opens(let query)): navigator.push(PlaylistEditor(item.title, query: query, in: navigator))
        case (.rename, .opens): promptForPlaylistName(replacing: item.title, closing: page)
        case (.rename, .plays(let station)): navigator.promptForName(of: station)
        case (.address, .plays(let station)): navigator.push(StationAddressPage(correcting: station, in: navigator))
        default: break
        }
    }

    /// Starts playback as `request` describes, and shows the now-playing screen.
    func play(_ request: PlayRequest) {
        context.perform { [self] in
            context.send(try await withProgressNotice { try await context.player.prepare(request) })
            showNowPlaying()
        }
    }

    /// Resumes the current queue, and shows the now-playing screen.
    func resumePlayback() {
        context.send(.play)
        showNowPlaying()
    }

    private func enqueue(_ target: LibraryItem.Target, at placement: Command.Placement) {
        context.perform { [self] in
            context.send(try await withProgressNotice { try await context.player.prepare(.enqueue(target, placement)) })
        }
    }

    /// Returns the result of `load`, and shows a HUD notice if it takes longer than `slowRequestDelay`.
    /// - Throws: The error of `load`. `PlayerError.nothingToPlay` is shown in the HUD and becomes `CancellationError`.
    func withProgressNotice<Value>(_ load: @MainActor () async throws -> Value) async throws -> Value {
        let hud = context.hud
        let noticeTimer = Countdown()
        noticeTimer.start(Self.slowRequestDelay, on: hud.window.scheduler) { hud.show(tr("One moment…"), icon: .note) }
        defer { noticeTimer.cancel() }
        do {
            return try await load()
        } catch PlayerError.nothingToPlay {
            hud.show(tr("Nothing to play"), icon: .warning)
            throw CancellationError()
        }
    }

    /// Returns whether `item` is available. If it is not, the HUD shows why.
    func checkAvailability(of item: LibraryItem) -> Bool {
        if let error = item.error {
            context.hud.show(tr("Cannot be played"), detail: error.localized, icon: .warning)
        } else if item.isOffline {
            context.hud.show(tr("Offline"), detail: tr("Its drive or share is not connected."), icon: .drive)
        }
        return !item.isOffline
    }

    private func showNowPlaying() { if navigator?.window != nil { navigator?.showNowPlaying() } }
}

extension ItemAction {
    fileprivate var icon: Icon {
        switch kind {
        case .play: .play
        case .shuffle: .shuffle
        case .next: .playNext
        case .add: .addToQueue
        case .favourite: isOn ? .fullHeart : .heart
        case .album: .library
        case .artist: .person
        case .playlist: .playlist
        case .card: .card
        case .edit: .grip
        case .rename: .pencil
        case .address: .globe
        case .played: .check
        case .download: .download
        case .refresh: .rescan
        case .save: .plus
        case .delete, .clear: .trash
        }
    }
}
