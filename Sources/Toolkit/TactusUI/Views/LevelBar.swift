import TactusCore
import TactusGraphics

/// A bar with round ends that is filled from its leading edge: progress, a level, or a slider's track.
public final class LevelBar: View {
    /// The filled fraction, from 0 to 1.
    public var level = 0.0 { didSet { if level != oldValue { setNeedsDisplay() } } }
    /// The height of the bar in points. The bar is centred vertically.
    public var thickness: Double { didSet { if thickness != oldValue { setNeedsDisplay() } } }
    /// The colour of the filled part.
    public var color = Theme.text { didSet { if color != oldValue { setNeedsDisplay() } } }
    /// The colour of the unfilled part.
    public var emptyColor = Theme.separator { didSet { setNeedsDisplay() } }

    /// Makes an empty bar, `thickness` points high.
    public init(thickness: Double = 6) { self.thickness = thickness }

    public override var accessibilityValue: Double? { level }

    public override func sizeThatFits(_ available: Size) -> Size { Size(width: 120, height: thickness) }

    public override func draw(on canvas: Canvas) {
        let bar = canvas.bounds.placing(metrics.roundedUp(Size(square: thickness)), horizontally: .fill)
        var empty = bar
        let filled = empty.cut(bar.width * level.clampedToUnit, from: .left)
        canvas.clip(to: filled) { canvas.fill(bar, with: color, shape: .capsule) }
        canvas.clip(to: empty) { canvas.fill(bar, with: emptyColor, shape: .capsule) }
    }
}
