/// A `Scheduler` whose time changes only in `advance(by:)`, so that timing tests never sleep.
///
/// It is `Sendable` only so that a nonisolated test can pass it to a `Window`. Use it from one thread.
public final class ManualClock: Scheduler, @unchecked Sendable {
    /// The sum of all steps passed to `advance(by:)`.
    public private(set) var now: Duration = .zero
    private let queue = TimerQueue()

    /// Creates a clock whose `now` is zero.
    public init() {}

    package var pendingTimerCount: Int { queue.timers.count }
    package var nextDeadline: Duration? { queue.timers.first?.deadline }

    /// Runs `action` when the clock is advanced to `deadline`.
    @discardableResult
    public func schedule(at deadline: Duration, _ action: @escaping () -> Void) -> Timer {
        queue.add(at: deadline, action)
    }

    /// Advances the clock by `step`. Each timer that is due fires with `now` at its own deadline.
    public func advance(by step: Duration) {
        let end = now + max(.zero, step)
        while let timer = queue.timers.first, timer.deadline <= end {
            now = max(now, timer.deadline)
            timer.fire()
        }
        now = end
    }
}
