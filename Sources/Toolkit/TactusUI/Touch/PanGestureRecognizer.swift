import TactusCore

/// A recogniser of a one-finger drag. It claims the touch from the view under it, so scrolling never fires a tap.
public final class PanGestureRecognizer: GestureRecognizer {
    /// A pan begins, moves any number of times, and then ends or is cancelled.
    public enum Phase: Sendable { case began, moved, ended, cancelled }

    /// The shortest swipe, in millimetres beyond the slop.
    private static let minSwipeDistance = 3.0
    private static let coastingSeconds = 0.15

    /// The axis along which a drag must begin, or nil for any direction.
    public var axis: Stack.Axis?
    /// Returns whether a new touch begins the pan without moving, as when it stops momentum scrolling.
    public var beginsImmediately: () -> Bool = { false }
    /// The movement since the pan began, in the view's points. In a right-to-left view, x is positive leftward.
    public private(set) var translation = Point.zero

    /// The movement, in millimetres, at which a touch becomes a pan. It is never less than `Touch.slop`.
    package var slop = Touch.slop

    private let action: (Phase, PanGestureRecognizer) -> Void
    private var origin = Point.zero
    /// The touch that is panning, or nil.
    public private(set) var touch: Touch?

    /// Creates a recogniser that calls `action` in each phase, with itself for ``translation`` and ``velocity``.
    public init(axis: Stack.Axis? = nil, action: @escaping (Phase, PanGestureRecognizer) -> Void) {
        self.axis = axis
        self.action = action
    }

    /// The finger's velocity, in the view's points a second.
    public var velocity: Point { convertToView(touch?.velocity ?? .zero) }

    /// Whether the translation toward `edge`, projected `coastingSeconds` ahead, exceeds a third of `length`.
    public func hasSwiped(toward edge: Rect.Edge, over length: Double) -> Bool {
        let (axis, sign): (KeyPath<Point, Double>, Double) =
            (edge == .left || edge == .right ? \.x : \.y, edge == .right || edge == .bottom ? 1 : -1)
        let gone = sign * translation[keyPath: axis]
        let speed = sign * velocity[keyPath: axis]
        let minDistance = view?.metrics.points(millimetres: Self.minSwipeDistance) ?? 0
        return gone >= minDistance && gone + speed * Self.coastingSeconds > length / 3
    }

    public override func touchBegan(_ touch: Touch) {
        if self.touch != nil {
            touch.claim(for: self)  // A second finger on a moving list must not press a row.
        } else if beginsImmediately() {
            begin(touch, from: touch.position)
        }
    }

    public override func touchMoved(_ touch: Touch) {
        let reach = touch.view.metrics.points(millimetres: slop)
        if self.touch == nil, touch.hasExceededSlop, slop == Touch.slop || touch.translation.length > reach {
            let moved = touch.translation
            guard axis == nil || (axis == .horizontal) == (abs(moved.x) > abs(moved.y)) else {
                return touch.ignore(by: self)
            }
            // The slop is left out of the translation, so that the dragged content does not jump at the start.
            let share = min(1, reach / max(moved.length, 1e-9))
            begin(touch, from: touch.start + Point(x: moved.x * share, y: moved.y * share))
        }
        guard touch === self.touch else { return }
        translation = convertToView(touch.position - origin)
        action(.moved, self)
    }

    public override func touchEnded(_ touch: Touch) { finish(touch, as: .ended) }
    public override func touchCancelled(_ touch: Touch) { finish(touch, as: .cancelled) }

    private func convertToView(_ vector: Point) -> Point { view?.convertFromWindow(vector: vector) ?? vector }

    private func begin(_ touch: Touch, from origin: Point) {
        self.touch = touch
        self.origin = origin
        translation = .zero
        touch.claim(for: self)
        action(.began, self)
    }

    private func finish(_ touch: Touch, as phase: Phase) {
        guard touch === self.touch else { return }
        action(phase, self)
        self.touch = nil
    }
}
