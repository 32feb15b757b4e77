import TactusCore

/// A source of interactions that postpone a timeout. Every view and gesture recogniser conforms: a view reports the
/// touches on itself and its subviews.
@MainActor @preconcurrency
public protocol TimeoutInteractionProviding: AnyObject {
    /// The counter of the interactions in progress.
    var interactions: Interactions { get }
}

/// A counter of interactions in progress, such as fingers that are down.
@MainActor @preconcurrency
public final class Interactions: TimeoutInteractionProviding {
    /// The number of interactions that have begun and not ended.
    public private(set) var count = 0
    private let observers = Signal<Void>()

    /// Creates a counter at zero, for a source of interactions that is neither a view nor a recogniser.
    public init() {}

    /// The counter itself, so that it can be passed as a provider.
    public var interactions: Interactions { self }

    /// Increments ``count`` and notifies the observers. Each call must be balanced by ``end()``.
    public func begin() {
        count += 1
        observers.emit(())
    }

    /// Decrements ``count`` and notifies the observers.
    public func end() {
        count = max(0, count - 1)
        observers.emit(())
    }

    /// Calls `observer` at the beginning and the end of each interaction.
    public func observe(_ observer: @escaping () -> Void) -> Subscription { observers.observe(observer) }
}

/// An idle timer, which calls a handler when there has been no interaction for `timeout`. It is paused initially.
@MainActor @preconcurrency
public final class TimeoutController {
    /// The idle time after which ``handler`` is called. Changing it restarts the timer.
    public var timeout: Duration { didSet { if timeout != oldValue { restart() } } }
    /// Called each time that the timer expires.
    public var handler: () -> Void
    /// Whether the timer is paused.
    public private(set) var isPaused = true

    private let scheduler: any Scheduler
    private let countdown = Countdown()
    private var providers: [(interactions: Interactions, subscription: Subscription)] = []

    /// Makes a paused timer. Call ``observe(_:)`` with the sources of interactions, and then ``resume()``.
    public init(timeout: Duration, scheduler: any Scheduler, handler: @escaping () -> Void = {}) {
        self.timeout = timeout
        self.scheduler = scheduler
        self.handler = handler
    }

    /// Adds `providers`. The timer runs only while no provider has an interaction in progress.
    public func observe(_ providers: [any TimeoutInteractionProviding]) {
        self.providers += providers.map {
            ($0.interactions, $0.interactions.observe { [weak self] in self?.restart() })
        }
        restart()
    }

    /// Whether any provider is in an interaction.
    public var isInteracting: Bool { providers.contains { $0.interactions.count > 0 } }

    /// Cancels the timer until ``resume()`` is called.
    public func pause() {
        isPaused = true
        restart()
    }

    /// Restarts the timer with the full ``timeout``.
    public func resume() {
        isPaused = false
        restart()
    }

    private func restart() {
        guard !isPaused, !isInteracting else { return countdown.cancel() }
        countdown.start(timeout, on: scheduler) { [weak self] in self?.handler() }
    }
}
