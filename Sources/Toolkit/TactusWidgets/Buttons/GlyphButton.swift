import TactusCore
import TactusGraphics
import TactusUI

/// A flat button with an icon, which has the accent colour while `isOn` is true.
open class GlyphButton: FlatButton {
    /// The icon. With nil the button is empty.
    public var icon: Icon? { didSet { glyph.icon = icon } }
    /// Whether the mode that the button controls is enabled.
    public var isOn = false {
        didSet {
            glyph.color = isOn ? Theme.accent : color
            if isOn != oldValue { setNeedsDisplay() }
        }
    }
    /// The name of the button, which is spoken and not drawn.
    public var caption: String?

    private let color: Color
    private let glyph: IconView

    /// Creates a button that draws `icon` in `color` while it is off.
    public init(_ icon: Icon?, color: Color = Theme.secondaryText) {
        self.icon = icon
        self.color = color
        glyph = IconView(icon, color: color)
        super.init()
        addSubview(glyph)
    }

    open override var accessibilityLabel: String? { caption }
    open override var accessibilityValue: Double? { isOn ? 1 : nil }

    open override func configureAccessibility(_ accessibility: inout Accessibility) {
        super.configureAccessibility(&accessibility)
        accessibility.isOn = isOn
    }

    open override func updateProperties() {
        super.updateProperties()
        glyph.side = metrics.iconSide
    }

    open override func draw(on canvas: Canvas) {
        super.draw(on: canvas)
        let disc = canvas.bounds.placing(Size(square: metrics.iconSide * 1.75))
        canvas.fill(disc, with: Theme.accent.opacity(isOn ? 0.16 : 0), shape: .capsule)
    }
}
