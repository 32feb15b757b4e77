import TactusGraphics
import TactusLocalization
import TactusUI
import TactusWidgets

/// The content of a row or a tile.
package struct CellContent: Equatable {
    /// An element before or after the text.
    package enum Accessory: Equatable {
        case cover(CoverSubject)
        case icon(Icon)
        /// An icon on a cover-sized background, which aligns the row with rows that have covers.
        case coverIcon(Icon)
        case text(String)
        /// The arrow of a row that opens a page.
        case chevron
    }

    package var title: String
    package var subtitle: String?
    package var leading: Accessory?
    package var trailing: Accessory?
    /// Whether the item is the one that the player has loaded.
    package var isCurrent = false
    package var isDimmed = false
    /// Whether the row is a section heading.
    package var isHeading = false
    /// The fraction, from 0 to 1, of a progress bar below the text.
    package var progress: Double?
    /// The number of leading characters, in whole words, that `title` shares with an adjacent item's title.
    private(set) var sharedPrefixLength = 0

    package init(_ title: String, subtitle: String? = nil, leading: Accessory? = nil, trailing: Accessory? = nil) {
        self.title = title
        self.subtitle = subtitle
        self.leading = leading
        self.trailing = trailing
    }

    /// Updates `sharedPrefixLength`, so that truncation removes the prefix that the title shares with `neighbours`.
    /// Otherwise all movements of a symphony would read "Symphony No. 9 in D mi…".
    package mutating func distinguish(from neighbours: [String?]) {
        let minSharedLength = 8
        let minUniqueLength = 4
        let lengths = neighbours.map { other in
            guard let other, other != title, other.utf8.starts(with: title.utf8.prefix(minSharedLength)) else {
                return 0
            }
            let common = zip(title.prefix(300), other).prefix(while: ==).count
            // Leaves at least `minUniqueLength` characters, so that "chapter 12" is not shortened to "12".
            let shared = title.prefix(max(0, min(common, title.count - minUniqueLength)))
            return shared.lastIndex { $0.isWhitespace || $0.isPunctuation }.map { shared[...$0].count } ?? shared.count
        }
        sharedPrefixLength = lengths.max() ?? 0
    }

    package var cover: CoverSubject? { if case .cover(let subject) = leading { subject } else { nil } }
    var titleColor: Color { isDimmed ? Theme.dimText : isCurrent ? Theme.accent : Theme.text }
}

/// A list item that responds to a tap and a long press.
package class Cell: FlatButton {
    /// The content, or `nil` while the item is loading.
    package var content: CellContent? {
        didSet {
            guard content != oldValue else { return }
            isPlaceholder = content == nil
            cover.subject = content?.cover
            cover.alpha = content?.isDimmed == true ? 0.35 : 1
            setNeedsLayout()
            setNeedsDisplay()
        }
    }
    package var onHold: (() -> Void)? { didSet { longPress.isEnabled = onHold != nil } }

    /// Whether a button that calls `onHold` is visible. Its view id is `menu.` followed by the cell's.
    package var showsMenuButton = false { didSet { if showsMenuButton != oldValue { updateMenuButton() } } }
    /// An action that the menu button performs, with a plus as its icon, in place of opening the menu.
    package var onAdd: (() -> Void)? { didSet { menuButton?.showsPlus = onAdd != nil } }
    package let cover: CoverView
    /// The button for `showsMenuButton`, which a subclass positions and leaves out of its `touchArea`.
    private(set) var menuButton: CellMenuButton?
    private lazy var longPress = LongPressGestureRecognizer { [weak self] _ in self?.onHold?() }

    package init(thumbnails: ThumbnailCache? = nil) {
        cover = CoverView(thumbnails: thumbnails)
        super.init()
        isPlaceholder = true
        shapeTextInBackground()
        longPress.isEnabled = false
        gesture(longPress).addSubview(cover)
    }

    package override var id: String? { didSet { menuButton?.id = menuButtonID } }
    package override var accessibilityLabel: String? { content?.title }

    package override func configureAccessibility(_ accessibility: inout Accessibility) {
        super.configureAccessibility(&accessibility)
        guard let content else {
            // A hidden row would make the screen reader leave the list.
            accessibility.label = tr("Loading")
            return
        }
        var texts = [content.subtitle]
        if case .text(let text) = content.trailing { texts.append(text) }
        accessibility.label = content.title
        accessibility.value = texts.compactMap { $0 }.joined(separator: ", ")
        accessibility.isOn = content.isCurrent || content.trailing == .icon(.check)
        if content.isHeading { accessibility.role = .heading }
    }

    /// The side of `menuButton`. The extra pixels allow for rounding at the edge of a list.
    var menuButtonSide: Double { style.target + 3 * style.pixel }

    private var menuButtonID: String? { id.map { "menu." + $0 } }

    private func updateMenuButton() {
        menuButton?.removeFromSuperview()
        menuButton = showsMenuButton ? CellMenuButton() : nil
        if let menuButton {
            menuButton.id = menuButtonID
            menuButton.showsPlus = onAdd != nil
            menuButton.action = { [weak self] in (self?.onAdd ?? self?.onHold)?() }
            addSubview(menuButton)
        }
        setNeedsUpdate()
        setNeedsLayout()
        setNeedsDisplay()
    }
}

extension Cell: Focusable {
    package var focusAction: FocusAction? { isEnabled ? .press(action, hold: onHold) : nil }
}
