import TactusCore

/// A touch of one finger, from touch-down to release. Positions are in the window's points.
@MainActor @preconcurrency
public final class Touch {
    /// The distance, in millimetres, that a finger may move and still count as still. Resistive panels jitter.
    public static let slop = 2.5

    /// The position at which the touch began.
    public let start: Point
    /// The current position.
    public private(set) var position: Point
    /// The view that the finger landed on.
    public let view: View
    /// Whether the finger has ever gone further than ``slop`` from where it landed.
    public private(set) var hasExceededSlop = false

    /// The view and the recognisers that still receive this touch's events.
    var responders: [any TouchResponder] = []
    private(set) var isClaimed = false
    /// The counters that this touch has incremented, and must decrement when it ends.
    var interactions: [Interactions] = []
    private var history: [(time: Duration, position: Point)] = []

    init(on view: View, at position: Point, time: Duration) {
        self.view = view
        self.position = position
        start = position
        history = [(time, position)]
    }

    /// Returns the current position in the coordinates of `view`.
    public func location(in view: View) -> Point { view.convertFromWindow(position) }

    /// The offset of the current position from `start`.
    public var translation: Point { position - start }

    /// The velocity in points a second, over the last tenth of a second. It is zero if the finger paused before it
    /// lifted.
    public var velocity: Point {
        guard let first = history.first, let last = history.last, last.time > first.time else { return .zero }
        let distance = last.position - first.position
        let seconds = max(0.008, (last.time - first.time).seconds)
        return Point(x: distance.x / seconds, y: distance.y / seconds)
    }

    /// Gives the touch to `owner` alone, and cancels it for all other responders.
    public func claim(for owner: some TouchResponder) {
        isClaimed = true
        let losers = responders.filter { $0 !== owner }
        responders.removeAll { $0 !== owner }
        for loser in losers { loser.touchCancelled(self) }
    }

    /// Stops delivering this touch to `responder`.
    public func ignore(by responder: some TouchResponder) { responders.removeAll { $0 === responder } }

    func move(to position: Point, time: Duration) {
        self.position = position
        hasExceededSlop = hasExceededSlop || translation.length > view.metrics.points(millimetres: Self.slop)
        history.removeAll { time - $0.time > .milliseconds(100) }
        history.append((time, position))
    }

    /// Calls `body` with each responder, skipping any that an earlier call removes.
    func notifyResponders(_ body: (any TouchResponder) -> Void) {
        for responder in responders where responders.contains(where: { $0 === responder }) { body(responder) }
    }
}

/// A receiver of touch events: a view or a gesture recogniser.
@MainActor @preconcurrency
public protocol TouchResponder: AnyObject {
    /// Called when `touch` begins.
    func touchBegan(_ touch: Touch)
    /// Called when `touch` moves.
    func touchMoved(_ touch: Touch)
    /// Called when `touch` is released.
    func touchEnded(_ touch: Touch)
    /// Called when `touch` is cancelled or another responder claims it. It must trigger no action.
    func touchCancelled(_ touch: Touch)
}

extension View: TouchResponder {}
