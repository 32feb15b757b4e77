import TactusCore
import TactusGraphics
import TactusUI

/// One tab of a `TabBar`: a title, and optionally an icon above it or a chevron after it.
final class TabButton: FlatButton {
    /// The content and the state of a tab.
    struct Content: Equatable {
        var title: String
        var icon: Icon?
        var font: Font
        var isSelected: Bool
        /// Whether the button has a chevron, because it opens the sheet of all tabs.
        var isMenu = false
    }

    private static let underlineHeight = 3.0

    var content = Content(title: "", font: .title, isSelected: false) {
        didSet { if content != oldValue { setNeedsDisplay() } }
    }

    override var accessibilityLabel: String? { content.title }
    override var accessibilityValue: Double? { content.isSelected ? 1 : 0 }

    override func configureAccessibility(_ accessibility: inout Accessibility) {
        super.configureAccessibility(&accessibility)
        accessibility.role = content.isMenu ? .button : .tab
        accessibility.isOn = content.isSelected && !content.isMenu
    }

    override func draw(on canvas: Canvas) {
        super.draw(on: canvas)
        let font = theme.resolve(content.font)
        var color = content.isSelected ? Theme.text : Theme.dimText
        var remaining = canvas.bounds
        if let icon = content.icon {
            let iconAreaHeight = metrics.iconSide + theme.spacing.small
            remaining = remaining.placing(Size(width: remaining.width, height: iconAreaHeight + font.lineHeight))
            let iconArea = remaining.cut(iconAreaHeight, from: .top)
            if content.isSelected {
                color = Theme.accent
                let pill = iconArea.placing(Size(width: 2.2 * metrics.iconSide, height: iconAreaHeight))
                canvas.fill(pill, with: color.opacity(0.18), shape: .capsule)
            }
            canvas.draw(icon, in: iconArea.placing(Size(square: metrics.iconSide)), color: color)
        } else if content.isMenu {
            remaining.cut(theme.spacing.small, from: .right)
            let chevron = remaining.cut(font.size, from: .right).placing(Size(square: font.size * 0.85))
            canvas.draw(.chevronDown, in: chevron, color: Theme.dimText)
        } else if content.isSelected {
            let underline = remaining.placing(Size(width: font.size, height: Self.underlineHeight))
            let offset = Point(x: 0, y: font.lineHeight / 2 + Self.underlineHeight)
            canvas.fill(underline.offset(by: offset), with: Theme.accent, shape: .capsule)
        }
        canvas.draw(content.title, in: remaining, font: font, color: color, alignment: .center)
    }
}
