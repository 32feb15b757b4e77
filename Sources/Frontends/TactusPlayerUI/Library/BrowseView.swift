import TactusCore
import TactusGraphics
import TactusLibraryModels
import TactusLocalization
import TactusMedia
import TactusUI
import TactusUIComponents
import TactusWidgets

/// The view that lists a container's items as a grid of covers or as rows. Beside them are a long list's A–Z index,
/// and the button that sorts the list or adds to it. A placeholder replaces a list that is empty, slow or failed.
final class BrowseView: View {
    let list: ListView<Cell>

    private let source: any BrowseSource
    private var container: LibraryItem
    private let actions: LibraryItemActions
    private let indexStrip = IndexStrip().id("index")
    private let sideButton = TextButton()
    private let placeholder = PlaceholderView()
    private let slowLoadTimer = Countdown()
    private var isSlow = false
    private var currentTrack: Track?
    private var subscriptions: [Subscription] = []

    /// - Parameters:
    ///   - container: The item whose `layout` selects a grid or rows.
    ///   - source: The source of the items. The default pages through the list that `container` opens.
    init(_ container: LibraryItem, source: (any BrowseSource)? = nil, in navigator: Navigator) {
        let context = navigator.context
        let isGrid = container.layout == .grid
        let query = (container.query ?? .empty).applyingSortSettings(context.settings)
        self.container = container
        self.container.target = .opens(query)
        self.source = source ?? BrowsePager(query, library: context.library)
        actions = LibraryItemActions(navigator: navigator)
        list = ListView { isGrid ? Tile(thumbnails: context.thumbnails) : Row(thumbnails: context.thumbnails) }.id(
            "list")
        super.init()
        scene { [list, placeholder, sideButton, indexStrip, indexStrip.preview] }
        self.source.changes.observe(self) { $0.reload() }
        list.update = { [weak self] in self?.update($0, at: $1) }
        indexStrip.titleAt = { [unowned self] in self.source.item(at: $0)?.title }
        indexStrip.topItemIndex = { [list] in list.item(atY: list.grid.padding.top) }
        indexStrip.onCommit = { [list] in list.scroll(toItem: $0) }
    }

    /// Replaces the query, and scrolls to the top. The previous items stay visible until the new ones have loaded.
    func setQuery(_ query: BrowseQuery) {
        container.target = .opens(query)
        source.query = query
        list.scroll(toItem: 0)
        updatePlaceholder()
    }

    override func updateProperties() { reload() }

    override func windowDidChange() {
        source.isActive = window != nil
        updatePlaceholder()
        subscriptions = []
        guard window != nil else { return }
        let context = actions.context
        currentTrack = context.player.status.track
        subscriptions = [
            context.library.observe(\.isScanning) { [weak self] in self?.updatePlaceholder() },
            context.player.statusChanges.observe { [weak self] status in
                guard let self, status.track != currentTrack else { return }
                currentTrack = status.track
                list.reload()
            },
        ]
    }

    /// Sets the frames and the grid, which depend on each other: the index appears only beside a long list.
    override func layoutSubviews() {
        let fullWidthGrid = makeGrid(in: bounds.size, hasSideColumn: false)
        let height = Double(list.count / fullWidthGrid.columns) * fullWidthGrid.rowHeight
        indexStrip.isHidden = list.isHidden || indexStrip.summary.sections.count < 2 || height < 2 * bounds.height
        let hasSideColumn = !indexStrip.isHidden || !sideButton.isHidden
        var remaining = bounds
        if hasSideColumn {
            let side = max(style.target + style.pixel, 44)
            var column = remaining.cut(side, from: .right)
            if !sideButton.isHidden { sideButton.frame = column.cut(side, from: .top) }
            // The pixel keeps the strip clear of the mini player after rounding.
            indexStrip.frame = column.inset(by: Insets(bottom: style.pixel))
            if indexStrip.frame.height < side { indexStrip.isHidden = true }
        }
        list.showsIndicator = indexStrip.isHidden
        list.arrange(in: remaining, grid: makeGrid(in: remaining.size, hasSideColumn: hasSideColumn))
        indexStrip.preview.frame = remaining
        placeholder.frame = bounds
    }

    private func makeGrid(in size: Size, hasSideColumn: Bool) -> Grid {
        let trailing = hasSideColumn ? 0 : style.edge
        if container.layout == .grid { return Tile.grid(in: size, style: style, trailingPadding: trailing) }
        var grid = style.rowGrid(
            across: size.width, width: container.layout == .columns ? Style.columnWidth : .infinity)
        grid.padding.right = trailing
        return grid
    }

    private func reload() {
        list.count = (source.summary?.count ?? 0) + headings.count
        list.reload()
        indexStrip.summary = source.summary ?? BrowseSummary()
        updatePlaceholder()
        updateSideButton()
        setNeedsLayout()
    }

