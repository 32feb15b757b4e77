/// A source of time and timers. `EventLoop` uses the monotonic clock, and `ManualClock` simulates one for tests.
public protocol Scheduler: AnyObject {
    /// The monotonic time since an arbitrary epoch.
    var now: Duration { get }

    /// Runs `action` once, never from within this call. Timers fire in order of deadline, then of scheduling.
    @discardableResult
    func schedule(at deadline: Duration, _ action: @escaping () -> Void) -> Timer
}

extension Scheduler {
    /// Runs `action` once, after `delay`.
    @discardableResult
    public func schedule(after delay: Duration, _ action: @escaping () -> Void) -> Timer {
        schedule(at: now + delay, action)
    }
}

/// A one-shot timer. Its scheduler retains it, so it fires even if the caller discards it.
public final class Timer {
    /// The time at which the timer fires, on its scheduler's clock.
    public let deadline: Duration
    fileprivate var action: (() -> Void)?
    fileprivate weak var queue: TimerQueue?

    fileprivate init(deadline: Duration, action: @escaping () -> Void, queue: TimerQueue) {
        self.deadline = deadline
        self.action = action
        self.queue = queue
    }

    /// Whether the timer has neither fired nor been cancelled.
    public var isPending: Bool { action != nil }

    /// Cancels the timer. It has no effect unless the timer is pending.
    public func cancel() {
        guard isPending else { return }
        queue?.timers.removeAll { $0 === self }
        action = nil
    }

    func fire() {
        let action = action
        cancel()
        action?()
    }
}

/// The pending timers of one scheduler.
final class TimerQueue {
    /// The timers in order of deadline.
    fileprivate(set) var timers: [Timer] = []

    func add(at deadline: Duration, _ action: @escaping () -> Void) -> Timer {
        let timer = Timer(deadline: deadline, action: action, queue: self)
        timers.insert(timer, at: timers.firstIndex { $0.deadline > deadline } ?? timers.endIndex)
        return timer
    }
}
