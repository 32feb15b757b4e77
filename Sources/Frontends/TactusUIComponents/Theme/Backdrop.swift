import TactusCore
import TactusGraphics
import TactusUI

/// A background view that shows a cover, blurred and toned so that all of the theme's text colours are legible on it.
package final class Backdrop: ImageView {
    /// The upper limit of a dark backdrop's relative luminance.
    package nonisolated static let maxLuminance = 0.068

    private let cover: Snapshot
    private var requestedSize: PixelSize?
    private var job: Subscription?

    package init(cover: Surface) {
        self.cover = Snapshot(of: cover)
        super.init()
    }

    package override func windowDidChange() {
        image = nil
        job = nil
        requestedSize = nil
    }

    package override func updateProperties() { requestedSize = nil }

    package override func layoutSubviews() {
        let colors = theme.colors
        let cover = cover
        let size = metrics.pixels(frame).size
        guard size != requestedSize else { return }
        requestedSize = size
        image = nil
        let draw: @Sendable (Rasterizer) -> Surface = { _ in
            Self.render(of: Surface(size: cover.size, pixels: cover.pixels), size: size, colors: colors)
        }
        job = window?.renderQueue.run(draw) { [weak self] in self?.image = $0 }
    }

    /// Renders the backdrop of `cover` at `size`, which is black for high contrast. It is safe to call on the render thread.
    package nonisolated static func render(of cover: Surface, size: PixelSize, colors: Theme.Colors) -> Surface {
        guard colors != .highContrast else { return Surface(size: size, pixels: []) }
        let isDark = Theme(colors: colors).isDark
        var field = ColorField(averaging: cover, into: PixelSize(width: 24, height: 24))
        field.blur(passes: 16)
        let average = field.average
        field.recolor { color, position in
            let depth = (position - Point(x: 0.5, y: 0.4)).length
            // The corners and the bottom, where the controls are, are closer to the plain background.
            let plainness = min(0.7, 0.08 + depth * depth)
            let tint = color.mixed(with: average, by: 0.45).saturated(by: 1.25)
            let toned = isDark ? tint.dimmed(below: maxLuminance) : tint.mixed(with: colors.background, by: 0.74)
            return toned.mixed(with: colors.background, by: plainness)
        }
        return field.enlarged(to: size)
    }
}
