import TactusCore

/// The solution of a stack's layout along its main axis: which subviews are shown, and the length of each.
@MainActor
struct StackLine {
    /// A subview and its length on the main axis, including its margin.
    struct Item {
        let view: View
        var length = 0.0
        /// The length on the cross axis, which is nil until the view has been measured.
        var thickness: Double?
    }

    private(set) var items: [Item]
    private let axis: Stack.Axis
    private let spacing: Double
    /// The available size, with `width` on the main axis and `height` on the cross axis.
    private let space: Size

    init(of stack: Stack, in available: Size) {
        axis = stack.axis
        spacing = stack.spacing
        space = stack.axis == .horizontal ? available : available.transposed
        items = stack.arrangedSubviews.map { Item(view: $0) }
        removeCollapsedItems()
        measureInflexibleItems()
        distributeRemainingLength()
    }

    /// The total length of the items and the gaps between them.
    var length: Double { items.reduce(gapLength) { $0 + $1.length } }

    /// The size that the line needs if flexible items take their preferred lengths and not their whole shares.
    var naturalSize: Size {
        var size = Size(width: gapLength, height: 0)
        for item in items {
            let measured =
                item.thickness.map { Size(width: item.length, height: $0) } ?? measure(item.view, in: item.length)
            size.width += measured.width
            size.height = max(size.height, measured.height)
        }
        return orient(size)
    }

    private var gapLength: Double { spacing * Double(max(0, items.count - 1)) }

    /// Converts between screen axes and main and cross axes, so that one calculation serves both orientations.
    private func orient(_ size: Size) -> Size { axis == .horizontal ? size : size.transposed }

    private func measure(_ view: View, in length: Double) -> Size {
        orient(view.outerSize(within: orient(Size(width: max(0, length), height: space.height))))
    }

    /// Returns the lengths that the limits of `view` allow, including its margin.
    private func allowedLengths(of view: View) -> ClosedRange<Double> {
        let minLength = orient(view.sizing.minSize.outset(by: view.sizing.margin)).width
        return minLength...max(minLength, orient(view.sizing.maxSize.outset(by: view.sizing.margin)).width)
    }

    /// Removes collapsible items, lowest priority and last first, until the others fit at their preferred lengths.
    private mutating func removeCollapsedItems() {
        guard space.width.isFinite, items.contains(where: { $0.view.sizing.collapsePriority != nil }) else { return }
        for (index, item) in items.enumerated() {
            let isFlexible = item.view.sizing.flexibility > 0
            items[index].length =
                isFlexible ? allowedLengths(of: item.view).lowerBound : measure(item.view, in: .infinity).width
        }
        while length > space.width + 1e-6 {
            let candidates = items.enumerated().compactMap { index, item in
                item.view.sizing.collapsePriority.map { (priority: $0, index: index) }
            }
            guard let lowest = candidates.reversed().min(by: { $0.priority < $1.priority }) else { return }
            items.remove(at: lowest.index)
        }
    }

    /// Offers each inflexible item the length that earlier ones leave. Flexible items get their minimum lengths.
    private mutating func measureInflexibleItems() {
        for (index, item) in items.enumerated() {
            items[index].length = item.view.sizing.flexibility > 0 ? allowedLengths(of: item.view).lowerBound : 0
        }
        var remainingLength = space.width - length
        func remeasureItem(at index: Int) {
            let size = measure(items[index].view, in: items[index].length + remainingLength)
            remainingLength -= size.width - items[index].length
            items[index].length = size.width
            items[index].thickness = size.height
        }
        let inflexibleIndices = items.indices.filter { items[$0].view.sizing.flexibility <= 0 }
        for index in inflexibleIndices { remeasureItem(at: index) }
        guard remainingLength < -1e-6 else { return }
        // A later item did not shrink, as a button does not, so the longest ones are offered less.
        for index in inflexibleIndices.sorted(by: { items[$0].length > items[$1].length }) where remainingLength < -1e-6
        {
            remeasureItem(at: index)
        }
    }

    /// Shares the remaining length among the flexible items. One that reaches a limit leaves the rest to the others.
    private mutating func distributeRemainingLength() {
        var openIndices = items.indices.filter { items[$0].view.sizing.flexibility > 0 }
        var remainingLength = openIndices.reduce(space.width - length) { $0 + items[$1].length }
        while !openIndices.isEmpty {
            let totalFlexibility = openIndices.reduce(0) { $0 + items[$1].view.sizing.flexibility }
            var limitedIndices: [Int] = []
            for index in openIndices {
                let share = max(0, remainingLength) * items[index].view.sizing.flexibility / totalFlexibility
                items[index].length = share.clamped(to: allowedLengths(of: items[index].view))
                if items[index].length != share { limitedIndices.append(index) }
            }
            guard let limitedIndex = limitedIndices.first else { return }
            remainingLength -= items[limitedIndex].length
            openIndices.removeAll { $0 == limitedIndex }
        }
    }
}
