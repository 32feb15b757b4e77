import TactusCore
import TactusGraphics
import TactusUI

/// A row of a form: a title with an optional icon and subtitle, and then a value, a chevron or a widget.
///
/// A tap anywhere on the row toggles a `Switch` accessory. In a narrow window, the value and any other accessory go
/// below the title.
public final class ListRow: FlatButton {
    /// The widest that the value may be beside the title, in points.
    private static let maxDetailWidth = 280.0
    /// The width that the title keeps beside an accessory, in points.
    private static let minTitleWidth = 170.0
    private static let minHeight = 58.0

    /// The title, which is also the spoken name.
    public var title: String { didSet { if title != oldValue { setNeedsUpdate() } } }
    /// The help text below the title.
    public var subtitle: String? { didSet { if subtitle != oldValue { setNeedsUpdate() } } }
    /// The current value, as text.
    public var detail: String? { didSet { if detail != oldValue { setNeedsUpdate() } } }
    /// The icon before the title.
    public var icon: Icon? { didSet { if icon != oldValue { setNeedsUpdate() } } }
    /// The widget at the end of the row.
    public var accessory: View? { didSet { if accessory !== oldValue { setNeedsUpdate() } } }
    /// Whether a chevron shows that the row opens a page.
    public var showsChevron = false { didSet { if showsChevron != oldValue { setNeedsUpdate() } } }
    /// Whether the title and the icon have the colour of an action that deletes something.
    public var isDestructive = false { didSet { if isDestructive != oldValue { setNeedsUpdate() } } }

    private let iconView = IconView(nil)
    private let titleLabel = Label(font: .dynamic(size: 18, weight: .medium), lineLimit: 3)
    private let subtitleLabel = Label(font: .caption, color: Theme.dimText, lineLimit: 8)
    private let detailLabel = Label(font: .dynamic(size: 17), color: Theme.dimText, lineLimit: 2)
    private let chevron = IconView(.chevronForward, side: 20, color: Theme.dimText)
    private let textColumn = Stack(.vertical, alignment: .fill).flexible()
    private let line = Stack(.horizontal)
    private let column = Stack(.vertical, alignment: .fill)

    /// Creates a row that calls `action` when it is tapped, unless it has an `accessory` that takes touches.
    public init(
        _ title: String, subtitle: String? = nil, icon: Icon? = nil, accessory: View? = nil,
        action: (() -> Void)? = nil
    ) {
        self.title = title
        self.subtitle = subtitle
        self.icon = icon
        self.accessory = accessory
        super.init()
        if let action { self.action = action }
        addSubview(column)
        updateProperties()
    }

    public override var isControl: Bool { !hasInteractiveAccessory }
    public override var accessibilityLabel: String? { detail.map { "\(title): \($0)" } ?? title }
    public override var accessibilityValue: Double? { toggle?.accessibilityValue }

    public override func configureAccessibility(_ accessibility: inout Accessibility) {
        super.configureAccessibility(&accessibility)
        accessibility.label = title
        let texts = [detail, subtitle].compactMap { $0 }
        accessibility.value = texts.isEmpty ? nil : texts.joined(separator: ", ")
        accessibility.isOn = toggle?.isOn
        accessibility.isEnabled = isEnabled && toggle?.isEnabled != false
        accessibility.role = hasInteractiveAccessory ? .group : toggle == nil ? .button : .toggle
    }

    public override func updateProperties() {
        super.updateProperties()
        let isNarrow = sizeClass.horizontal == .compact
        let isAccessoryBelow = isNarrow && hasInteractiveAccessory
        iconView.icon = icon
        iconView.side = metrics.iconSide
        iconView.color = isDestructive ? Theme.destructive : Theme.secondaryText
        titleLabel.text = title
        titleLabel.color = isDestructive ? Theme.destructive : Theme.text
        subtitleLabel.text = subtitle ?? ""
        detailLabel.text = detail ?? ""
        detailLabel.maxSize(width: isNarrow ? .infinity : Self.maxDetailWidth)
        if let toggle {
            toggle.isInteractive = false
            action = { [weak toggle] in toggle?.toggle() }
        }
        textColumn.minSize(width: isNarrow || detail == nil && !hasInteractiveAccessory ? 0 : Self.minTitleWidth)
        textColumn.margin(Insets(horizontal: 0, vertical: theme.spacing.small)).scene {
            titleLabel
            if isNarrow, detail != nil { detailLabel }
            if subtitle != nil { subtitleLabel }
        }
        line.spacing = theme.spacing.medium
        line.minSize(height: isAccessoryBelow ? 0 : Self.minHeight)
        line.scene {
            if icon != nil { iconView }
            textColumn
            if !isNarrow, detail != nil { detailLabel }
            if !isAccessoryBelow, let accessory { accessory }
            if showsChevron { chevron }
        }
        column.padding(Insets(horizontal: theme.spacing.medium, vertical: 0)).scene {
            line
            if isAccessoryBelow, let accessory { accessory }
        }
    }

    private var toggle: Switch? { accessory as? Switch }

    private var hasInteractiveAccessory: Bool {
        guard let accessory, toggle == nil else { return false }
        return accessory.isControl || accessory.descendants.contains(where: \.isControl)
    }
}

extension ListRow: Focusable {
    /// Runs the row's action. It is nil if the accessory takes the focus instead.
    public var focusAction: FocusAction? { isEnabled && !hasInteractiveAccessory ? .press(action) : nil }
}
