import TactusCore

/// A view that can currently take the focus, with its action and its geometry on the screen.
@MainActor
struct FocusTarget {
    let view: View
    let action: FocusAction
    private(set) var frame: PixelRect
    /// The clip rectangle of the view, in screen pixels.
    let clip: PixelRect
    /// The innermost enclosing scroll view.
    let list: ScrollView?

    var isVisible: Bool { !frame.intersection(clip).isEmpty }

    /// Returns whether both targets are inside one scroll view, directly or in shelves that it contains.
    func isInSameList(as other: FocusTarget) -> Bool {
        list != nil && view.enclosingScrollViews.last === other.view.enclosingScrollViews.last
    }

    /// Returns the targets of `window` in tree order, which is reading order.
    static func all(in window: Window) -> [FocusTarget] {
        var targets: [FocusTarget] = []
        func visit(_ view: View, at placement: Placement, list: ScrollView?) {
            // A partly visible cell is not interactive, but is still a target, since focusing it scrolls it into view.
            let isCell = list != nil && view.superview === list?.content
            guard !view.isHidden, view.isInteractive || isCell else { return }
            if let action = view.actionForKeys, !placement.frame.isEmpty {
                return targets.append(
                    FocusTarget(view: view, action: action, frame: placement.frame, clip: placement.clip, list: list))
            }
            for subview in view.subviews {
                visit(
                    subview, at: placement.placing(subview, metrics: window.metrics), list: view as? ScrollView ?? list)
            }
        }
        visit(window.stage, at: Placement(screen: window.metrics), list: nil)
        return targets
    }

    /// Returns the neighbour toward `edge`, wrapping around the screen so that a long list need not be traversed.
    func next(toward edge: Rect.Edge, among others: [FocusTarget], on screen: PixelSize) -> FocusTarget? {
        var outside = FocusTarget(view: view, action: action, frame: frame, clip: clip, list: nil)
        switch edge {
        case .right: outside.frame.x = -frame.width
        case .left: outside.frame.x = screen.width
        case .bottom: outside.frame.y = -frame.height
        case .top: outside.frame.y = screen.height
        }
        return neighbour(toward: edge, among: others)
            ?? outside.neighbour(toward: edge, among: others.filter(\.isVisible))
    }

    /// Returns the nearest of `others` that is wholly past this target's centre toward `edge`, preferring aligned ones.
    func neighbour(toward edge: Rect.Edge, among others: [FocusTarget]) -> FocusTarget? {
        func turned(_ rect: PixelRect) -> (near: Int, far: Int, across: Range<Int>) {
            switch edge {
            case .right: (rect.x, rect.maxX, rect.y..<rect.maxY)
            case .left: (-rect.maxX, -rect.x, rect.y..<rect.maxY)
            case .bottom: (rect.y, rect.maxY, rect.x..<rect.maxX)
            case .top: (-rect.maxY, -rect.y, rect.x..<rect.maxX)
            }
        }
        let own = turned(frame)
        let ranked = others.compactMap { other -> (target: FocusTarget, rank: (Int, Int, Int))? in
            let (near, _, across) = turned(other.frame)
            guard 2 * near >= own.near + own.far else { return nil }
            let gap = max(
                0, across.lowerBound - own.across.upperBound + 1, own.across.lowerBound - across.upperBound + 1)
            let offCentre = abs(across.lowerBound + across.upperBound - own.across.lowerBound - own.across.upperBound)
            // Targets in the same list rank first, so the focus leaves a list only at its end.
            let staysInList = isInSameList(as: other) && (gap == 0 || edge == .top || edge == .bottom)
            let isAside = gap > 0 && (edge == .left || edge == .right)
            return (other, (staysInList ? 0 : isAside ? 2 : 1, near + gap / 2, offCentre))
        }
        return ranked.min { $0.rank < $1.rank }?.target
    }
}
