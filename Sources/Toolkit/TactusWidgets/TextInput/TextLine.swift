import TactusCore
import TactusGraphics
import TactusUI

/// The text and the caret of a `TextField`. The caret does not blink, so an idle field needs no frames.
final class TextLine: View {
    /// The visible state of a field.
    struct Content: Equatable {
        var textBeforeCaret = ""
        var textAfterCaret = ""
        var placeholder = ""
        var showsCaret = false
    }

    static let font = Font.dynamic(size: 20, weight: .medium)
    /// The number of characters on each side of the caret that are shaped, which is more than any field shows.
    private static let maxShapedCount = 200
    private static let caretWidth = 2.0

    var content = Content() { didSet { if content != oldValue { setNeedsDisplay() } } }

    /// Returns the number of characters from the caret to the boundary nearest to `x`, which is negative before it.
    func countCharacters(to x: Double) -> Int {
        let text = Array(shapedText)
        let target = x + scrollOffset
        func getBoundary(_ index: Int) -> Double { width(of: String(text[..<index]), in: Self.font) }
        var lowerIndex = 0
        var upperIndex = text.count
        while upperIndex - lowerIndex > 1 {
            let middleIndex = (lowerIndex + upperIndex) / 2
            if getBoundary(middleIndex) <= target { lowerIndex = middleIndex } else { upperIndex = middleIndex }
        }
        let isNearerToLower = target - getBoundary(lowerIndex) < getBoundary(upperIndex) - target
        return (isNearerToLower ? lowerIndex : upperIndex) - shapedPrefix.count
    }

    override func sizeThatFits(_ available: Size) -> Size {
        Size(width: min(available.width, 240), height: theme.resolve(Self.font).lineHeight)
    }

    override func draw(on canvas: Canvas) {
        if shapedText.isEmpty {
            let area = canvas.bounds.inset(by: Insets(left: content.showsCaret ? 3 * Self.caretWidth : 0))
            canvas.draw(content.placeholder, in: area, font: .body, color: Theme.dimText)
        }
        canvas.clip(to: canvas.bounds) {
            let line = canvas.bounds.offset(by: Point(x: -scrollOffset, y: 0))
            canvas.draw(TextRequest(shapedText, font: Self.font), in: line, color: Theme.text)
        }
        guard content.showsCaret else { return }
        let caretSize = Size(width: Self.caretWidth, height: theme.resolve(Self.font).lineHeight)
        let caret = canvas.bounds.placing(caretSize, horizontally: .start)
        canvas.fill(caret.offset(by: Point(x: caretX - scrollOffset, y: 0)), with: Theme.accent)
    }

    private var shapedPrefix: String { String(content.textBeforeCaret.suffix(Self.maxShapedCount)) }
    private var shapedText: String { shapedPrefix + content.textAfterCaret.prefix(Self.maxShapedCount) }
    private var caretX: Double { width(of: shapedPrefix, in: Self.font) }

    /// The width of the text that is hidden at the start, so that some text is visible on each side of the caret.
    private var scrollOffset: Double {
        guard content.showsCaret else { return 0 }
        let overflow = width(of: shapedText, in: Self.font) + Self.caretWidth - bounds.width
        return (caretX - 0.6 * bounds.width).clamped(to: 0...max(0, overflow))
    }
}
