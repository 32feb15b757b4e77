import TactusCore

/// The position of an item along one axis of a larger space.
public enum Alignment: Sendable {
    /// The leading edge or the top, the middle, and the trailing edge or the bottom.
    case start, center, end
    /// Stretched over the whole space.
    case fill

    func alignedSpan(_ length: Double, in space: Double) -> (start: Double, length: Double) {
        switch self {
        case .start: (0, length)
        case .center: ((space - length) / 2, length)
        case .end: (space - length, length)
        case .fill: (0, space)
        }
    }
}

extension Size {
    /// An infinite size, for measuring a view's unconstrained preferred size.
    public static let unlimited = Size(square: .infinity)

    /// Creates a size whose width and height are both `side`.
    public init(square side: Double) { self.init(width: side, height: side) }

    /// Returns the size that remains inside `insets`. Neither side is negative.
    func inset(by insets: Insets) -> Size {
        Size(width: max(0, width - insets.left - insets.right), height: max(0, height - insets.top - insets.bottom))
    }

    func outset(by insets: Insets) -> Size { Rect(origin: .zero, size: self).outset(by: insets).size }
}

extension Insets {
    /// Makes insets with one value for the left and right, and another for the top and bottom.
    public init(horizontal: Double, vertical: Double) {
        self.init(top: vertical, left: horizontal, bottom: vertical, right: horizontal)
    }
}

extension Rect {
    /// A side of a rectangle.
    public enum Edge: Sendable { case top, left, bottom, right }

    /// A rectangle of `size`, aligned within this one.
    public func placing(_ size: Size, horizontally: Alignment = .center, vertically: Alignment = .center) -> Rect {
        let across = horizontally.alignedSpan(size.width, in: width)
        let down = vertically.alignedSpan(size.height, in: height)
        return Rect(x: x + across.start, y: y + down.start, width: across.length, height: down.length)
    }

    /// Returns the reflection of this rectangle in a container that is `containerWidth` wide.
    package func mirrored(inWidth containerWidth: Double) -> Rect {
        Rect(x: containerWidth - maxX, y: y, width: width, height: height)
    }

    /// Returns the strip of `length` at `edge`, and shrinks this rectangle by `length + gap` at that edge.
    @discardableResult
    public mutating func cut(_ length: Double, from edge: Edge, gap: Double = 0) -> Rect {
        let whole = self
        switch edge {
        case .top: self = inset(by: Insets(top: min(height, length + gap)))
        case .left: self = inset(by: Insets(left: min(width, length + gap)))
        case .bottom: self = inset(by: Insets(bottom: min(height, length + gap)))
        case .right: self = inset(by: Insets(right: min(width, length + gap)))
        }
        let side: Alignment = edge == .top || edge == .left ? .start : .end
        return edge == .top || edge == .bottom
            ? whole.placing(Size(square: length), horizontally: .fill, vertically: side)
            : whole.placing(Size(square: length), horizontally: side, vertically: .fill)
    }
}
