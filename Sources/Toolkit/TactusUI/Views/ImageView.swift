import TactusCore
import TactusGraphics

/// A view of an image, which is scaled and clipped to a shape once rather than in every frame.
open class ImageView: View {
    /// The way to scale an image whose aspect ratio differs from the view's.
    public enum Scaling: Sendable {
        /// The image covers the view exactly, and may be distorted.
        case stretch
        /// The whole image is centred at the largest size that fits, keeping its aspect ratio.
        case fit
        /// The image covers the view, keeping its aspect ratio, and the excess is cropped.
        case fill
    }

    /// The way that the image is scaled to the view.
    public var scaling = Scaling.stretch { didSet { if scaling != oldValue { setNeedsDisplay() } } }
    /// The image, or nil to show nothing.
    public var image: Surface? { didSet { if image != oldValue { setNeedsDisplay() } } }
    /// The shape that the image is clipped to.
    public var shape: Shape { didSet { if shape != oldValue { setNeedsDisplay() } } }

    /// Makes a view whose preferred size is the image's size in pixels.
    public init(_ image: Surface? = nil, shape: Shape = .rectangle) {
        self.image = image
        self.shape = shape
    }

    open override func sizeThatFits(_ available: Size) -> Size { image.map { metrics.points($0.bounds).size } ?? .zero }

    open override func draw(on canvas: Canvas) {
        guard let image, !canvas.bounds.isEmpty else { return }
        // Measured in points, since pixels may not be square.
        let own = Size(width: Double(image.size.width), height: Double(image.size.height))
        let across = canvas.bounds.width / own.width
        let down = canvas.bounds.height / own.height
        var picture = image
        var frame = canvas.bounds
        switch scaling {
        case .stretch: break
        case .fit:
            let scale = min(across, down)
            frame = frame.placing(Size(width: own.width * scale, height: own.height * scale))
        case .fill:
            let scale = max(across, down)
            picture = image.middle(
                PixelSize(width: Int(rounding: frame.width / scale), height: Int(rounding: frame.height / scale)))
        }
        canvas.draw(canvas.rasterizer.fit(picture, to: metrics.pixels(frame).size, shape: shape), in: frame)
    }
}
