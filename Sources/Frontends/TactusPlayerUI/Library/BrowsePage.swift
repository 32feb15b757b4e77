import TactusCore
import TactusGraphics
import TactusLibraryModels
import TactusLocalization
import TactusMedia
import TactusUI
import TactusUIComponents
import TactusWidgets

/// The page of a container of any provider other than an album: an artist, a directory or a playlist, for example.
final class BrowsePage: Page {
    let bar: TitleBar
    /// The actions that precede the container's own in the title bar.
    var extraActions: () -> [Action] = { [] }

    private let item: LibraryItem

    init(_ item: LibraryItem, in navigator: Navigator) {
        self.item = item
        bar = TitleBar(item.screenTitle, in: navigator)
        super.init(in: navigator)
        scene { Stack(.vertical, alignment: .fill) { [bar, BrowseView(item, in: navigator).flexible()] } }
    }

    override var isRestorable: Bool { true }

    override func didAppear() -> [Subscription] {
        bar.heading.subtitle = item.isOffline ? tr("Offline") : item.byline
        return [showActions(for: item, in: bar, after: extraActions())]
    }
}

/// The page of an album: its cover, its year and duration, and its tracks. It is not restorable, so that the library
/// reopens at the list that contains it.
final class AlbumPage: CoverPage {
    private let item: LibraryItem

    init(_ item: LibraryItem, in navigator: Navigator) {
        self.item = item
        super.init(content: BrowseView(item, in: navigator), in: navigator)
    }

    override func didAppear() -> [Subscription] {
        showHeader(
            title: item.screenTitle, subtitle: item.isOffline ? tr("Offline") : item.byline, cover: item.coverSubject)
        // The `BrowseView` shows the error if the provider fails.
        tasks.start { [self] in
            let tracks = try await context.library.tracks(in: item.query ?? .empty)
            let year = tracks.first?.date?.year.map(String.init)
            factsLabel.text = [year, tracks.summary].compactMap { $0 }.joined(separator: "\u{A0}· ")
        }
        return [showActions(for: item, in: bar)]
    }
}

extension Page {
    /// Shows the actions of the page's `item` in `bar`, until the returned subscription is released. Play is the one
    /// prominent button, Shuffle and Favourite are icons, and the others are in the menu.
    fileprivate func showActions(for item: LibraryItem, in bar: TitleBar, after extraActions: [Action] = [])
        -> Subscription
    {
        let handler = LibraryItemActions(navigator: navigator)
        func show(_ itemActions: [ItemAction]) {
            let play = itemActions.first { $0.kind == .play }
            bar.nextAction = play.map { handler.makeAction($0, for: item, id: "page.play") }
            bar.actions =
                extraActions
                + itemActions.filter { $0.kind != .play && $0.kind != .album }.map { itemAction in
                    var action = handler.makeAction(itemAction, for: item, closing: self)
                    action.isMenuOnly = itemAction.kind != .shuffle && itemAction.kind != .favourite
                    return action
                }
        }
        func loadActions() { load { show(try await ItemAction.loadAll(for: item, in: handler.context.session)) } }
        if bar.nextAction == nil { show(ItemAction.makePlaybackActions(for: item, in: context.session)) }
        loadActions()
        return context.library.observe(\.listeningRevision, handler: loadActions)
    }
}
