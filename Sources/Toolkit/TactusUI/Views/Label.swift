import TactusCore
import TactusGraphics

/// A view of plain text in any script. It interprets no markup. Text that does not fit wraps, and then ends in an
/// ellipsis.
public final class Label: View {
    /// The text. Control characters, including line breaks, have no effect, so use one label for each paragraph.
    public var text: String { didSet { if text != oldValue { contentChanged() } } }
    /// The typeface and its size.
    public var font: Font { didSet { if font != oldValue { contentChanged() } } }
    /// The colour of all the text.
    public var color: Color { didSet { if color != oldValue { setNeedsDisplay() } } }
    /// The maximum number of lines.
    public var lineLimit: Int { didSet { if lineLimit != oldValue { contentChanged() } } }
    /// The horizontal alignment of text that is narrower than the view.
    public var alignment: Alignment { didSet { if alignment != oldValue { setNeedsDisplay() } } }

    /// Creates a label that wraps `text` to at most `lineLimit` lines.
    public init(
        _ text: String = "", font: Font = .body, color: Color = Theme.text, lineLimit: Int = 1,
        alignment: Alignment = .start
    ) {
        self.text = text
        self.font = font
        self.color = color
        self.lineLimit = lineLimit
        self.alignment = alignment
    }

    /// Creates a label that calls `text` again when the language, or observed state that it reads, changes.
    public convenience init(
        font: Font = .body, color: Color = Theme.text, lineLimit: Int = 1, alignment: Alignment = .start,
        text: @escaping () -> String
    ) {
        self.init("", font: font, color: color, lineLimit: lineLimit, alignment: alignment)
        bind { $0.text = text() }
    }

    /// Whether the text ends in an ellipsis at this width.
    public func isTruncated(atWidth width: Double) -> Bool { block(width: width)?.isTruncated ?? false }

    public override var accessibilityLabel: String? { text }

    public override func sizeThatFits(_ available: Size) -> Size {
        guard let size = block(width: available.width).map({ metrics.roundedUp($0.size) }) else { return .zero }
        return Size(width: min(size.width, available.width), height: size.height)
    }

    public override func draw(on canvas: Canvas) {
        guard let block = block(width: frame.width) else { return }
        canvas.draw(block, at: canvas.bounds.placing(block.size, horizontally: alignment).origin, color: color)
    }

    private func block(width: Double) -> TextBlock? {
        guard !text.isEmpty else { return nil }
        let font = environment.theme.resolve(font)
        return rasterizer.paragraph(
            TextRequest(text, font: font, width: width, lineLimit: lineLimit, isCentered: alignment == .center))
    }

    private func contentChanged() {
        setNeedsDisplay()
        invalidateIntrinsicContentSize()
    }
}
