import TactusCore
import TactusGraphics
import TactusUI

/// A capsule button with a title. Where the title does not fit, it shows its icon alone, or else wraps the title.
public final class TextButton: FlatButton {
    /// The visual weight of a button.
    public enum Prominence: Sendable {
        /// The default action, filled with the accent colour.
        case primary
        /// Any other action.
        case secondary
        /// An action that deletes something.
        case destructive
    }

    /// The title, which is also the spoken name.
    public var title: String { didSet { if title != oldValue { invalidateContent() } } }
    /// The icon before the title.
    public var icon: Icon? { didSet { if icon != oldValue { invalidateContent() } } }
    /// The font of the title.
    public var font = Font.headline { didSet { if font != oldValue { invalidateContent() } } }
    /// The visual weight, which selects the colours.
    public var prominence: Prominence { didSet { if prominence != oldValue { setNeedsDisplay() } } }

    /// Creates a button that calls `action` when it is tapped.
    public init(
        _ title: String = "", icon: Icon? = nil, prominence: Prominence = .primary, action: @escaping () -> Void = {}
    ) {
        self.title = title
        self.icon = icon
        self.prominence = prominence
        super.init()
        self.action = action
    }

    public override var accessibilityLabel: String? { title }

    public override func sizeThatFits(_ available: Size) -> Size {
        let side = metrics.controlSide
        let margins = 2 * theme.spacing.large
        let lineHeight = theme.resolve(font).lineHeight
        let height = max(side, lineHeight + margins / 2)
        for contentWidth in [titleWidth + iconWidth, titleWidth] where contentWidth + margins <= available.width {
            return Size(width: max(side, contentWidth + margins), height: height)
        }
        if icon != nil { return Size(square: height) }
        let wraps = titleWidth + margins / 2 > available.width
        return Size(width: max(side, available.width), height: wraps ? max(side, 2 * lineHeight + margins / 2) : height)
    }

    public override func draw(on canvas: Canvas) {
        let opacity = isEnabled ? 1 : Self.disabledOpacity
        let color = colors.content.opacity(opacity)
        var face = makeFaceRect(in: canvas.bounds).inset(by: Insets(horizontal: theme.spacing.small / 2, vertical: 0))
        let textWidth = face.width - 2 * theme.spacing.medium + theme.spacing.small
        let showsTitle = icon == nil || titleWidth <= textWidth
        if !showsTitle { face = face.placing(Size(square: min(face.width, face.height))) }
        canvas.fill(face, with: colors.fill.opacity(opacity), shape: .capsule)
        if isPressed { canvas.fill(face, with: color.opacity(0.2), shape: .capsule) }
        if let icon, !showsTitle {
            return canvas.draw(icon, in: face.placing(Size(square: metrics.iconSide)), color: color)
        }
        var content = face.placing(Size(width: textWidth, height: face.height))
        if let icon, titleWidth + iconWidth <= textWidth {
            content = face.placing(Size(width: titleWidth + iconWidth, height: face.height))
            let iconArea = content.cut(metrics.iconSide, from: .left, gap: theme.spacing.small)
            canvas.draw(icon, in: iconArea.placing(Size(square: metrics.iconSide)), color: color)
        }
        let request = TextRequest(title, font: font, width: content.width + 1, lineLimit: 2, isCentered: true)
        canvas.draw(request, in: content, color: color, alignment: .center)
    }

    private var titleWidth: Double { width(of: title, in: font).rounded(.up) }
    private var iconWidth: Double { icon == nil ? 0 : metrics.iconSide + theme.spacing.small }

    private var colors: (fill: Color, content: Color) {
        switch prominence {
        case .primary: (Theme.accent, Theme.accentText)
        case .secondary: (Theme.highlight.opacity(0.6), Theme.text)
        case .destructive: (Theme.destructive, Theme.inverseText)
        }
    }

    private func invalidateContent() {
        setNeedsDisplay()
        invalidateIntrinsicContentSize()
    }
}
