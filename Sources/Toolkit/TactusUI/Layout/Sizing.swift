import TactusCore

/// A view's constraints in its superview's layout, in points.
public struct Sizing: Equatable, Sendable {
    /// The fixed width, or nil to use ``View/sizeThatFits(_:)``.
    public var width: Double?
    /// The fixed height, or nil to use ``View/sizeThatFits(_:)``.
    public var height: Double?
    /// The least width and height.
    public var minSize = Size.zero
    /// The greatest width and height.
    public var maxSize = Size.unlimited
    /// The width divided by the height, or nil for any shape. Such a view is as large as its space allows.
    public var aspectRatio: Double?
    /// The view's share of the length that inflexible views leave. With zero it is inflexible.
    public var flexibility = 0.0
    /// The empty space outside the view's frame.
    public var margin = Insets.zero
    /// The view's horizontal position in its space, or nil for its superview's default.
    public var horizontalAlignment: Alignment?
    /// The view's vertical position in its space, or nil for its superview's default.
    public var verticalAlignment: Alignment?
    /// The number of columns that the view occupies in a ``GridStack``.
    public var columnSpan = 1
    /// The order in which a ``Stack`` hides subviews that do not fit, lowest first. With nil, the view always stays.
    public var collapsePriority: Int?
    /// Whether the view takes its room even while it is hidden.
    public var keepsSpaceWhenHidden = false

    /// Creates a sizing with no constraints.
    public init() {}

    /// Returns the largest size within `size` that has `aspectRatio`, clamped to `minSize` and `maxSize`.
    func constrain(_ size: Size) -> Size {
        var size = Size(width: min(size.width, maxSize.width), height: min(size.height, maxSize.height))
        if let aspectRatio, aspectRatio > 0 {
            size.width = min(size.width, size.height * aspectRatio)
            size.height = size.width / aspectRatio
        }
        return Size(width: max(size.width, minSize.width), height: max(size.height, minSize.height))
    }
}

extension View {
    /// Fixes the preferred width or height, in points.
    @discardableResult
    public func size(width: Double? = nil, height: Double? = nil) -> Self {
        editSizing {
            $0.width = width
            $0.height = height
        }
    }

    /// Sets the least width and height, in points.
    @discardableResult
    public func minSize(width: Double = 0, height: Double = 0) -> Self {
        editSizing { $0.minSize = Size(width: width, height: height) }
    }

    /// Sets the greatest width and height, in points.
    @discardableResult
    public func maxSize(width: Double = .infinity, height: Double = .infinity) -> Self {
        editSizing { $0.maxSize = Size(width: width, height: height) }
    }

    /// Makes the view as large as its space allows, with a width of `ratio` times its height.
    @discardableResult
    public func aspectRatio(_ ratio: Double) -> Self { editSizing { $0.aspectRatio = ratio } }

    /// Sets the view's `share` of the remaining length in its stack.
    @discardableResult
    public func flexible(_ share: Double = 1) -> Self { editSizing { $0.flexibility = share } }

    /// Sets the empty space outside the view's frame.
    @discardableResult
    public func margin(_ insets: Insets) -> Self { editSizing { $0.margin = insets } }

    /// Sets the empty space inside the view, around its subviews.
    @discardableResult
    public func padding(_ insets: Insets) -> Self {
        padding = insets
        return self
    }

    /// Positions the view in the space that its superview gives it. With nil, the superview's default applies.
    @discardableResult
    public func aligned(_ horizontally: Alignment?, _ vertically: Alignment? = nil) -> Self {
        editSizing {
            $0.horizontalAlignment = horizontally
            $0.verticalAlignment = vertically
        }
    }

    /// Sets the number of columns that the view occupies in a ``GridStack``.
    @discardableResult
    public func columnSpan(_ count: Int) -> Self { editSizing { $0.columnSpan = count } }

    /// Lets a ``Stack`` hide the view when its subviews do not fit. Those of the lowest `priority` are hidden first.
    @discardableResult
    public func collapsible(priority: Int = 0) -> Self { editSizing { $0.collapsePriority = priority } }

    /// Makes the view take its room even while it is hidden, so that its neighbours do not move.
    @discardableResult
    public func keepingSpaceWhenHidden() -> Self { editSizing { $0.keepsSpaceWhenHidden = true } }

    private func editSizing(_ edit: (inout Sizing) -> Void) -> Self {
        edit(&sizing)
        return self
    }
}
