import TactusCore
import TactusGraphics

/// The outline around the focused view. It looks the view up in each frame, so it follows pages that change.
final class FocusRing: View {
    var target: () -> View? = { nil }
    /// Whether keys change the focused view's value instead of moving the focus.
    var isAdjusting = false { didSet { window?.setNeedsFrame() } }

    override init() {
        super.init()
        isInteractive = false
    }

    override var staysInFront: Bool { true }
    override var accessibilityLabel: String? { target()?.id }
    override var accessibilityValue: Double? { isAdjusting ? 1 : nil }

    override func presentedFrame(_ frame: PixelRect) -> PixelRect { target().map(outline) ?? frame }

    override func addLayers(to layers: inout [Layer], at placement: Placement, in window: Window) {
        // The ring is hidden during a transition, when views are not drawn at their frames.
        guard window.transitions.isEmpty, let frame = target().map(outline), !frame.isEmpty else { return }
        let width = 3.0
        let shape = Shape.rounded(radius: 10)
        func add(_ color: Color, width: Double) {
            layers += window.rasterizer.layers(outlining: frame, with: color, shape: shape, width: width)
        }
        // An inner line in the background's colour keeps the ring visible on a cover of the text's colour.
        add(theme.colors.background.opacity(0.5), width: width * (isAdjusting ? 2 : 1.5))
        add(isAdjusting ? theme.colors.accent : theme.colors.text, width: width * (isAdjusting ? 1.5 : 1))
    }

    /// Returns the ring's frame. It is outset except for a button, since text and sliders fill their frames.
    private func outline(of view: View) -> PixelRect {
        let target = view.placement
        let margin = view is Button ? 0 : 5.0
        return metrics.pixels(metrics.points(target.frame).outset(by: Insets(all: margin))).intersection(target.clip)
    }
}
