import TactusCore

/// A resizable shape for backgrounds, borders and clipping, which fills any rectangle.
public enum Shape: Hashable, Sendable {
    /// A rectangle with square corners.
    case rectangle
    /// A rectangle with semicircular ends, which is a circle in a square frame.
    case capsule
    /// A rectangle whose corners are quarter circles of `radius`.
    case rounded(radius: Double)
    /// A rectangle with continuous-curvature (superellipse) corners.
    case squircle(radius: Double)

    /// The path of this shape when it fills `rect`.
    public func outline(in rect: Rect) -> Outline {
        switch self {
        case .rectangle: .rounded(rect, radius: 0)
        case .capsule: .rounded(rect, radius: .infinity)
        case .rounded(let radius): .rounded(rect, radius: radius)
        case .squircle(let radius): .squircle(rect, radius: radius)
        }
    }

    /// Returns the height of the corners when the shape fills `size`.
    func cornerReach(in size: Size) -> Double {
        switch self {
        case .rectangle: 0
        case .capsule: min(size.width, size.height) / 2
        case .rounded(let radius): radius
        case .squircle(let radius): radius * 1.6
        }
    }
}
