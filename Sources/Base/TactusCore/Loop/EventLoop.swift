import CSystem
import Glibc

/// One thread's epoll loop, which sleeps until a descriptor is ready or a timer is due.
/// On the main thread it also runs the main actor's tasks.
public final class EventLoop: Scheduler {
    /// The conditions of a file descriptor that a watch waits for and reports.
    public struct Readiness: OptionSet, Sendable {
        /// The epoll event mask.
        public let rawValue: UInt32

        /// Creates a set from an epoll event mask.
        public init(rawValue: UInt32) { self.rawValue = rawValue }

        /// A read would not block.
        public static let readable = Readiness(rawValue: EPOLLIN.rawValue)
        /// A write would not block.
        public static let writable = Readiness(rawValue: EPOLLOUT.rawValue)
        /// A hang-up or an error, which epoll reports even if it is not in the interest set.
        public static let closed = Readiness(rawValue: EPOLLHUP.rawValue | EPOLLERR.rawValue)
    }

    private let epoll: FileDescriptor
    private let timers = TimerQueue()
    private var handlers: [UInt64: (Readiness) -> Void] = [:]
    private var lastHandlerID: UInt64 = 0
    private var events = [epoll_event](repeating: epoll_event(), count: 64)
    private var isStopping = false

    /// The number of times that `epoll_wait` has returned.
    package private(set) var wakeUpCount = 0

    /// Creates a loop. Throws if `epoll_create1` fails.
    public init() throws {
        epoll = FileDescriptor(owning: try systemCall("make an event loop") { epoll_create1(Int32(EPOLL_CLOEXEC)) })
    }

    /// The monotonic time since boot, which is independent of the wall clock.
    public var now: Duration { .uptime }

    /// Runs `action` on the loop's thread once `deadline` has passed.
    @discardableResult
    public func schedule(at deadline: Duration, _ action: @escaping () -> Void) -> Timer {
        timers.add(at: deadline, action)
    }

    /// Calls `handler` on the loop's thread for as long as `descriptor` is ready, until the returned subscription is
    /// cancelled or deallocated. End the subscription before closing the descriptor.
    ///
    /// - Throws: If `descriptor` is closed, is a regular file, or is already watched.
    public func watch(
        descriptor: Int32, for interest: Readiness = .readable, _ handler: @escaping (Readiness) -> Void
    ) throws -> Subscription {
        try watch(descriptor, for: interest, handler)
    }

    /// Calls `handler` for as long as the descriptor is ready. A descriptor has one watch at a time,
    /// which must be cancelled before the descriptor is closed.
    package func watch(
        _ descriptor: Int32, for interest: Readiness = .readable, _ handler: @escaping (Readiness) -> Void
    ) throws(SystemError) -> Subscription {
        lastHandlerID += 1
        let id = lastHandlerID
        var event = epoll_event(events: interest.rawValue, data: epoll_data_t(u64: id))
        try systemCall("watch a descriptor") { epoll_ctl(epoll.raw, EPOLL_CTL_ADD, descriptor, &event) }
        handlers[id] = handler
        return Subscription { [weak self] in
            guard let self else { return }
            epoll_ctl(epoll.raw, EPOLL_CTL_DEL, descriptor, nil)
            withExtendedLifetime(handlers.removeValue(forKey: id)) {}
        }
    }

    /// Calls `handler` while `descriptor` is ready. The watch retains `descriptor`, so it stays open.
    package func watch(
        _ descriptor: FileDescriptor, for interest: Readiness = .readable, _ handler: @escaping (Readiness) -> Void
    ) throws(SystemError) -> Subscription {
        try watch(descriptor.raw, for: interest) { readiness in withExtendedLifetime(descriptor) { handler(readiness) }
        }
    }

    /// Runs until `stop()` is called.
    public func run() {
        let mainQueue = watchMainQueue()
        defer { mainQueue?.cancel() }
        while !isStopping { runIteration(until: nil) }
        isStopping = false
    }

    /// Makes `run()` return after the current iteration.
    public func stop() { isStopping = true }

    /// Runs until `isDone`, which is polled at least every 20 ms, is true. Returns false if `timeout` passes first.
    @discardableResult
    package func run(timeout: Duration = .seconds(30), until isDone: () -> Bool) -> Bool {
        let deadline = now + timeout
        let mainQueue = watchMainQueue()
        defer { mainQueue?.cancel() }
        while !isDone() {
            guard now < deadline else { return false }
            runIteration(until: min(deadline, now + .milliseconds(20)))
        }
        return true
    }

    /// Runs one iteration without blocking, and returns whether any descriptor was ready.
    package func runOnce() -> Bool { runIteration(until: .zero) }

    /// Waits for descriptors until the next timer or `limit`, and runs the handlers and timers that are due.
    /// Returns whether any descriptor was ready.
    @discardableResult
    package func runIteration(until limit: Duration?) -> Bool {
        let deadline = [timers.timers.first?.deadline, limit].compactMap { $0 }.min()
        let count = epoll_wait(epoll.raw, &events, Int32(events.count), deadline.map { ($0 - now).pollTimeout } ?? -1)
        wakeUpCount += 1
        for event in events.prefix(max(0, Int(count))) {
            handlers[event.data.u64]?(Readiness(rawValue: event.events))
        }
        // A timer that is scheduled by a firing timer runs in the next iteration, so timers cannot starve input.
        let time = now
        for timer in Array(timers.timers.prefix { $0.deadline <= time }) { timer.fire() }
        return count > 0
    }
}
