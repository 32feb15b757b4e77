import TactusCore
import TactusInput
import TactusUI

/// The detector of the long presses that switch a screen reader on or off without sight.
@MainActor
final class ScreenReaderShortcut {
    private static let touchDuration = Duration.seconds(3)
    /// Longer than `touchDuration`, because holding select also goes back once a second.
    private static let keyDuration = Duration.seconds(5)
    private static let keys: Set<Key> = [.select, .playPause]
    /// The side of the top left square in which one finger suffices, for panels that detect only one.
    private static let cornerMillimetres = 15.0
    private static let maxDriftMillimetres = 8.0

    /// Called when a shortcut is complete. While it is nil, no timer is started.
    var handler: (() -> Void)?

    private let window: Window
    private let touchCountdown = Countdown()
    private let keyCountdown = Countdown()
    /// The point at which each finger went down.
    private var startPoints: [Int: Point] = [:]

    init(window: Window) { self.window = window }

    func handle(_ event: TouchEvent) {
        let point = window.metrics.points(event.position)
        switch event.phase {
        case .down:
            startPoints[event.finger] = point
            let isInCorner = max(point.x, point.y) <= window.metrics.points(millimetres: Self.cornerMillimetres)
            touchCountdown.cancel()
            if startPoints.count == 2 || startPoints.count == 1 && isInCorner {
                start(touchCountdown, duration: Self.touchDuration)
            }
        case .move:
            let maxDrift = window.metrics.points(millimetres: Self.maxDriftMillimetres)
            if let start = startPoints[event.finger], (point - start).length > maxDrift { touchCountdown.cancel() }
        case .up, .cancel:
            startPoints[event.finger] = nil
            touchCountdown.cancel()
        }
    }

    func handle(_ key: Key?, isDown: Bool) {
        keyCountdown.cancel()
        if isDown, let key, Self.keys.contains(key) { start(keyCountdown, duration: Self.keyDuration) }
    }

    private func start(_ countdown: Countdown, duration: Duration) {
        guard handler != nil else { return }
        countdown.start(duration, on: window.scheduler) { [weak self] in
            self?.window.cancelAllTouches()
            self?.handler?()
        }
    }
}
