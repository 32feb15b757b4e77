import TactusCore
import TactusGraphics
import TactusUI

/// A bold title with an optional subtitle.
package final class Heading: View {
    package var title: String { didSet { if title != oldValue { invalidateText() } } }
    package var subtitle: String? { didSet { if subtitle != oldValue { invalidateText() } } }
    private let size: Double

    package init(_ title: String, subtitle: String? = nil, size: Double = 23) {
        self.title = title
        self.subtitle = subtitle
        self.size = size
        super.init()
        shapeTextInBackground()
    }

    package override var accessibilityLabel: String? { title }

    package override func configureAccessibility(_ accessibility: inout Accessibility) {
        super.configureAccessibility(&accessibility)
        accessibility.role = .heading
        accessibility.value = subtitle
    }

    package override func sizeThatFits(_ available: Size) -> Size {
        let sizes = lines.compactMap { line in
            line.text.map { Size(width: width(of: $0, in: line.font).rounded(.up) + 1, height: line.font.lineHeight) }
        }
        return Size(
            width: min(available.width, sizes.map(\.width).max() ?? 0), height: sizes.map(\.height).reduce(0, +))
    }

    package override func draw(on canvas: Canvas) { canvas.draw(lines: lines, in: canvas.bounds) }

    private var lines: [(text: String?, font: Font, color: Color)] {
        let scale = style.textScale.squareRoot()
        return [
            (title, style.font((subtitle == nil ? size : size - 2) * scale, .bold), Theme.text),
            (subtitle, style.font(15 * scale), Theme.tertiaryText),
        ]
    }

    private func invalidateText() {
        setNeedsDisplay()
        invalidateIntrinsicContentSize()
    }
}

extension Canvas {
    /// Draws `lines` stacked and vertically centred in `rect`. A line whose text is `nil` takes no space.
    /// - Parameter dispensableStart: The number of leading characters of the first line to truncate before its end.
    package func draw(lines: [(text: String?, font: Font, color: Color)], in rect: Rect, dispensableStart: Int = 0) {
        let height = lines.reduce(0) { $0 + ($1.text == nil ? 0 : $1.font.lineHeight) }
        var remaining = rect.placing(Size(width: rect.width, height: height))
        for case (let index, (let text?, let font, let color)) in lines.enumerated() where rect.width > font.size {
            var request = TextRequest(text, font: font, width: rect.width)
            request.dispensableStart = index == 0 ? dispensableStart : 0
            draw(request, in: remaining.cut(font.lineHeight, from: .top), color: color)
        }
    }
}
