import TactusCore
import TactusGraphics
import TactusUI

/// A row of a picker or a sheet. While it is selected, the whole row is filled with the accent colour.
final class OptionRow: FlatButton {
    /// The content and the state of a row.
    struct Content: Equatable {
        var choice: Choice
        var isSelected = false
        /// Whether the row is one of several exclusive options, and so has a radio button.
        var isExclusive = false
        var isDestructive = false
    }

    static func getTitleFont(for metrics: Metrics) -> Font {
        .dynamic(size: 18 * metrics.controlTextScale, weight: .medium)
    }

    var content = Content(choice: "") { didSet { if content != oldValue { setNeedsDisplay() } } }

    override init() {
        super.init()
        shapeTextInBackground()
    }

    override var accessibilityLabel: String? { content.choice.title }
    override var accessibilityValue: Double? { content.isSelected ? 1 : content.isExclusive ? 0 : nil }

    override func configureAccessibility(_ accessibility: inout Accessibility) {
        super.configureAccessibility(&accessibility)
        accessibility.role = content.isExclusive ? .option : .button
        accessibility.value = content.choice.subtitle
        accessibility.isOn = content.isSelected
    }

    override func draw(on canvas: Canvas) {
        if content.isSelected {
            let face = canvas.bounds.inset(by: Insets(all: theme.spacing.small / 2))
            canvas.fill(face, with: Theme.accent, shape: .squircle(radius: theme.cornerRadius))
        }
        super.draw(on: canvas)
        let color = content.isSelected ? Theme.accentText : content.isDestructive ? Theme.destructive : Theme.text
        var remaining = canvas.bounds.inset(by: Insets(horizontal: theme.spacing.medium, vertical: 0))
        func drawIcon(_ icon: Icon?, at edge: Rect.Edge) {
            guard let icon else { return }
            let area = remaining.cut(metrics.iconSide, from: edge, gap: theme.spacing.medium)
            canvas.draw(icon, in: area.placing(Size(square: metrics.iconSide)), color: color)
        }
        let stateIcon: Icon? = content.isSelected ? .radioOn : .radioOff
        drawIcon(content.isExclusive ? stateIcon : content.choice.icon, at: .left)
        drawIcon(content.isExclusive ? content.choice.icon : content.isSelected ? .check : nil, at: .right)

        let titleFont = Self.getTitleFont(for: metrics)
        let lineHeight = theme.resolve(titleFont).lineHeight
        var lineLimit = remaining.height >= 2 * lineHeight ? 2 : 1
        if let subtitle = content.choice.subtitle {
            let subtitleHeight = theme.resolve(Font.caption).lineHeight
            lineLimit = 1
            remaining = remaining.placing(Size(width: remaining.width, height: lineHeight + subtitleHeight))
            canvas.draw(
                subtitle, in: remaining.cut(subtitleHeight, from: .bottom), font: .caption,
                color: content.isSelected ? color : Theme.dimText)
        }
        let title = TextRequest(
            content.choice.title, font: titleFont, width: remaining.width, lineLimit: lineLimit)
        canvas.draw(title, in: remaining, color: color)
    }
}
