import TactusCore
import TactusGraphics
import TactusUI

/// A list row with one or two lines of text, between optional leading and trailing accessories.
package final class Row: Cell {
    /// The colour of the subtitle and text accessories. Rows over a cover's backdrop need a brighter one.
    package var secondaryColor = Theme.dimText

    /// Whether the row has a rounded background, which separates it from the adjacent column.
    var hasCardBackground = false { didSet { if hasCardBackground != oldValue { setNeedsDisplay() } } }
    /// Whether `accessibilityLabel` includes the subtitle, such as a setting's value.
    package var describesSubtitle = false

    package override var accessibilityLabel: String? {
        guard describesSubtitle, let content, let subtitle = content.subtitle else { return super.accessibilityLabel }
        return "\(content.title): \(subtitle)"
    }

    package override func sizeThatFits(_ available: Size) -> Size {
        Size(width: min(available.width, Style.columnWidth), height: style.row)
    }

    package override var touchArea: Rect {
        bounds.inset(by: Insets(right: menuWidth > 0 ? menuWidth + style.pixel : 0))
    }

    package override func layoutSubviews() {
        menuButton?.frame = bounds.inset(by: Insets(left: bounds.width - menuWidth))
        let area = areas(in: bounds).leading
        cover.isHidden = content?.cover == nil || area.isEmpty
        cover.frame = cover.isHidden ? .zero : area.placing(Size(square: area.width))
    }

    package override func draw(on canvas: Canvas) {
        if hasCardBackground { canvas.drawCard(in: style) }
        super.draw(on: canvas)
        let areas = areas(in: canvas.bounds)
        guard let content else {
            let skeletonSize = Size(width: areas.text.width / 2, height: 14)
            return canvas.fill(
                areas.text.placing(skeletonSize, horizontally: .start), with: Theme.fieldBackground, shape: .capsule)
        }
        let accent = content.isCurrent ? Theme.accent : nil
        draw(
            content.leading, in: areas.leading, alignment: .center, iconColor: accent ?? Theme.secondaryText, on: canvas
        )
        draw(content.trailing, in: areas.trailing, alignment: .end, iconColor: Theme.accent, on: canvas)
        canvas.draw(
            lines: [
                (
                    content.title,
                    style.cellFont(18, content.isHeading ? .bold : content.isCurrent ? .semibold : .medium),
                    content.titleColor
                ),
                (content.subtitle, style.cellFont(15), secondaryColor),
            ], in: areas.text, dispensableStart: content.sharedPrefixLength)
        guard let progress = content.progress else { return }
        let bar = areas.text.inset(by: Insets(bottom: 4)).placing(
            Size(square: 3), horizontally: .fill, vertically: .end)
        canvas.drawProgress(progress, in: bar)
    }

    private func draw(
        _ accessory: CellContent.Accessory?, in area: Rect, alignment: Alignment, iconColor: Color, on canvas: Canvas
    ) {
        guard !area.isEmpty else { return }
        switch accessory {
        case .icon(let icon):
            let color = content?.isDimmed == true ? secondaryColor : iconColor
            canvas.draw(
                icon, in: area.placing(Size(square: 25 * style.textScale), horizontally: alignment),
                color: color)
        case .coverIcon(let icon):
            canvas.fill(
                area.placing(Size(square: area.width)), with: Theme.fieldBackground, shape: .squircle(radius: 5))
            draw(.icon(icon), in: area, alignment: .center, iconColor: iconColor, on: canvas)
        case .text(let text):
            let font = style.cellFont(16).withTabularDigits
            canvas.draw(text, in: area, font: font, color: secondaryColor, alignment: alignment)
        case .chevron:
            canvas.draw(
                .chevronForward, in: area.placing(Size(square: 20), horizontally: alignment), color: secondaryColor)
        case .cover, nil: break
        }
    }

    private var menuWidth: Double { showsMenuButton ? menuButtonSide : 0 }

    /// Divides `bounds` among the accessories and the text. A narrow row omits its trailing text first, and then its
    /// leading accessory.
    private func areas(in bounds: Rect) -> (leading: Rect, text: Rect, trailing: Rect) {
        let style = style
        var remaining = bounds.inset(by: Insets(left: style.inset, right: max(style.inset, menuWidth)))
        func cut(_ accessory: CellContent.Accessory?, from edge: Rect.Edge, leaving minTextWidth: Double) -> Rect {
            let width: Double
            switch accessory {
            case .cover, .coverIcon: width = min(bounds.height * 0.76, 72 * style.textScale)
            case .icon: width = 32 * style.textScale
            case .text(let text): width = max(2, 0.625 * Double(text.count)) * style.cellFont(16).size
            case .chevron: width = 20
            case nil: return .zero
            }
            return remaining.width - width < minTextWidth
                ? .zero : remaining.cut(width, from: edge, gap: style.inset)
        }
        let leading = cut(content?.leading, from: .left, leaving: 120)
        let hasTrailingText = if case .text = content?.trailing { true } else { false }
        let trailing = cut(content?.trailing, from: .right, leaving: hasTrailingText ? 190 : 60)
        return (leading, remaining, trailing)
    }
}

/// A row with trailing buttons.
open class ButtonRow: Stack {
    package let row: Row
    package var buttons: [View] = [] {
        didSet {
            guard !buttons.elementsEqual(oldValue, by: ===) else { return }
            scene { [row] + buttons }
            setNeedsUpdate()
        }
    }

    /// Creates a row with no buttons. It can show a cover only if `thumbnails` is not `nil`.
    public init(thumbnails: ThumbnailCache? = nil) {
        row = Row(thumbnails: thumbnails).flexible()
        super.init(.horizontal, alignment: .fill)
        addSubview(row)
    }

    open override func updateProperties() {
        for button in buttons { button.size(width: style.bar) }
    }
}

extension Canvas {
    /// Draws a progress bar in `rect`, filled to `fraction`, which is from 0 to 1.
    package func drawProgress(_ fraction: Double, in rect: Rect) {
        let filledSize = Size(width: max(rect.height, rect.width * fraction.clampedToUnit), height: rect.height)
        fill(rect, with: Theme.separator, shape: .capsule)
        fill(rect.placing(filledSize, horizontally: .start), with: Theme.accent, shape: .capsule)
    }

    /// Fills the canvas with the rounded background of a card.
    package func drawCard(in style: Style) {
        let card = bounds.inset(by: Insets(all: 3))
        fill(card, with: Theme.fieldBackground.opacity(0.7), shape: .squircle(radius: style.inset))
    }
}
