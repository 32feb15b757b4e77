import TactusCore

/// A restartable one-shot timer, which is cancelled on deallocation.
public final class Countdown {
    private var timer: Timer?

    /// Makes a countdown that is not running.
    public init() {}

    deinit { cancel() }

    /// Whether it has been started, and has neither fired nor been cancelled.
    public var isRunning: Bool { timer?.isPending ?? false }

    /// Restarts the timer to run `action` after `delay`. If `scheduler` is nil (outside a window), it runs at once.
    public func start(_ delay: Duration, on scheduler: (any Scheduler)?, _ action: @escaping () -> Void) {
        cancel()
        guard let scheduler else { return action() }
        timer = scheduler.schedule(after: delay, action)
    }

    /// Stops the timer without running the action.
    public func cancel() {
        timer?.cancel()
        timer = nil
    }
}
