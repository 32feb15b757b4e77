import Glibc
import TactusCore

/// The conversions between a display's pixels, layout points and millimetres.
///
/// Points and millimetres are square even where pixels are not.
public struct Metrics: Equatable, Sendable {
    /// The panel's geometry after rotation.
    public let panel: Panel
    /// The least width and height of a touch area, in millimetres.
    public let minimumTarget: Double
    /// The scale factor: one point is `scale` / 160 inch.
    public let scale: Double
    /// The horizontal and vertical pixel densities, which differ where pixels are not square.
    public let pixelsPerPoint: Size
    /// The window's language, on which the shapes and sizes of glyphs depend.
    var language: String?
    /// The window's layout direction.
    var layoutDirection = LayoutDirection.leftToRight

    /// Derives the size of a point from `panel`. `minimumTarget` is in millimetres.
    public init(panel: Panel, minimumTarget: Double = 10) {
        self.panel = panel
        self.minimumTarget = minimumTarget
        // A larger screen is seen from further away, so its points are larger, though less than in proportion.
        let side = (panel.millimetres.width * panel.millimetres.height).squareRoot()
        scale = panel.scale ?? max(0.9, pow(side / 83, 0.6))
        let density = panel.pixelsPerMillimetre
        let point = 25.4 / 160 * scale
        pixelsPerPoint = Size(width: density.width * point, height: density.height * point)
    }

    /// The whole screen, in points.
    public var size: Size { points(PixelRect(size: panel.pixels)).size }

    /// The side of the smallest touch area, in points.
    public var target: Double { target(millimetres: minimumTarget) }

    /// The side, in points, of a square that still measures `millimetres` once it is rounded to pixels.
    public func target(millimetres: Double) -> Double {
        let side = points(millimetres: millimetres)
        let whole = roundedUp(Size(width: side, height: side))
        return max(whole.width, whole.height)
    }

    /// Converts a physical length on the screen to points.
    public func points(millimetres: Double) -> Double { millimetres * 160 / 25.4 / scale }

    /// Converts `rect` to pixels, rounding each edge to the nearest one so that adjacent rectangles stay adjacent.
    public func pixels(_ rect: Rect) -> PixelRect {
        let near = pixels(rect.origin)
        let far = pixels(Point(x: rect.maxX, y: rect.maxY))
        return PixelRect(x: near.x, y: near.y, width: max(0, far.x - near.x), height: max(0, far.y - near.y))
    }

    /// Converts a size in points to the nearest whole pixels.
    public func pixels(_ size: Size) -> PixelSize { pixels(Rect(origin: .zero, size: size)).size }

    func pixels(_ point: Point) -> (x: Int, y: Int) {
        func whole(_ value: Double) -> Int {
            abs(value) < 1e9 ? Int((value + 0.500001).rounded(.down)) : value < 0 ? -1_000_000_000 : 1_000_000_000
        }
        return (whole(point.x * pixelsPerPoint.width), whole(point.y * pixelsPerPoint.height))
    }

    package func points(_ pixel: Point) -> Point {
        Point(x: pixel.x / pixelsPerPoint.width, y: pixel.y / pixelsPerPoint.height)
    }

    package func points(_ rect: PixelRect) -> Rect {
        Rect(
            x: Double(rect.x) / pixelsPerPoint.width, y: Double(rect.y) / pixelsPerPoint.height,
            width: Double(rect.width) / pixelsPerPoint.width, height: Double(rect.height) / pixelsPerPoint.height)
    }

    /// Returns `size`, in points, rounded up to whole pixels.
    package func roundedUp(_ size: Size) -> Size {
        Size(
            width: (size.width * pixelsPerPoint.width - 1e-6).rounded(.up) / pixelsPerPoint.width,
            height: (size.height * pixelsPerPoint.height - 1e-6).rounded(.up) / pixelsPerPoint.height)
    }

    /// The metrics of a view outside a window: one pixel to a point.
    static let detached = Metrics(
        panel: Panel(pixels: PixelSize(width: 800, height: 480), millimetres: Size(width: 127, height: 76.2), scale: 1))
}
