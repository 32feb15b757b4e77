import TactusCore
import TactusGraphics

/// A view that draws a centred icon.
public final class IconView: View {
    /// The icon. With nil the view is empty, and keeps its size.
    public var icon: Icon? { didSet { if icon != oldValue { setNeedsDisplay() } } }
    /// The colour of all the icon's parts.
    public var color: Color { didSet { if color != oldValue { setNeedsDisplay() } } }
    /// The width and height of the icon's grid, in points.
    public var side: Double {
        didSet {
            guard side != oldValue else { return }
            setNeedsDisplay()
            invalidateIntrinsicContentSize()
        }
    }

    /// Creates a view that draws `icon` at `side` by `side` points.
    public init(_ icon: Icon?, side: Double = 28, color: Color = Theme.text) {
        self.icon = icon
        self.side = side
        self.color = color
    }

    public override func sizeThatFits(_ available: Size) -> Size { Size(square: side) }

    public override func draw(on canvas: Canvas) {
        guard let icon else { return }
        canvas.draw(icon, in: canvas.bounds.placing(metrics.roundedUp(Size(square: side))), color: color)
    }
}
