import TactusCore

/// A coarse description of a window's size, by which a screen chooses between layouts.
public struct SizeClass: Equatable, Sendable {
    /// The amount of room along one axis.
    public enum Extent: Comparable, Sendable {
        /// Less than a 7-inch landscape panel has, about as much, and clearly more.
        case compact, regular, large
    }

    private static let regularWidths = 560.0..<1000
    private static let regularHeights = 400.0..<600

    /// The room from side to side.
    public let horizontal: Extent
    /// The room from top to bottom.
    public let vertical: Extent
    /// Whether the window is higher than it is wide.
    public let isPortrait: Bool

    /// Classifies `size`, in points. Enlarged text leaves less room, so a `textScale` above 1 lowers the classes.
    public init(_ size: Size, textScale: Double = 1) {
        func classify(_ length: Double, regular: Range<Double>) -> Extent {
            let scaled = length / textScale.squareRoot()
            return scaled < regular.lowerBound ? .compact : regular.contains(scaled) ? .regular : .large
        }
        horizontal = classify(size.width, regular: Self.regularWidths)
        vertical = classify(size.height, regular: Self.regularHeights)
        isPortrait = size.height > size.width
    }
}

extension View {
    /// The size class of the view's window. Read it in `updateProperties()` or `bind(_:)` to follow its changes.
    public var sizeClass: SizeClass { SizeClass(metrics.size, textScale: textScale) }
}