    /// Shows the button that adds to the list or sorts it. An empty list has its placeholder's button instead.
    private func updateSideButton() {
        let context = actions.context
        let addStep = context.session.findAddStep(for: source.query)
        sideButton.isHidden = list.count == 0 || addStep == nil && SortChoice.makeAll(for: source.query).isEmpty
        sideButton.id = addStep == nil ? "sort" : addStep == .addPodcast ? "podcast.add" : "station.add"
        sideButton.icon = addStep == nil ? .sort : .plus
        sideButton.prominence = addStep == nil ? .secondary : .primary
        sideButton.title = addStep?.title.localized ?? tr("Sort")
        sideButton.action = { [unowned self] in
            if let addStep { context.take(addStep) } else { presentSortChoices() }
        }
    }

    private func presentSortChoices() {
        let choices = SortChoice.makeAll(for: source.query)
        let sheet = Sheet(
            title: tr("Sort"), choices: choices.map { Choice($0.id, $0.title.localized) },
            selectedIndex: choices.firstIndex { $0.query == source.query }
        ) { [weak self, context = actions.context] index in
            self?.setQuery(choices[index].query)
            if context.allows(.changeSettings) { context.settingRequests.emit(choices[index].setting) }
        }
        actions.navigator?.present(sheet)
    }

    private func updatePlaceholder() {
        if !source.isAwaitingSummary || source.error != nil || window == nil {
            slowLoadTimer.cancel()
            isSlow = false
        } else if !isSlow, !slowLoadTimer.isRunning {
            slowLoadTimer.start(LibraryItemActions.slowRequestDelay, on: window?.scheduler) { [weak self] in
                self?.isSlow = true
                self?.updatePlaceholder()
            }
        }
        if list.isHidden != (source.error != nil) { setNeedsLayout() }
        list.isHidden = source.error != nil
        if let error = source.error {
            placeholder.show(error) { [source] in source.retry() }
        } else if isSlow, list.count == 0 {
            placeholder.content = .loading
        } else if source.summary?.count != 0 {
            placeholder.content = nil
        } else if !source.isAwaitingSummary {
            // The previous content stays while a request is pending, so that "Nothing found" does not flash.
            let icon = source.query.searchText == nil ? LibraryTab.findIcon(for: source.query) ?? .note : .search
            placeholder.show(
                EmptyState(for: source.query, in: actions.context.session), icon: icon, context: actions.context)
        }
    }

    private var headings: [BrowseSummary.Heading] { source.summary?.headings ?? [] }

    /// Configures `cell` for `row`. Each heading occupies a row, so item indexes and rows differ.
    private func update(_ cell: Cell, at row: Int) {
        let precedingHeadings = zip(0..., headings).prefix { $1.start + $0 <= row }
        if container.layout == .album { (cell as? Row)?.secondaryColor = Theme.tertiaryText }
        guard let (number, heading) = precedingHeadings.last, heading.start + number == row else {
            return update(cell, toItem: row - precedingHeadings.count)
        }
        cell.id = "heading.\(number)"
        cell.content = CellContent(heading.item.screenTitle, subtitle: heading.item.subtitle, trailing: .icon(.more))
        cell.content?.isHeading = true
        cell.action = { [actions] in actions.presentMenu(for: heading.item) }
        cell.onHold = cell.action
        cell.showsMenuButton = false
    }

    private func update(_ cell: Cell, toItem index: Int) {
        let item = source.item(at: index)
        cell.id = "item.\(index)"
        var content = item.map { CellContent($0, at: index, in: container, currentTrack: currentTrack) }
        if let track = item?.track, let work = track.work,
            headings.contains(where: { $0.item.title == work && $0.covers(index) })
        {
            content?.title = track.movementTitle
        }
        content?.distinguish(from: [index - 1, index + 1].map { source.cachedItem(at: $0)?.title })
        cell.content = content
        let query = source.getQuery(containing: index)
        cell.action = { [actions] in item.map { actions.select($0, at: index, in: query) } }
        cell.onHold = item.map { item in { [actions] in actions.presentMenu(for: item, in: query) } }
        // The page of any other item has the item's menu in its title bar.
        let hasNoOtherMenu = item?.track != nil || item?.category == .audiobook
        cell.onAdd = query.isInStationDirectory ? item.flatMap { actions.makeSaveHandler(for: $0) } : nil
        cell.showsMenuButton = hasNoOtherMenu && actions.context.showsMenuButtons
    }
}

extension BrowseSummary.Heading {
    /// Whether the item at `index` is in this heading's section.
    fileprivate func covers(_ index: Int) -> Bool {
        if case .section(_, let range) = item.query { range.contains(index) } else { false }
    }
}
