/// A 2D position or offset. `x` increases to the right, and `y` downward.
public struct Point: Hashable, Sendable {
    /// The origin (0, 0), which is the top left corner.
    public static let zero = Point(x: 0, y: 0)

    /// The horizontal coordinate.
    public var x: Double
    /// The vertical coordinate.
    public var y: Double

    /// Makes a point from its coordinates.
    public init(x: Double, y: Double) {
        self.x = x
        self.y = y
    }

    /// Returns the component-wise sum of `a` and `b`.
    public static func + (a: Point, b: Point) -> Point { Point(x: a.x + b.x, y: a.y + b.y) }
    /// Returns the offset from `b` to `a`.
    public static func - (a: Point, b: Point) -> Point { Point(x: a.x - b.x, y: a.y - b.y) }

    /// The distance from the origin.
    public var length: Double { (x * x + y * y).squareRoot() }
}

/// A width and a height.
public struct Size: Hashable, Sendable {
    /// The size whose width and height are 0.
    public static let zero = Size(width: 0, height: 0)

    /// The horizontal extent.
    public var width: Double
    /// The vertical extent.
    public var height: Double

    /// Creates a size of `width` by `height`.
    public init(width: Double, height: Double) {
        self.width = width
        self.height = height
    }

    package var transposed: Size { Size(width: height, height: width) }
}

/// A margin at each edge of a rectangle.
public struct Insets: Hashable, Sendable {
    /// No margins.
    public static let zero = Insets()

    /// The margin at the top.
    public var top: Double
    /// The margin on the left.
    public var left: Double
    /// The margin at the bottom.
    public var bottom: Double
    /// The margin on the right.
    public var right: Double

    /// Creates insets with a separate margin for each edge. Each defaults to 0.
    public init(top: Double = 0, left: Double = 0, bottom: Double = 0, right: Double = 0) {
        self.top = top
        self.left = left
        self.bottom = bottom
        self.right = right
    }

    /// Creates insets of `length` at every edge.
    public init(all length: Double) { self.init(top: length, left: length, bottom: length, right: length) }
}

/// An axis-aligned rectangle.
public struct Rect: Hashable, Sendable {
    /// An empty rectangle at the origin.
    public static let zero = Rect(origin: .zero, size: .zero)

    /// The left edge.
    public var x: Double
    /// The top edge.
    public var y: Double
    /// The horizontal extent.
    public var width: Double
    /// The vertical extent.
    public var height: Double

    /// Creates a rectangle whose top left corner is (`x`, `y`).
    public init(x: Double, y: Double, width: Double, height: Double) {
        self.x = x
        self.y = y
        self.width = width
        self.height = height
    }

    /// Makes a rectangle from its top left corner.
    public init(origin: Point, size: Size) {
        self.init(x: origin.x, y: origin.y, width: size.width, height: size.height)
    }

    /// Creates a rectangle of `size` that is centred on `center`.
    public init(center: Point, size: Size) {
        self.init(origin: center - Point(x: size.width / 2, y: size.height / 2), size: size)
    }

    /// The top left corner.
    public var origin: Point { Point(x: x, y: y) }
    /// The width and the height.
    public var size: Size { Size(width: width, height: height) }
    /// The centre point.
    public var center: Point { Point(x: x + width / 2, y: y + height / 2) }
    /// The right edge.
    public var maxX: Double { x + width }
    /// The bottom edge.
    public var maxY: Double { y + height }
    /// Whether `width` or `height` is zero or negative.
    public var isEmpty: Bool { width <= 0 || height <= 0 }

    /// Returns whether `point` is inside. The left and top edges are inclusive, and the others exclusive.
    public func contains(_ point: Point) -> Bool { point.x >= x && point.x < maxX && point.y >= y && point.y < maxY }

    /// Returns the rectangle translated by `shift`.
    public func offset(by shift: Point) -> Rect { Rect(origin: origin + shift, size: size) }

    /// The rectangle with each edge moved outward.
    public func outset(by insets: Insets) -> Rect {
        Rect(
            x: x - insets.left, y: y - insets.top,
            width: width + insets.left + insets.right, height: height + insets.top + insets.bottom)
    }

    /// The rectangle with each edge moved inward.
    public func inset(by insets: Insets) -> Rect {
        outset(by: Insets(top: -insets.top, left: -insets.left, bottom: -insets.bottom, right: -insets.right))
    }

    /// Returns the overlap with `other`, which is empty if the two are disjoint.
    public func intersection(_ other: Rect) -> Rect {
        let left = max(x, other.x)
        let top = max(y, other.y)
        return Rect(
            x: left, y: top, width: max(0, min(maxX, other.maxX) - left), height: max(0, min(maxY, other.maxY) - top))
    }
}
