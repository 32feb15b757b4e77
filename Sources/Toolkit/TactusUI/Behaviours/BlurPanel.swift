import TactusCore
import TactusGraphics

/// The HUD's panel: its content on a blur of whatever lies behind.
///
/// The two are flattened into one picture, which is made again only when the layers behind or within change. A step
/// of the entrance just scales and fades that picture.
final class BlurPanel: View {
    /// The side of a cell of the blur, in points.
    private static let cellSide = 12.0
    /// The background's luminance limit, which gives white content a contrast ratio above 4.5:1.
    private static let maxLuminance = 0.17

    var cornerRadius = 14.0 { didSet { setNeedsDisplay() } }
    /// The progress of the entrance, from 0 (transparent and small) to 1.
    var presence = 0.0 {
        didSet {
            alpha = presence
            window?.setNeedsFrame()
        }
    }

    private var blurCache: (behind: [Layer], picture: Surface)?
    private var flattened: (content: [Layer], picture: Surface)?

    override init() {
        super.init()
        alpha = 0
        // The blur is always dark, so the content needs light text in every theme.
        keepingDarkColors()
    }

    override var accessibilityLabel: String? {
        let texts = descendants.compactMap(\.accessibilityLabel)
        return texts.isEmpty ? nil : texts.joined(separator: "\n")
    }
    override var accessibilityValue: Double? { descendants.lazy.compactMap(\.accessibilityValue).first }

    override func windowDidChange() { (blurCache, flattened) = (nil, nil) }

    override func presentedFrame(_ frame: PixelRect) -> PixelRect {
        let shrink = 0.1 * (1 - presence)
        let x = Int(rounding: Double(frame.width) * shrink)
        let y = Int(rounding: Double(frame.height) * shrink)
        return PixelRect(x: frame.x + x, y: frame.y + y, width: frame.width - 2 * x, height: frame.height - 2 * y)
    }

    override func addTree(to layers: inout [Layer], at placement: Placement, in window: Window) {
        guard !placement.frame.isEmpty else { return }
        var local = Placement(screen: metrics)
        local.clip = PixelRect(size: placement.frame.size)
        local.size = placement.size
        local.isMirrored = placement.isMirrored
        local.frame.x = -placement.frame.x
        local.frame.y = -placement.frame.y
        var behind: [Layer] = []
        for layer in layers { local.appendLayer(layer, in: &behind) }
        if blurCache?.behind != behind || drawing == nil {
            blurCache = (behind, blur(behind, size: local.clip.size))
            flattened = nil
        }

        local.frame = local.clip
        var content = blurCache.map { Layer.bands(of: $0.picture, in: local.frame).map(\.rough) } ?? []
        content += window.rasterizer.layers(outlining: local.frame, with: .white.opacity(0.14), shape: shape, width: 1)
        super.addTree(to: &content, at: local, in: window)
        if flattened?.content != content {
            flattened = (content, window.rasterizer.flatten(content, size: local.frame.size, shape: shape))
        }

        var screen = placement
        screen.frame.x = 0
        screen.frame.y = 0
        for band in flattened.map({ Layer.bands(of: $0.picture, in: presentedFrame(placement.frame)) }) ?? [] {
            screen.appendLayer(band, in: &layers)
        }
    }

    private var shape: Shape { .squircle(radius: cornerRadius) }

    private func blur(_ behind: [Layer], size: PixelSize) -> Surface {
        let grid = PixelSize(
            width: Int(rounding: frame.width / Self.cellSide), height: Int(rounding: frame.height / Self.cellSide))
        // After the blur, 4×4 samples per cell are indistinguishable from averaging every pixel.
        let samples = PixelSize(width: 4 * grid.width, height: 4 * grid.height)
        var field = ColorField(averaging: Surface(painting: behind, size: size).sampled(to: samples), into: grid)
        field.blur(passes: 4)
        // Mixing in white keeps the panel visible on black, and `maxLuminance` keeps its content legible on white.
        field.recolor { color, _ in
            color.saturated(by: 1.5).mixed(with: .white, by: 0.14).dimmed(below: Self.maxLuminance)
        }
        // One third of the resolution suffices, because the blur has no fine detail.
        return field.picture.scaled(to: PixelSize(width: size.width / 3, height: size.height / 3))
    }
}
