/// A width and a height in whole pixels.
public struct PixelSize: Hashable, Sendable {
    /// The number of columns.
    public var width: Int
    /// The number of rows.
    public var height: Int

    /// Creates a size of `width` columns by `height` rows.
    public init(width: Int, height: Int) {
        self.width = width
        self.height = height
    }

    package var transposed: PixelSize { PixelSize(width: height, height: width) }
}

/// A rectangle of whole pixels. `maxX` and `maxY` are exclusive.
public struct PixelRect: Hashable, Sendable {
    /// The first column.
    public var x: Int
    /// The first row.
    public var y: Int
    /// The number of columns.
    public var width: Int
    /// The number of rows.
    public var height: Int

    /// Creates a rectangle whose top left pixel is (`x`, `y`).
    @inlinable public init(x: Int, y: Int, width: Int, height: Int) {
        self.x = x
        self.y = y
        self.width = width
        self.height = height
    }

    package init(size: PixelSize) { self.init(x: 0, y: 0, width: size.width, height: size.height) }

    /// Makes the smallest rectangle of pixels that contains `rect`.
    package init(enclosing rect: Rect) {
        func whole(_ value: Double, _ rule: FloatingPointRoundingRule) -> Int {
            Int(rounding: value.rounded(rule).clamped(to: -1e9...1e9))
        }
        let left = whole(rect.x, .down)
        let top = whole(rect.y, .down)
        self.init(x: left, y: top, width: whole(rect.maxX, .up) - left, height: whole(rect.maxY, .up) - top)
    }

    package var size: PixelSize { PixelSize(width: width, height: height) }
    @inlinable package var maxX: Int { x + width }
    @inlinable package var maxY: Int { y + height }
    @inlinable package var isEmpty: Bool { width <= 0 || height <= 0 }
    @inlinable package var area: Int { isEmpty ? 0 : width * height }

    /// Returns the overlap with `other`, which is empty if the two are disjoint.
    @inlinable package func intersection(_ other: PixelRect) -> PixelRect {
        let left = max(x, other.x)
        let top = max(y, other.y)
        let far = (x: min(maxX, other.maxX), y: min(maxY, other.maxY))
        return PixelRect(x: left, y: top, width: max(0, far.x - left), height: max(0, far.y - top))
    }

    @inlinable package func union(_ other: PixelRect) -> PixelRect {
        if isEmpty { return other }
        if other.isEmpty { return self }
        let left = min(x, other.x)
        let top = min(y, other.y)
        return PixelRect(x: left, y: top, width: max(maxX, other.maxX) - left, height: max(maxY, other.maxY) - top)
    }
}
