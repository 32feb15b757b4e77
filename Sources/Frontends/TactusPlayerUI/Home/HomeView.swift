import TactusCore
import TactusGraphics
import TactusLibraryModels
import TactusLocalization
import TactusMedia
import TactusServices
import TactusUI
import TactusUIComponents
import TactusWidgets

/// The home tab: shelves of covers that scroll sideways. Short shelves share a line.
final class HomeView: View {
    let list = ListView { View() }.id("list")

    private let actions: LibraryItemActions
    private let context: ScreenContext
    private let placeholder = PlaceholderView()

    private let loadTask = TaskSlot()
    private let providerTasks = TaskScope()

    /// The built-in shelves. They are assigned once all have loaded, so that no cover moves during a tap.
    private var builtInShelves: [Shelf]?
    /// The shelves of the added providers, in the order in which they arrived.
    private var providerShelves: [Shelf] = []
    /// The views of each shelf by id, which are retained for their scroll positions.
    private var controllers: [String: ShelfController] = [:]
    /// The views in each row of `list`.
    private var rows: [[View]] = []
    private var needsReload = false
    private var subscriptions: [Subscription] = []

    init(in navigator: Navigator) {
        actions = LibraryItemActions(navigator: navigator)
        context = navigator.context
        super.init()
        scene { [list, placeholder] }
        list.heightForRow = { _ in nil }
        list.update = { [unowned self] cell, index in
            let line = cell.subviews.first as? Stack ?? Stack(.horizontal, alignment: .fill, distribution: .start)
            cell.scene { line.scene { rows[index] } }
        }
    }

    override func windowDidChange() {
        subscriptions = []
        loadTask.cancel()
        providerTasks.cancelAll()
        guard window != nil else { return }
        var track = context.player.queuedTrack
        subscriptions = [
            context.library.observe(
                { [$0.revision, $0.listeningRevision] }, handler: { [weak self] in self?.reload() }),
            context.library.observe(\.isScanning) { [weak self] in self?.setNeedsUpdate() },
            context.player.statusChanges.observe { [weak self] _ in
                guard let self, case let newTrack = context.player.queuedTrack, newTrack != track else { return }
                track = newTrack
                reload()
            },
        ]
        reload()
        loadProviderShelves()
    }

    override func updateProperties() {
        guard let builtInShelves else { return }
        let shelves = (builtInShelves + providerShelves).filter { !$0.entries.isEmpty }
        let layout = ShelfController.Layout(for: self)
        controllers = Dictionary(shelves.map { ($0.id, controllers[$0.id] ?? ShelfController(actions: actions)) }) {
            $1
        }
        let shortcutRows = makeShortcutRows()
        rows = makeLines(for: shelves, layout: layout).flatMap { line -> [[View]] in
            let hasShortcuts = line.contains { $0 === controllers["home.recent"] }
            return [line.map(\.titleView), line.map(\.coversView)] + (hasShortcuts ? shortcutRows : [])
        }
        list.configure(grid: Grid(rowHeight: style.row, padding: Insets(bottom: 8)))
        list.minimumTouchableHeight = layout.minTouchableLength
        list.count = rows.count
        list.reload()
        // What is in the player is no reason to hide how to add music.
        let isEmpty = shelves.allSatisfy { $0.list == nil }
        list.isHidden = isEmpty
        placeholder.content = nil
        if isEmpty { placeholder.show(EmptyState(for: nil, in: context.session), icon: .note, context: context) }
    }

    /// Fills each line with whole shelves, and then with one that scrolls if two of its covers fit.
    private func makeLines(for shelves: [Shelf], layout: ShelfController.Layout) -> [[ShelfController]] {
        var lines: [[ShelfController]] = []
        var freeWidth = 0.0
        for shelf in shelves {
            guard let controller = controllers[shelf.id] else { continue }
            let naturalWidth = layout.getNaturalWidth(of: shelf)
            if freeWidth < min(naturalWidth, max(layout.getHeaderWidth(of: shelf), 2.2 * layout.tileSize.width)) {
                lines.append([])
                freeWidth = metrics.size.width
            }
            controller.show(shelf, layout: layout, width: min(naturalWidth, freeWidth))
            lines[lines.count - 1].append(controller)
            freeWidth -= naturalWidth
        }
        return lines
    }

    /// Returns the buttons that play without a choice, in one row if they fit.
    private func makeShortcutRows() -> [[View]] {
        let buttons: [View] = HomeShortcut.makeAll(in: context.session).map { shortcut in
            let icon: Icon = shortcut.id == "home.shuffle" ? .shuffle : .dice
            return TextButton(shortcut.title.localized, icon: icon, prominence: .secondary) { [actions] in
                actions.navigator?.window?.guardAgainstDoubleTap()
                actions.play(shortcut.request)
            }.id(shortcut.id).flexible().maxSize(width: 400).margin(Insets(horizontal: style.edge + 8, vertical: 0))
        }
        return sizeClass.horizontal == .compact ? buttons.map { [$0] } : [buttons]
    }

    /// Reloads the built-in shelves after any running load. Cancelling that load would starve the view during a scan.
    private func reload() {
        needsReload = true
        guard !loadTask.isRunning else { return }
        loadTask.start { [self] in
            while needsReload {
                needsReload = false
                do {
                    builtInShelves = try await Shelf.loadBuiltIn(in: context.session)
                    setNeedsUpdate()
                } catch {
                    try Task.checkCancellation()
                    builtInShelves = nil
                    list.isHidden = true
                    placeholder.show(error) { [weak self] in self?.reload() }
                }
            }
        }
    }

    /// Loads each shelf of the added providers separately, so that a slow provider delays only its own.
    private func loadProviderShelves() {
        let lists = context.library.shelves
        providerShelves.removeAll { shelf in !lists.contains { $0.query == shelf.list?.query } }
        for list in lists {
            providerTasks.start { [self] in
                let shelf = try await Shelf.load(providerList: list, in: context.session)
                let index = providerShelves.firstIndex { $0.id == shelf.id }
                if let index { providerShelves[index] = shelf } else { providerShelves.append(shelf) }
                setNeedsUpdate()
            }
        }
    }
}
