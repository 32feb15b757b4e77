import TactusCore

/// A view that lays out its subviews in a row or a column. Flexible subviews share the remaining length, and
/// hidden ones take no room.
open class Stack: View {
    /// A direction on the screen.
    public enum Axis: Sendable { case horizontal, vertical }

    /// The main axis, along which the subviews are arranged.
    public var axis: Axis { didSet { if axis != oldValue { invalidateIntrinsicContentSize() } } }
    /// The gap between neighbours, in points.
    public var spacing: Double { didSet { if spacing != oldValue { invalidateIntrinsicContentSize() } } }
    /// The alignment of the subviews on the cross axis.
    public var alignment: Alignment { didSet { setNeedsLayout() } }
    /// The alignment on the main axis when no subview is flexible. `fill` spreads the subviews from end to end.
    public var distribution: Alignment { didSet { setNeedsLayout() } }

    /// Creates a stack that arranges the views of `content` in reading order.
    public init(
        _ axis: Axis, spacing: Double = 0, alignment: Alignment = .center, distribution: Alignment = .center,
        @ViewBuilder _ content: () -> [View] = { [] }
    ) {
        self.axis = axis
        self.spacing = spacing
        self.alignment = alignment
        self.distribution = distribution
        super.init()
        scene(content)
    }

    open override func sizeThatFits(_ available: Size) -> Size {
        let line = StackLine(of: self, in: available.inset(by: padding))
        return line.naturalSize.outset(by: padding)
    }

    open override func layoutSubviews() {
        let content = bounds.inset(by: padding)
        let line = StackLine(of: self, in: bounds.size.inset(by: padding))
        for view in subviews where view.sizing.collapsePriority != nil || view.isCollapsed {
            view.isCollapsed = !view.isExplicitlyHidden && !line.items.contains { $0.view === view }
        }
        let space = axis == .horizontal ? content.width : content.height
        let spread = distribution == .fill ? max(0, space - line.length) / Double(max(1, line.items.count - 1)) : 0
        var offset = distribution.alignedSpan(line.length, in: space).start
        for item in line.items {
            var area = content
            if axis == .horizontal {
                area.x += offset
                area.width = item.length
                item.view.place(in: area, vertically: alignment)
            } else {
                area.y += offset
                area.height = item.length
                item.view.place(in: area, horizontally: alignment)
            }
            offset += item.length + spacing + spread
        }
    }
}

/// An empty view that takes the remaining length of its stack.
public final class Spacer: View {
    /// Creates a spacer with a flexibility of 1.
    public override init() {
        super.init()
        flexible()
    }
}

/// A container that does not lay out its subviews, so that they can be shown, hidden or moved together.
public final class Group: View {
    public override func layoutSubviews() {}
}
