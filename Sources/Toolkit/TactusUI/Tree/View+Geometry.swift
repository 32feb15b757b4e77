import TactusCore
import TactusGraphics

extension View {
    /// Converts between points, pixels and millimetres. Outside a window, a point is a pixel.
    public var metrics: Metrics { window?.metrics ?? .detached }

    /// The view's rectangle in its own coordinates, whose origin is zero.
    public var bounds: Rect { Rect(origin: .zero, size: frame.size) }

    /// The view's frame in the window, in points that are aligned to pixels.
    public var frameInWindow: Rect { metrics.points(placement.frame) }

    /// Converts `rect` from the window's coordinates, whose x always runs from the left, to this view's.
    public func convertFromWindow(_ rect: Rect) -> Rect {
        let frame = frameInWindow
        let local = rect.offset(by: .zero - frame.origin)
        return isRightToLeft ? local.mirrored(inWidth: frame.width) : local
    }

    /// Converts `point` from the window's coordinates to this view's.
    public func convertFromWindow(_ point: Point) -> Point {
        convertFromWindow(Rect(origin: point, size: .zero)).origin
    }

    /// Converts `rect` from the coordinates of `view`, which is in the same window, to this view's.
    public func convert(_ rect: Rect, from view: View) -> Rect {
        let frame = view.frameInWindow
        let local = view.isRightToLeft ? rect.mirrored(inWidth: frame.width) : rect
        return convertFromWindow(local.offset(by: frame.origin))
    }

    /// Converts a translation or a velocity from the window's coordinates to this view's.
    func convertFromWindow(vector: Point) -> Point { isRightToLeft ? Point(x: -vector.x, y: vector.y) : vector }

    final var isRightToLeft: Bool { environment.layoutDirection == .rightToLeft }

    /// Returns `area`, in this view's coordinates, expanded to at least `metrics.minimumTarget` on each axis. The
    /// expansion is symmetric, except where it would leave the screen.
    public func reachingMinimumTarget(_ area: Rect) -> Rect {
        let minLength = metrics.points(millimetres: metrics.minimumTarget)
        let size = metrics.roundedUp(Size(width: minLength, height: minLength))
        let screen = convertFromWindow(Rect(origin: .zero, size: metrics.size))
        func start(_ start: Double, _ length: Double, _ minLength: Double, _ low: Double, _ high: Double) -> Double {
            guard length < minLength else { return start }
            let onScreen = max(low, min(start - (minLength - length) / 2, high - minLength))
            return onScreen.clamped(to: start + length - minLength...start)
        }
        return Rect(
            x: start(area.x, area.width, size.width, screen.x, screen.maxX),
            y: start(area.y, area.height, size.height, screen.y, screen.maxY),
            width: max(area.width, size.width), height: max(area.height, size.height))
    }

    var placement: Placement { (superview?.placement ?? Placement(screen: metrics)).placing(self, metrics: metrics) }
}

/// A view's frame, clip, opacity and visibility on the screen, accumulated from its ancestors.
@MainActor
struct Placement {
    var frame: PixelRect
    var clip: PixelRect
    var alpha = 1.0
    var isHidden = false
    var isInteractive = true
    /// The view's own size, in points.
    var size: Size
    /// Whether the view's x coordinate runs from its right edge.
    var isMirrored: Bool

    init(screen metrics: Metrics) {
        frame = PixelRect(size: metrics.panel.pixels)
        clip = frame
        size = metrics.size
        isMirrored = metrics.layoutDirection == .rightToLeft
    }

    func placing(_ child: View, metrics: Metrics) -> Placement {
        var placed = self
        let shift = child.offset == .zero ? (x: 0, y: 0) : metrics.pixels(child.offset)
        placed.frame = metrics.pixels(child.frame)
        placed.size = child.frame.size
        // A view that reaches its superview's far edge ends at the very same pixel, however that was rounded. A view
        // that has a control's size does so only if it spans the superview, since a touch target must not lose a pixel.
        if abs(child.frame.maxX - size.width) < 1e-6, child.frame.x == 0 || !child.isSizedByControl(in: \.width) {
            placed.frame.width = max(0, frame.width - placed.frame.x)
        }
        if abs(child.frame.maxY - size.height) < 1e-6, child.frame.y == 0 || !child.isSizedByControl(in: \.height) {
            placed.frame.height = max(0, frame.height - placed.frame.y)
        }
        placed.frame.x += shift.x
        if isMirrored { placed.frame.x = frame.width - placed.frame.maxX }
        placed.isMirrored = child.isRightToLeft
        placed.frame.x += frame.x
        placed.frame.y += frame.y + shift.y
        if child.clipsToBounds { placed.clip = clip.intersection(placed.frame) }
        placed.alpha *= child.effectiveAlpha.clampedToUnit
        placed.isHidden = isHidden || child.isHidden
        placed.isInteractive = isInteractive && child.isInteractive && !child.isHidden
        return placed
    }

    /// Translates `layer` from view pixels to screen pixels, clips it, and appends it to `layers` if it is visible.
    func appendLayer(_ layer: Layer, in layers: inout [Layer]) {
        var layer = layer
        layer.move(x: frame.x, y: frame.y)
        layer.clip = layer.clip.intersection(clip)
        if !layer.clip.isEmpty { layers.append(layer) }
    }

    /// Returns the touch area of `view` in screen pixels, or nil if it receives no touches.
    func touchArea(of view: View, metrics: Metrics) -> PixelRect? {
        guard isInteractive, view.isControl || !view.gestureRecognizers.isEmpty else { return nil }
        var area = frame
        if view.isControl {
            // Measured from the edges, so that an area that equals the bounds rounds just as the frame did.
            let local = isMirrored ? view.touchArea.mirrored(inWidth: view.frame.width) : view.touchArea
            let whole = metrics.points(frame)
            let width = local.width == view.frame.width ? whole.width : local.width
            let height = local.height == view.frame.height ? whole.height : local.height
            area = metrics.pixels(Rect(origin: whole.origin + local.origin, size: Size(width: width, height: height)))
        }
        area = area.intersection(clip)
        return area.isEmpty ? nil : area
    }
}

extension View {
    /// Returns whether the view is a control, or has a control as a subview that spans it in `dimension`.
    fileprivate func isSizedByControl(in dimension: KeyPath<Rect, Double>) -> Bool {
        isControl || subviews.contains { $0.isControl && $0.frame[keyPath: dimension] == frame[keyPath: dimension] }
    }
}
