import TactusCore
import TactusGraphics
import TactusUI
import TactusUIComponents

/// An icon button on a dark disc, which is legible on any cover.
final class CoverButton: Button {
    var icon: Icon { didSet { if icon != oldValue { setNeedsDisplay() } } }
    var isOn = false { didSet { if isOn != oldValue { setNeedsDisplay() } } }

    /// Whether the button is on the cover. Elsewhere it has no disc.
    var isOnCover = true { didSet { if isOnCover != oldValue { setNeedsDisplay() } } }

    init(_ icon: Icon) {
        self.icon = icon
        super.init {}
    }

    override var accessibilityValue: Double? { isOn ? 1 : 0 }

    override func draw(on canvas: Canvas) {
        super.draw(on: canvas)
        let disc = canvas.bounds.placing(
            Size(square: min(frame.width, max(frame.width * 0.56, 36 * metrics.controlZoom))))
        canvas.fill(disc, with: Theme.windowBackground.opacity(isOnCover ? 0.72 : 0), shape: .capsule)
        canvas.draw(icon, in: disc.placing(Size(square: disc.width * 0.58)), color: isOn ? Theme.accent : Theme.text)
    }
}
