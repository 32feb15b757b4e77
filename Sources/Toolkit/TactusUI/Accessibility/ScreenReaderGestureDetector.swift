import TactusCore

/// The state machine that converts touch events into a screen reader's gestures.
@MainActor
final class ScreenReaderGestureDetector {
    enum Gesture {
        /// The first finger touched the screen.
        case began
        /// A finger rests on, or has tapped, a pixel. `isFirst` is false while the same finger moves on.
        case explore(Point, isFirst: Bool)
        case swipe(toward: Rect.Edge)
        case doubleTap, doubleTapAndHold
        case twoFingerSwipe(toward: Rect.Edge)
        case twoFingerTap
    }

    private enum Phase {
        /// One finger is down, and may yet tap, swipe or explore.
        case undecided
        case exploring
        case secondTap
        case twoFingers
        /// No gesture is in progress, although fingers may still be down.
        case finished
    }

    /// The time after which a stationary finger explores. A moving one has twice as long to complete a swipe.
    private static let dwellTime = Duration.milliseconds(250)
    private static let doubleTapInterval = Duration.milliseconds(400)
    private static let holdTime = Duration.milliseconds(600)
    private static let minSwipeMillimetres = 6.0
    private static let maxStationaryMillimetres = 3.0

    var onGesture: (Gesture) -> Void = { _ in }

    private unowned let window: Window
    private let countdown = Countdown()
    private var phase = Phase.finished
    private var fingers: Set<Int> = []
    /// The first finger of the gesture, with positions in pixels.
    private var primary = (finger: 0, start: Point.zero, position: Point.zero)
    private var startTime = Duration.zero

    init(window: Window) { self.window = window }

    func handle(_ event: TouchEvent) {
        guard event.phase != .cancel, event.position.x.isFinite, event.position.y.isFinite else {
            fingers.remove(event.finger)
            return finish()
        }
        if event.phase == .down { return handleDown(event) }
        guard fingers.contains(event.finger) else { return }
        if event.finger == primary.finger { primary.position = event.position }
        if event.phase == .move {
            if phase == .exploring { onGesture(.explore(event.position, isFirst: false)) }
            return
        }
        fingers.remove(event.finger)
        if fingers.isEmpty { handleRelease() }
    }

    /// Forgets every finger, without a gesture.
    func reset() {
        fingers = []
        finish()
    }

    private func handleDown(_ event: TouchEvent) {
        fingers.insert(event.finger)
        guard fingers.count == 1 else {
            countdown.cancel()
            phase = fingers.count == 2 && phase != .finished ? .twoFingers : .finished
            return
        }
        // Between gestures, the countdown runs only while a tap waits for a second one.
        phase = phase == .finished && countdown.isRunning ? .secondTap : .undecided
        primary = (event.finger, event.position, event.position)
        startTime = window.scheduler.now
        schedule(after: Self.dwellTime) { $0.handleDwell() }
        onGesture(.began)
    }

    private func handleDwell() {
        if distanceInMillimetres > Self.maxStationaryMillimetres {
            phase = .undecided
            schedule(after: Self.dwellTime) { $0.startExploring() }
        } else if phase == .secondTap {
            schedule(after: Self.holdTime - Self.dwellTime) { detector in
                detector.finish()
                detector.onGesture(.doubleTapAndHold)
            }
        } else {
            startExploring()
        }
    }

    private func startExploring() {
        phase = .exploring
        onGesture(.explore(primary.position, isFirst: true))
    }

    private func handleRelease() {
        let endedPhase = phase
        finish()
        switch (endedPhase, swipeEdge) {
        case (.undecided, let edge?), (.secondTap, let edge?): onGesture(.swipe(toward: edge))
        case (.undecided, nil):
            schedule(after: Self.doubleTapInterval) { $0.onGesture(.explore($0.primary.position, isFirst: true)) }
        case (.secondTap, nil): onGesture(.doubleTap)
        case (.twoFingers, let edge?): onGesture(.twoFingerSwipe(toward: edge))
        case (.twoFingers, nil): if window.scheduler.now - startTime < Self.holdTime { onGesture(.twoFingerTap) }
        case (.exploring, _), (.finished, _): break
        }
    }

    private func finish() {
        phase = .finished
        countdown.cancel()
    }

    private func schedule(after delay: Duration, _ action: @escaping (ScreenReaderGestureDetector) -> Void) {
        countdown.start(delay, on: window.scheduler) { [weak self] in self.map(action) }
    }

    private var translation: Point { window.metrics.points(primary.position) - window.metrics.points(primary.start) }

    private var distanceInMillimetres: Double { translation.length / window.metrics.points(millimetres: 1) }

    /// The physical direction of the primary finger's movement, or nil if it is too short for a swipe.
    private var swipeEdge: Rect.Edge? {
        guard distanceInMillimetres >= Self.minSwipeMillimetres else { return nil }
        if abs(translation.x) >= abs(translation.y) { return translation.x > 0 ? .right : .left }
        return translation.y > 0 ? .bottom : .top
    }
}
