import TactusCore

extension Window {
    /// Returns the view that would receive a touch at `pixel`, in coordinates after rotation. It delivers no event.
    public func hitTest(_ pixel: Point) -> View? {
        settle()
        // A finger on the very edge may be reported just outside the screen.
        let size = panel.pixels
        let pixel = Point(
            x: pixel.x.clamped(to: 0...max(0, Double(size.width) - 0.5)),
            y: pixel.y.clamped(to: 0...max(0, Double(size.height) - 0.5)))
        return hit(at: pixel, in: stage, placement: Placement(screen: metrics))?.view.touchReceiver
    }

    private struct Hit {
        let view: View
        /// The distance from the touch to the view's frame, in points.
        let distance: Double
        /// Whether a view with a recogniser lies under the finger. Nothing behind such a view is reached.
        var isBacked: Bool
    }

    /// Hit-tests `view` and its subtree, even outside their superviews. The nearest control wins, then the frontmost.
    private func hit(at pixel: Point, in view: View, placement: Placement) -> Hit? {
        guard placement.isInteractive, Rect(placement.clip).contains(pixel) else { return nil }
        var best: Hit?
        for subview in view.subviews.reversed() where best?.isBacked != true {
            guard let hit = hit(at: pixel, in: subview, placement: placement.placing(subview, metrics: metrics)) else {
                continue
            }
            if best.map({ hit.view.isControl && hit.distance < $0.distance }) ?? true { best = hit }
            best?.isBacked = hit.isBacked
        }
        guard let area = placement.touchArea(of: view, metrics: metrics), Rect(area).contains(pixel) else {
            return best
        }
        let frame = metrics.points(placement.frame)
        let point = metrics.points(pixel)
        let nearest = Point(x: point.x.clamped(to: frame.x...frame.maxX), y: point.y.clamped(to: frame.y...frame.maxY))
        var hit = best ?? Hit(view: view, distance: (point - nearest).length, isBacked: false)
        hit.isBacked = hit.isBacked || !view.isControl
        return hit
    }
}

extension Rect {
    package init(_ pixels: PixelRect) {
        self.init(x: Double(pixels.x), y: Double(pixels.y), width: Double(pixels.width), height: Double(pixels.height))
    }
}
