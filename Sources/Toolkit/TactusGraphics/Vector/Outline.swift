import Glibc
import TactusCore

/// A vector path, which can be filled or stroked.
public struct Outline: Hashable, Sendable {
    enum Segment: Hashable {
        case move(Point)
        case line(Point)
        case curve(Point, Point, Point)
        case arc(center: Point, radius: Double, from: Double, to: Double)
        case close
    }

    private(set) var segments: [Segment] = []

    /// Starts a path at a point.
    public init(from start: Point) { segments = [.move(start)] }

    private init(_ segments: [Segment]) { self.segments = segments }

    /// The path with a straight line added.
    public func line(to end: Point) -> Outline { Outline(segments + [.line(end)]) }

    /// Adds a cubic Bézier curve.
    public func curve(to end: Point, via first: Point, _ second: Point) -> Outline {
        Outline(segments + [.curve(first, second, end)])
    }

    /// Adds a line to the start of an arc, and the arc. Angles are in degrees, clockwise from three o'clock; the arc
    /// runs anticlockwise when `end` is the smaller.
    public func arc(around center: Point, radius: Double, from start: Double, to end: Double) -> Outline {
        Outline(segments + [.arc(center: center, radius: radius, from: start * .pi / 180, to: end * .pi / 180)])
    }

    /// The path with a straight line back to its start.
    public func closed() -> Outline { Outline(segments + [.close]) }
}

extension Outline {
    /// Straight lines through the given x, y pairs.
    public static func lines(_ points: (Double, Double)...) -> Outline {
        let points = points.map { Point(x: $0.0, y: $0.1) }
        return Outline(points.prefix(1).map(Segment.move) + points.dropFirst().map(Segment.line))
    }

    /// Returns a path of one arc. See ``arc(around:radius:from:to:)``.
    public static func arc(x: Double, y: Double, radius: Double, from start: Double, to end: Double) -> Outline {
        Outline([]).arc(around: Point(x: x, y: y), radius: radius, from: start, to: end)
    }

    /// Returns a circle centred on (`x`, `y`).
    public static func circle(x: Double, y: Double, radius: Double) -> Outline {
        arc(x: x, y: y, radius: radius, from: 0, to: 360).closed()
    }

    /// A rectangle whose corners are quarter circles.
    public static func rounded(_ rect: Rect, radius: Double) -> Outline {
        let radius = min(radius, rect.width / 2, rect.height / 2)
        let left = rect.x + radius
        let right = rect.maxX - radius
        let top = rect.y + radius
        let bottom = rect.maxY - radius
        return arc(x: right, y: top, radius: radius, from: -90, to: 0)
            .arc(around: Point(x: right, y: bottom), radius: radius, from: 0, to: 90)
            .arc(around: Point(x: left, y: bottom), radius: radius, from: 90, to: 180)
            .arc(around: Point(x: left, y: top), radius: radius, from: 180, to: 270)
            .closed()
    }

    /// A rectangle whose corners curve continuously: they leave the straight edge early and with no curvature,
    /// where a circular corner has a visible kink.
    public static func squircle(_ rect: Rect, radius: Double) -> Outline {
        // Each corner is a quarter of a superellipse, sized to cross the diagonal where the circle would.
        let exponent = 3.3
        let reach = min(radius * (1 - pow(2, -0.5)) / (1 - pow(2, -1 / exponent)), rect.width / 2, rect.height / 2)
        let steps = 24
        let points = (0..<4).flatMap { quarter in
            let (isRight, isBelow) = (quarter == 0 || quarter == 3, quarter < 2)
            return (0...steps).map { step in
                let angle = (Double(quarter) + Double(step) / Double(steps)) * .pi / 2
                let x = reach * (1 - pow(abs(cos(angle)), 2 / exponent))
                let y = reach * (1 - pow(abs(sin(angle)), 2 / exponent))
                return Point(x: isRight ? rect.maxX - x : rect.x + x, y: isBelow ? rect.maxY - y : rect.y + y)
            }
        }
        return Outline(points.map(Segment.line) + [.close])
    }
}
