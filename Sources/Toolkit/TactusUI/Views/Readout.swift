import TactusCore
import TactusGraphics

/// A label for a number that changes often, such as a time. Its digits are tabular, so they never jitter. Each is
/// rasterised once, so a change shapes no text and repaints only the digits that differ.
public final class Readout: View {
    /// The number, as text.
    public var text: String {
        didSet { if text != oldValue { contentChanged(resizing: text.count != oldValue.count) } }
    }
    /// The text after `text`, such as a unit or a total, which is drawn in `suffixColor`.
    public var suffix = "" { didSet { if suffix != oldValue { contentChanged(resizing: true) } } }
    /// The typeface and its size. Digits always get one width.
    public var font: Font { didSet { if font != oldValue { contentChanged(resizing: true) } } }
    /// The colour of ``text``.
    public var color: Color { didSet { setNeedsDisplay() } }
    /// The colour of ``suffix``.
    public var suffixColor: Color { didSet { setNeedsDisplay() } }
    /// The horizontal alignment of text that is narrower than the view.
    public var alignment: Alignment { didSet { setNeedsDisplay() } }

    private var glyphs: [Character: TextBlock] = [:]
    /// The font and density that `glyphs` were shaped with.
    private var glyphSource: (font: Font, pixelsPerPoint: Size)?

    /// The background shaping of the ten digits.
    private var job: Subscription?

    /// Creates a readout with an empty ``suffix``, whose colour is `color` at 70% opacity.
    public init(_ text: String = "", font: Font = .body, color: Color = Theme.text, alignment: Alignment = .start) {
        self.text = text
        self.font = font
        self.color = color
        self.alignment = alignment
        suffixColor = color.opacity(0.7)
    }

    public override var accessibilityLabel: String? { text + suffix }

    public override func sizeThatFits(_ available: Size) -> Size { size(of: blocks()) }

    public override func draw(on canvas: Canvas) {
        let blocks = blocks()
        let count = text.count
        let line = canvas.bounds.placing(size(of: blocks), horizontally: alignment)
        var advance = 0.0
        for (index, block) in blocks.enumerated() {
            // Digits read from left to right in every script, so their order is reversed for a mirrored canvas.
            let x = isRightToLeft ? line.maxX - advance - block.size.width : line.x + advance
            canvas.draw(block, at: Point(x: x, y: line.y), color: index < count ? color : suffixColor)
            advance += block.size.width
        }
    }

    private var resolvedFont: Font { environment.theme.resolve(font) }

    private func size(of blocks: [TextBlock]) -> Size {
        metrics.roundedUp(Size(width: blocks.reduce(0) { $0 + $1.size.width }, height: resolvedFont.lineHeight))
    }

    /// Returns one text block for each character of `text`, and one for the suffix.
    private func blocks() -> [TextBlock] {
        guard let window else { return [] }
        let font = resolvedFont
        var tabular = font
        tabular.hasTabularDigits = true
        if glyphSource?.font != font || glyphSource?.pixelsPerPoint != metrics.pixelsPerPoint {
            glyphs = [:]
            glyphSource = (font, metrics.pixelsPerPoint)
            prepareDigits(in: tabular, for: window)
        }
        let digits = text.map { character in
            if let glyph = glyphs[character] { return glyph }
            let request = TextRequest(String(character), font: tabular)
            let glyph = window.backgroundTexts[request] ?? window.rasterizer.text(request)
            glyphs[character] = glyph
            return glyph
        }
        return suffix.isEmpty ? digits : digits + [window.rasterizer.text(TextRequest(suffix, font: tabular))]
    }

    /// Shapes all ten digits in advance, so that no later frame has to.
    private func prepareDigits(in font: Font, for window: Window) {
        guard window.renderQueue.isInBackground else { return }
        let requests = (0...9).map { TextRequest(String($0), font: font) }.filter { window.backgroundTexts[$0] == nil }
        if !requests.isEmpty { job = window.shapeInBackground(requests) }
    }

    private func contentChanged(resizing: Bool) {
        setNeedsDisplay()
        if resizing { invalidateIntrinsicContentSize() }
    }
}
