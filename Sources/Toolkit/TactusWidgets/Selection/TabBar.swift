import TactusCore
import TactusGraphics
import TactusLocalization
import TactusUI

/// A row of tabs that selects one of several pages. Tabs that do not fit are in a sheet behind a More button.
public final class TabBar: View {
    /// The font sizes that are tried in turn, for tabs without and with icons.
    private static let fontSizes = (plain: [22.0, 20, 18], withIcons: [14.0])

    /// The spoken name, which is also the title of the sheet.
    public var label: String
    /// The tabs, in order. The view id of each is `tab.` followed by its id.
    public var tabs: [Choice] { didSet { if tabs != oldValue { makeButtons() } } }
    /// The index of the selected tab. Setting it does not call ``onChange``.
    public var selectedIndex: Int { didSet { if selectedIndex != oldValue { invalidateIntrinsicContentSize() } } }
    /// The number of tabs after which the others are only in the sheet, or nil to show as many as fit.
    public var maxVisibleCount: Int? { didSet { if maxVisibleCount != oldValue { invalidateIntrinsicContentSize() } } }
    /// Whether tabs that all have icons show them above their titles, and share the bar's width.
    public var showsIcons = true { didSet { invalidateIntrinsicContentSize() } }
    /// Called with the index of each tab that the user taps, even if it is already selected.
    public var onChange: (Int) -> Void

    private var buttons: [TabButton] = []
    private let moreButton = GlyphButton(.more).id("tabs.more")
    /// The button that replaces all others if only one tab fits.
    private let menuButton = TabButton().id("tabs")
    private weak var sheet: Sheet?

    /// Creates a bar. `label` is not drawn on it.
    public init(_ label: String, tabs: [Choice], selectedIndex: Int = 0, onChange: @escaping (Int) -> Void = { _ in }) {
        self.label = label
        self.tabs = tabs
        self.selectedIndex = selectedIndex
        self.onChange = onChange
        super.init()
        moreButton.action = { [unowned self] in showSheet() }
        menuButton.action = moreButton.action
        makeButtons()
    }

    public override var accessibilityLabel: String? { label }

    public override func configureAccessibility(_ accessibility: inout Accessibility) {
        super.configureAccessibility(&accessibility)
        accessibility.role = .list
    }

    public override func updateProperties() { moreButton.caption = tr("More") }

    public override func windowDidChange() { if window == nil { sheet?.removeFromSuperview() } }

    public override func sizeThatFits(_ available: Size) -> Size {
        let font = fonts[0]
        let iconHeight = hasIcons ? metrics.iconSide : 0
        let contentHeight = iconHeight + theme.resolve(font).lineHeight + 3 * theme.spacing.small
        return Size(
            width: min(available.width, getWidth(of: getVisibleIndices(count: visibleLimit), in: font)),
            height: max(metrics.controlSide, contentHeight))
    }

    public override func layoutSubviews() {
        let arrangement = findArrangement()
        let indices = arrangement?.indices ?? []
        let font = arrangement?.font ?? fonts[fonts.count - 1]
        var remaining = bounds
        let extraWidth = hasIcons ? (bounds.width - getWidth(of: indices, in: font)) / Double(max(1, indices.count)) : 0
        for (index, button) in buttons.enumerated() {
            button.isHidden = !indices.contains(index)
            button.content = TabButton.Content(
                title: tabs[index].title, icon: hasIcons ? tabs[index].icon : nil, font: font,
                isSelected: index == selectedIndex)
            if !button.isHidden {
                button.frame = remaining.cut(getWidth(ofTab: index, in: font) + extraWidth, from: .left)
            }
        }
        moreButton.isHidden = arrangement == nil || indices.count == tabs.count
        moreButton.frame = remaining.cut(moreButtonWidth, from: .left)
        menuButton.isHidden = arrangement != nil || tabs.isEmpty
        let title = tabs.getElement(at: selectedIndex)?.title ?? label
        let menuFont = Font.dynamic(size: 20, weight: .bold)
        let menuWidth = width(of: title, in: menuFont) + theme.resolve(menuFont).size + theme.spacing.large
        menuButton.content = TabButton.Content(title: title, font: menuFont, isSelected: true, isMenu: true)
        menuButton.frame = Rect(
            x: 0, y: 0, width: max(moreButtonWidth, min(bounds.width, menuWidth)), height: bounds.height)
    }

    private var hasIcons: Bool { showsIcons && tabs.allSatisfy { $0.icon != nil } }
    private var visibleLimit: Int { (maxVisibleCount ?? .max).clamped(to: 0...tabs.count) }
    private var moreButtonWidth: Double { metrics.controlSide + metrics.pixelSide }

    private var fonts: [Font] {
        let sizes = hasIcons ? Self.fontSizes.withIcons : Self.fontSizes.plain
        return sizes.map { .dynamic(size: $0, weight: hasIcons ? .semibold : .bold) }
    }

    /// Returns the most tabs that fit, in the largest font for that number, or nil if fewer than two fit.
    private func findArrangement() -> (indices: [Int], font: Font)? {
        for count in stride(from: visibleLimit, through: min(2, tabs.count), by: -1) {
            let indices = getVisibleIndices(count: count)
            let font = fonts.first { getWidth(of: indices, in: $0) <= bounds.width + 1e-6 }
            if let font { return (indices, font) }
        }
        return nil
    }

    /// Returns the indices of the first `count` tabs, of which the last is replaced by the selected one if necessary.
    private func getVisibleIndices(count: Int) -> [Int] {
        let indices = Array(0..<count)
        return count > 0 && (count..<tabs.count).contains(selectedIndex)
            ? indices.dropLast() + [selectedIndex] : indices
    }

    /// Returns the width of the tabs at `indices`, plus that of the More button if any tab is omitted.
    private func getWidth(of indices: [Int], in font: Font) -> Double {
        indices.reduce(indices.count < tabs.count ? moreButtonWidth : 0) { $0 + getWidth(ofTab: $1, in: font) }
    }

    private func getWidth(ofTab index: Int, in font: Font) -> Double {
        max(moreButtonWidth, width(of: tabs[index].title, in: font) + font.size * 1.1)
    }

    private func makeButtons() {
        buttons = tabs.enumerated().map { index, tab in
            let button = TabButton().id("tab." + tab.id)
            button.action = { [weak self] in self?.select(index) }
            return button
        }
        sheet?.removeFromSuperview()
        scene { buttons + [menuButton, moreButton] }
    }

    private func select(_ index: Int) {
        selectedIndex = index
        onChange(index)
    }

    /// Lists every tab, except on a large screen, where the bar has most of them and the sheet has only the rest.
    private func showSheet() {
        let listedTabs = tabs.enumerated().filter { sizeClass.horizontal < .large || buttons[$0.offset].isHidden }
        let actions = listedTabs.map { index, tab in
            Action(tab.id, tab.title, icon: tab.icon, isOn: index == selectedIndex) { [weak self] in self?.select(index)
            }
        }
        let newSheet = Sheet(title: label, actions: actions)
        sheet = newSheet
        newSheet.show(in: window)
    }
}
