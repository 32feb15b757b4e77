import TactusCore
import TactusUI

/// A timer that repeats an action while a button or a key is held.
@MainActor
package final class AutoRepeater {
    private static let initialDelay = Duration.milliseconds(400)
    private static let interval = Duration.milliseconds(100)

    private let countdown = Countdown()
    private var hasRepeated = false

    package init() {}

    /// Calls `action` after `initialDelay` and then at each `interval`, until it returns false or `stop()` is called.
    package func start(in window: Window?, action: @escaping () -> Bool) {
        hasRepeated = false
        if let window { schedule(action, after: Self.initialDelay, on: window.scheduler) }
    }

    /// Cancels the timer.
    /// - Returns: Whether the action has run since `start(in:action:)`, in which case the release is not a tap.
    @discardableResult
    package func stop() -> Bool {
        countdown.cancel()
        defer { hasRepeated = false }
        return hasRepeated
    }

    private func schedule(_ action: @escaping () -> Bool, after delay: Duration, on scheduler: any Scheduler) {
        countdown.start(delay, on: scheduler) { [weak self] in
            guard let self, action() else { return }
            hasRepeated = true
            schedule(action, after: Self.interval, on: scheduler)
        }
    }
}
