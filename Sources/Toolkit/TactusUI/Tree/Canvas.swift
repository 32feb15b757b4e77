import TactusCore
import TactusGraphics

/// A drawing context, which records a view's layers in its own points. Drawing is not clipped to the view unless the
/// view clips. Dynamic colours and fonts follow ``theme``, and in a right-to-left view x runs from the right edge.
public final class Canvas {
    /// The view's bounds, in points.
    public let bounds: Rect
    /// Converts between points, pixels and millimetres.
    public let metrics: Metrics

    let rasterizer: Rasterizer
    private let environment: Environment
    /// The source of shaped text in place of the rasterizer, for text that is shaped in the background.
    var findText: ((TextRequest) -> TextBlock?)?
    /// A receiver of each text block and its frame, which then is not drawn.
    var takeText: ((TextBlock, Rect) -> Void)?
    private(set) var layers: [Layer] = []

    init(size: PixelSize, metrics: Metrics, rasterizer: Rasterizer, environment: Environment) {
        self.metrics = metrics
        self.rasterizer = rasterizer
        self.environment = environment
        bounds = metrics.points(PixelRect(size: size))
    }

    /// Creates a left-to-right canvas with the dark theme.
    package convenience init(size: PixelSize, metrics: Metrics, rasterizer: Rasterizer) {
        self.init(size: size, metrics: metrics, rasterizer: rasterizer, environment: .detached)
    }

    /// The theme of the view that is drawing.
    public var theme: Theme { environment.theme }

    /// Fills `rect` with a shape in one colour.
    public func fill(_ rect: Rect, with color: Color, shape: Shape = .rectangle) {
        let frame = pixels(rect)
        guard color.alpha > 0, !frame.isEmpty else { return }
        layers += rasterizer.layers(filling: frame, with: resolve(color), shape: shape)
    }

    /// Draws `icon` in `color`, with its 24×24 grid scaled to `rect`.
    public func draw(_ icon: Icon, in rect: Rect, color: Color) {
        let frame = pixels(rect)
        guard !frame.isEmpty else { return }
        var icon = icon
        icon.isFlipped = icon.isDirectional && isMirrored
        let mask = rasterizer.mask(of: icon, size: frame.size)
        var layer = Layer(resolve(color), through: mask, in: frame)
        layer.clip = mask.inkBounds
        layer.clip.x += frame.x
        layer.clip.y += frame.y
        layers.append(layer)
    }

    /// Draws `picture` in `rect`. It is rescaled on every repaint, whereas ``ImageView`` scales once.
    public func draw(_ picture: Surface, in rect: Rect) {
        layers += Layer.bands(of: picture, in: pixels(rect))
    }

    /// Draws `picture` in `frame` with nearest-neighbour scaling, which is several times faster than bilinear.
    package func drawRoughly(_ picture: Surface, in frame: PixelRect) {
        layers += Layer.bands(of: picture, in: frame).map(\.rough)
    }

    /// Draws `text` on one line, vertically centred in `rect`, with an ellipsis if it does not fit.
    public func draw(_ text: String, in rect: Rect, font: Font, color: Color, alignment: Alignment = .start) {
        draw(TextRequest(text, font: font, width: rect.width), in: rect, color: color, alignment: alignment)
    }

    package func draw(_ request: TextRequest, in rect: Rect, color: Color, alignment: Alignment = .start) {
        var request = request
        if request.font.isDynamic { request.font = environment.theme.resolve(request.font) }
        guard let block = findText.map({ $0(request) }) ?? rasterizer.text(request) else { return }
        draw(block, at: rect.placing(block.size, horizontally: alignment).origin, color: color)
    }

    package func draw(_ block: TextBlock, at origin: Point, color: Color) {
        let frame = mirrorIfNeeded(Rect(origin: origin, size: block.size))
        if let takeText { return takeText(block, frame) }
        guard !block.inkBounds.isEmpty else { return }
        var layer = Layer(resolve(color), through: block.mask, in: block.inkBounds)
        let shift = metrics.pixels(frame.origin)
        layer.move(x: shift.x, y: shift.y)
        layers.append(layer)
    }

    /// Draws a blurred shadow of `rect`, which extends `blur` points beyond it.
    public func shadow(of rect: Rect, blur: Double, color: Color) {
        let frame = pixels(rect.outset(by: Insets(all: blur)))
        guard !frame.isEmpty else { return }
        layers.append(Layer(resolve(color), through: rasterizer.shadow(size: frame.size, blur: blur), in: frame))
    }

    /// Composites `drawing` once into `picture`, not in each frame. `picture` must be view-sized and not yet shown.
    package func bake(into picture: Surface, _ drawing: () -> Void) {
        let first = layers.count
        drawing()
        picture.paint(Array(layers[first...]), in: picture.bounds)
        layers.removeSubrange(first...)
    }

    /// Clips the layers that `drawing` adds to `rect`.
    public func clip(to rect: Rect, _ drawing: () -> Void) {
        let first = layers.count
        let clip = pixels(rect)
        drawing()
        for index in first..<layers.count { layers[index].clip = layers[index].clip.intersection(clip) }
    }

    private var isMirrored: Bool { environment.layoutDirection == .rightToLeft }

    private func mirrorIfNeeded(_ rect: Rect) -> Rect { isMirrored ? rect.mirrored(inWidth: bounds.width) : rect }

    private func pixels(_ rect: Rect) -> PixelRect { metrics.pixels(mirrorIfNeeded(rect)) }

    private func resolve(_ color: Color) -> Color { color.role == nil ? color : environment.theme.resolve(color) }
}
