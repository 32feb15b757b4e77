import TactusCore
import TactusGraphics
import TactusLibraryModels
import TactusLocalization
import TactusMedia
import TactusUI
import TactusUIComponents
import TactusWidgets

/// The views of one shelf: a title that opens the whole list, above covers that scroll sideways. A tap on a
/// cover plays it, and a long press or its button opens its menu.
///
/// The title and the covers go in separate rows of the page's list, so that covers of which less than a touch target
/// is visible take no taps.
@MainActor
final class ShelfController {
    /// The sizes that all shelves of a screen share.
    @MainActor
    struct Layout {
        private static let tileWidths = 112.0...150

        let headerHeight: Double
        let tileSize: Size
        /// The space before the first tile.
        let margin: Double
        /// The visible length that a clipped cover needs to take taps. It allows for rounding in two nested lists.
        let minTouchableLength: Double
        private unowned let view: View

        /// Chooses the largest tiles with which the covers of a second line can be tapped without scrolling.
        init(for view: View) {
            let style = view.style
            let captionHeight = Tile.getHeight(forWidth: 0, style: style)
            self.view = view
            headerHeight = max(style.target, view.theme.resolve(ShelfHeader.font).lineHeight + 16)
            margin = style.edge + 4
            minTouchableLength = style.target + 2 * style.pixel
            let freeHeight = view.metrics.size.height - 2 * (style.bar + headerHeight) - style.target - 7 * style.pixel
            let minWidth = max(minTouchableLength, Tile.getMinWidth(style: style))
            let width = max(minWidth, (freeHeight - captionHeight).clamped(to: Self.tileWidths))
            tileSize = Size(width: width, height: width + captionHeight)
        }

        func getHeaderWidth(of shelf: Shelf) -> Double {
            margin + view.width(of: shelf.title.localized, in: ShelfHeader.font) + ShelfHeader.extraWidth
        }

        /// Returns the width at which `shelf` does not scroll.
        func getNaturalWidth(of shelf: Shelf) -> Double {
            let tilesWidth = Double(shelf.entries.count) * (tileSize.width + view.style.pixel)
            return max(getHeaderWidth(of: shelf), margin + tilesWidth)
        }
    }

    let titleView = View()
    var coversView: View { list }

    private let actions: LibraryItemActions
    private let header = ShelfHeader().aligned(.start)
    private let list: ListView<ShelfTile>

    init(actions: LibraryItemActions) {
        self.actions = actions
        list = ListView(axis: .horizontal) { ShelfTile(thumbnails: actions.context.thumbnails) }
        list.showsIndicator = false
        list.alwaysBounces = false
        titleView.addSubview(header)
    }

    func show(_ shelf: Shelf, layout: Layout, width: Double) {
        titleView.size(width: width, height: layout.headerHeight)
        header.id(shelf.id).margin(Insets(left: layout.margin))
        header.show(shelf.title.localized, isLink: shelf.list != nil)
        header.action = { [actions] in shelf.list.map { actions.navigator?.open($0) } }
        list.size(width: width, height: layout.tileSize.height)
        list.configure(grid: Grid(rowHeight: layout.tileSize.width, padding: Insets(left: layout.margin)))
        list.minimumTouchableHeight = layout.minTouchableLength
        list.count = shelf.entries.count
        list.update = { [weak self] cell, index in self?.configure(cell.tile, for: shelf.entries[index]) }
        list.reload()
    }

    private func configure(_ tile: Tile, for entry: Shelf.Entry) {
        let item = entry.item
        var content = CellContent(
            item.screenTitle, subtitle: item.makeSubtitle(in: .albums), leading: .cover(item.coverSubject))
        content.isDimmed = item.isOffline
        content.progress = item.progressFraction
        tile.id = entry.id
        tile.content = content
        tile.onHold = { [actions] in actions.presentMenu(for: item) }
        tile.showsMenuButton = actions.context.showsMenuButtons
        tile.action = { [actions] in
            guard let request = entry.request else { return actions.resumePlayback() }
            guard actions.checkAvailability(of: item) else { return }
            // The page stays visible until the tracks have loaded, so a second tap would start playback twice.
            actions.navigator?.window?.guardAgainstDoubleTap()
            actions.play(request)
        }
    }
}

/// The title of a shelf, with a chevron if it opens a list.
private final class ShelfHeader: FlatButton {
    static let font = Font.dynamic(size: 19, weight: .bold)
    /// The width of the padding and the chevron.
    static let extraWidth = 42.0

    private let label = Label(font: ShelfHeader.font)
    private let chevron = IconView(.chevronForward, side: 18, color: Theme.dimText)

    override init() {
        super.init()
        scene { Stack(.horizontal, spacing: 4) { [label, chevron] }.padding(Insets(horizontal: 8, vertical: 0)) }
    }

    override var accessibilityLabel: String? { label.text }
    override var isControl: Bool { !chevron.isHidden }

    func show(_ title: String, isLink: Bool) {
        label.text = title
        chevron.isHidden = !isLink
        isInteractive = isLink
        accessibilityRole(isLink ? .button : .heading)
    }
}

/// A tile with a play symbol on its cover, because a tap plays it and does not open it.
private final class ShelfTile: View {
    let tile: Tile

    init(thumbnails: ThumbnailCache) {
        tile = Tile(thumbnails: thumbnails)
        super.init()
        let symbol = IconView(.play, side: 14).size(width: 24, height: 24).aligned(.end, .start).margin(Insets(all: 13))
        scene { [tile, symbol.background(Theme.windowBackground.opacity(0.6), shape: .capsule)] }
    }
}
