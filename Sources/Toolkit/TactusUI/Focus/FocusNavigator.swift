import TactusCore

/// The focus system, with which arrow keys or one knob with a button reach every control of a window.
///
/// The first key press only shows the focus ring. A touch, or `idleTime` without a key, hides it.
@MainActor
package final class FocusNavigator {
    package enum Input: Equatable {
        case arrow(Rect.Edge)
        /// A step of a knob: 1 or -1.
        case turn(Int)
        case press, hold, back
    }

    /// The identity of a focus target. Scrolling recreates cells, so a cell is identified by its list and its id.
    @MainActor private struct FocusLocation {
        weak var owner: View?
        let id: String?

        init(_ target: FocusTarget) {
            owner = target.list ?? target.view
            id = target.view.id
        }

        func matches(_ target: FocusTarget) -> Bool { owner === target.list ?? target.view && id == target.view.id }
    }

    private static let idleTime = Duration.seconds(15)
    private static let maxHistoryCount = 16

    private let window: Window
    private let ring = FocusRing().id("focus")
    private let countdown = Countdown()
    private var focused: FocusLocation?
    /// The controls that were activated to reach the current page. The focus returns to each with its page.
    private var history: [FocusLocation] = []
    private let timeoutHold = TimeoutHold()

    package init(in window: Window) {
        self.window = window
        ring.target = { [weak self] in self.flatMap { $0.current(among: FocusTarget.all(in: window)) }?.view }
    }

    deinit { MainActor.assumeIsolated { hide() } }

    /// Handles `input`. Returns false for a request to go back, which the caller must handle.
    package func handle(_ input: Input) -> Bool {
        let wasShown = ring.window != nil
        window.endTransitions()
        for view in window.stage.descendants { view.timeoutHost?.show() }
        if !wasShown { window.addOverlay(ring) }
        countdown.start(Self.idleTime, on: window.scheduler) { [weak self] in self?.hide() }
        defer { timeoutHold.update(in: window, focusedView: ring.target()) }
        window.settle()
        guard wasShown, let target = current(among: FocusTarget.all(in: window)) else { return input != .back }
        if focused?.matches(target) != true { moveFocus(target) }
        if ring.isAdjusting, case .adjust(let kind, let step) = target.action {
            adjust(target, kind, by: input, step: step)
            return true
        }
        return act(on: target, input)
    }

    package func hide() {
        countdown.cancel()
        ring.isAdjusting = false
        ring.removeFromSuperview()
        timeoutHold.release()
    }

    private func act(on target: FocusTarget, _ input: Input) -> Bool {
        switch (input, target.action) {
        case (.arrow(let edge), _):
            target.next(toward: edge, among: reachable(from: target), on: window.panel.pixels).map(moveFocus)
        case (.turn(let step), _):
            let targets = reachable(from: target)
            guard let index = targets.firstIndex(where: { $0.view === target.view }) else { break }
            moveFocus(targets[(index + step + targets.count) % targets.count])
        case (.press, .adjust): ring.isAdjusting = true
        case (.press, .press(let action, _)), (.hold, .press(_, let action?)):
            history =
                history.filter { $0.owner != nil && !$0.matches(target) }.suffix(Self.maxHistoryCount) + [
                    FocusLocation(target)
                ]
            action()
        case (.hold, _), (.back, _): return false
        }
        return true
    }

    private func adjust(_ target: FocusTarget, _ kind: FocusAction.Adjustment, by input: Input, step: (Int) -> Void) {
        let direction: Int
        switch input {
        case .turn(let click): direction = click
        case .arrow(let edge):
            let forwardEdge: Rect.Edge = target.view.isRightToLeft ? .left : .right
            direction = edge == forwardEdge || edge == (kind == .level ? .top : .bottom) ? 1 : -1
        case .press, .hold, .back:
            ring.isAdjusting = false
            return
        }
        guard kind == .order else { return step(direction) }
        let grips = reachable(from: target).filter { $0.list === target.list && $0.frame.x == target.frame.x }
        guard let next = target.neighbour(toward: direction > 0 ? .bottom : .top, among: grips) else { return }
        step(direction)
        moveFocus(next)
        ring.isAdjusting = true
    }

    /// Returns the focused target. On a new page that is the first cell of a shelf, the first row, or the largest button.
    private func current(among targets: [FocusTarget]) -> FocusTarget? {
        let visibleTargets = targets.filter(\.isVisible)
        for location in ([focused] + history.reversed()).compactMap({ $0 }) {
            if let target = visibleTargets.first(where: { location.matches($0) }) { return target }
        }
        let cells = visibleTargets.filter { $0.list != nil && $0.frame.y >= $0.clip.y }
        return cells.first { $0.list?.axis == .horizontal } ?? cells.first
            ?? visibleTargets.filter { $0.view is Button }.max { $0.frame.area < $1.frame.area } ?? visibleTargets.first
    }

    /// Returns the visible targets, plus the off-screen rows of the lists that contain `target`.
    private func reachable(from target: FocusTarget) -> [FocusTarget] {
        target.view.prepareAdjacentRows()
        return FocusTarget.all(in: window).filter { $0.isVisible || $0.isInSameList(as: target) }
    }

    private func moveFocus(_ target: FocusTarget) {
        focused = FocusLocation(target)
        history.removeAll { $0.matches(target) }
        ring.isAdjusting = false
        window.setNeedsFrame()
        target.view.scrollIntoView()
    }
}
