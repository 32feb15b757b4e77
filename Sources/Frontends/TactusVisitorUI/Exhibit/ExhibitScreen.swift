import TactusAutomation
import TactusCore
import TactusLocalization
import TactusMedia
import TactusPlayerAPI
import TactusUI
import TactusUIComponents

/// The visitor screen of a museum exhibit: a menu of recordings. It plays the selected one, then shows the menu.
package final class ExhibitScreen: View {
    /// Whether a selected recording is playing audibly.
    package private(set) var isInUse = false { didSet { if isInUse != oldValue { useChanges.emit() } } }
    /// Emitted when `isInUse` changes.
    package let useChanges = Signal<Void>()
    /// Emitted when `language` changes.
    package let languageChanges = Signal<Void>()
    /// Emitted when the visitor leaves a recording. The observer stops it, as visitors may lack that permission.
    package let stopRequests = Signal<Void>()
    package private(set) var exhibit: Exhibit?

    private let directory: Path?
    private let context: ScreenContext
    private let branding: Branding
    private let playCounts: PlayCounts
    private let menu: ExhibitMenuView
    private let loadTask = TaskSlot()
    /// Whether a reload was requested during the load in flight, whose result may then be stale.
    private var needsReload = false
    private var itemView: ExhibitItemView? { didSet { scene { itemView ?? menu } } }
    private var subscriptions: [Subscription] = []

    /// - Parameter directory: The exhibit's directory. With nil, the menu is empty.
    package init(
        _ directory: Path?, context: ScreenContext, branding: Branding, playCounts: PlayCounts, settingsButton: View?
    ) {
        self.directory = directory
        self.context = context
        self.branding = branding
        self.playCounts = playCounts
        menu = ExhibitMenuView(thumbnails: context.thumbnails, branding: branding, settingsButton: settingsButton)
        super.init()
        id("exhibit").background(Theme.background).overrideTheme(branding.applyExhibitColors).scene { menu }
        menu.onLanguageChange = { [weak self] in self?.applyLanguage() }
        menu.selectAction = { [weak self] in self?.play($0) }
        menu.warning = context.options.warning
        context.changes.observe(self) { $0.menu.warning = $0.context.options.warning }
    }

    /// The language that the visitor has selected, if the user interface is translated into it.
    package var language: Language? { menu.selectedLanguage?.interfaceLanguage }

    /// Returns to the menu in the UI's language, and reloads the exhibit. Does nothing while `isInUse`.
    package func reset() {
        guard !isInUse else { return }
        if itemView.take()?.item.track.isSame(as: context.player.status.track) == true { stopRequests.emit() }
        menu.reset()
        loadExhibit()
    }

    package override func windowDidChange() {
        subscriptions = []
        guard window != nil else {
            isInUse = false
            return
        }
        subscriptions = [
            context.player.statusChanges.observe { [unowned self] in update($0) },
            context.library.observe(\.revision) { [unowned self] in loadExhibit() },
        ]
        update(context.player.status)
        loadExhibit()
    }

    private func loadExhibit() {
        guard let directory else { return menu.show(Exhibit()) }
        guard window != nil else { return }
        needsReload = true
        guard !loadTask.isRunning else { return }
        loadTask.start { [self] in
            while needsReload {
                needsReload = false
                // A read error is not shown to visitors; it results in an empty menu.
                let loaded = (try? await context.library.exhibit(in: directory)) ?? Exhibit()
                exhibit = loaded
                menu.show(loaded)
            }
        }
    }

    private func applyLanguage() {
        layoutDirection(menu.selectedLanguage.map { $0.isRightToLeft ? .rightToLeft : .leftToRight })
        languageChanges.emit()
    }

    private func play(_ item: Exhibit.Item) {
        context.send(.open([item.track], .once))
        guard item.track.isSame(as: context.player.status.track) else { return }
        playCounts.recordPlay(
            item: directory.flatMap(item.track.path.relative) ?? item.track.path.name, title: item.track.displayTitle)
        // The hint is omitted in a language that the user interface is not translated into.
        let view = ExhibitItemView(item, context: context, showsHint: menu.selectedLanguage == nil || language != nil)
        view.backAction = { [weak self] in
            self?.closeItem()
            self?.stopRequests.emit()
        }
        window?.guardAgainstDoubleTap()
        transition(.forward) { [self] in itemView = view }
        update(context.player.status)
    }

    private func update(_ status: Status) {
        if let itemView, status.state == .stopped || !itemView.item.track.isSame(as: status.track) { closeItem() }
        isInUse = itemView != nil && status.state == .playing && !status.isMuted
    }

    private func closeItem() {
        window?.guardAgainstDoubleTap()
        transition(.backward) { [self] in itemView = nil }
        isInUse = false
    }
}
