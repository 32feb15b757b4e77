import TactusCore
import TactusGraphics
import TactusLibraryModels
import TactusLocalization
import TactusMedia
import TactusUI
import TactusUIComponents
import TactusWidgets

/// The library's first page: Home, a tab for each provider root, and the progress of any scan.
final class LibraryPage: Page {
    private let homeButton = GlyphButton(.home).id("tab.home").accessibilityLabel(tr("Home"))
    private let searchButton = GlyphButton(.search).id("search").accessibilityLabel(tr("Search"))
    private let settingsButton = GlyphButton(.settings).id("settings").accessibilityLabel(tr("Settings"))
    private let heading = Label(font: .dynamic(size: 28, weight: .bold)) { tr("Library") }.accessibilityRole(.heading)
    private let tabBar = TabBar("", tabs: [])
    private let buttonRow = Stack(.horizontal, alignment: .fill)
    /// The row of the tab bar on a tall screen. Elsewhere the tab bar is in `buttonRow`.
    private let tabRow = View()
    private let tabContainer = View()
    private let scanBanner = ScanBanner().id("scan")
    private let homeView: HomeView
    private let sourceButton: SourceButton

    /// The views of the tabs that have been opened, by tab id. They are retained for their scroll positions.
    private var browseViews: [String: BrowseView] = [:]
    /// The id of the selected tab, or nil for Home.
    private var selectedTabID: String?

    override init(in navigator: Navigator) {
        homeView = HomeView(in: navigator)
        sourceButton = SourceButton(in: navigator)
        super.init(in: navigator)
        scene { Stack(.vertical, alignment: .fill) { [buttonRow, tabRow, tabContainer.flexible(), scanBanner] } }
        accessibilityRole(.page).accessibilityLabel(tr("Library"))
        tabBar.showsIcons = false
        tabBar.onChange = { [unowned self] index in select(tabs.first { $0.id == tabBar.tabs[index].id }) }
        homeButton.action = { [unowned self] in select(nil) }
        searchButton.action = { [unowned navigator] in navigator.push(SearchPage(in: navigator)) }
        settingsButton.action = { [context] in context.routes.emit(.settings) }
        select(nil)
    }

    override var isRestorable: Bool { true }

    override func didAppear() -> [Subscription] {
        showStatus()
        return [
            context.library.statusChanges.observe { [weak self] _ in self?.showStatus() },
            context.changes.observe { [weak self] in self?.showStatus() },
        ]
    }

    override func updateProperties() {
        let hasTabRow = sizeClass.isPortrait && sizeClass.vertical == .large
        let padding = Insets(horizontal: style.edge, vertical: 0)
        for button in [homeButton, searchButton, settingsButton] { button.size(width: style.bar) }
        buttonRow.size(height: style.bar).padding(padding).scene {
            homeButton
            if hasTabRow { heading.flexible().margin(Insets(left: style.inset)) } else { tabBar.flexible() }
            sourceButton
            searchButton
            settingsButton
        }
        tabRow.hidden(!hasTabRow).padding(padding).scene { if hasTabRow { tabBar } }
        showStatus()
    }

    private var tabs: [LibraryTab] { LibraryTab.makeTabs(for: context.session.tabRoots) }

    /// Shows `tab`, or Home if it is nil. If it is already selected, it scrolls to the top.
    private func select(_ tab: LibraryTab?) {
        let browseView = tab.map { browseViews[$0.id] ?? BrowseView($0.root, in: navigator) }
        if let tab { browseViews[tab.id] = browseView }
        if tab?.id == selectedTabID { (browseView?.list ?? homeView.list as ScrollView).scroll(to: 0) }
        selectedTabID = tab?.id
        tabContainer.scene { browseView ?? homeView }
        showStatus()
    }

    private func showStatus() {
        let tabs = tabs
        tabBar.label = tr("Library")
        tabBar.tabs = tabs.map { Choice($0.id, $0.root.screenTitle, icon: $0.icon) }
        tabBar.maxVisibleCount = sizeClass.horizontal == .large ? nil : tabs.count(where: \.isPrimary)
        tabBar.selectedIndex = tabs.firstIndex { $0.id == selectedTabID } ?? -1
        homeButton.isOn = selectedTabID == nil
        searchButton.isHidden = !context.allows(.search)
        settingsButton.isHidden = !context.settings.showsSettingsButton
        scanBanner.show(context.library.status)
    }
}

/// A status line with the progress of a scan, or the error that stopped the last one.
private final class ScanBanner: Stack {
    private let label = Label(font: .dynamic(size: 14), lineLimit: 2)
    private let progressBar = LevelBar(thickness: 4)

    init() {
        super.init(.horizontal, spacing: 12)
        progressBar.color = Theme.accent
        minSize(height: 30).scene { [label.flexible(2), progressBar.flexible().maxSize(width: 220)] }
    }

    override var accessibilityLabel: String? { label.text }
    override var accessibilityValue: Double? { progressBar.isHidden ? nil : progressBar.level }

    override func updateProperties() { padding = Insets(horizontal: style.edge + style.inset, vertical: 0) }

    func show(_ status: LibraryStatus) {
        let text = status.scan?.summary ?? status.scanError.map { tr("The scan stopped: %s", $0.screenText) }
        isHidden = text == nil
        label.text = text ?? ""
        label.color = status.isScanning ? Theme.tertiaryText : Theme.warning
        progressBar.isHidden = !status.isScanning
        progressBar.level = status.scan?.fraction.clampedToUnit ?? 0
    }
}
