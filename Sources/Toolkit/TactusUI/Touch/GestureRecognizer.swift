import TactusCore

/// The base class of gesture recognisers, which observe the touches on a view and its subviews. On recognising its
/// gesture, one claims the touch, which cancels it for the view and all other recognisers.
@MainActor @preconcurrency
open class GestureRecognizer: TouchResponder, TimeoutInteractionProviding {
    /// The view that it was added to.
    public internal(set) weak var view: View?
    /// Whether new touches are observed.
    public var isEnabled = true
    /// Returns whether to observe a touch that has just begun.
    public var accepts: (Touch) -> Bool = { _ in true }
    /// The count of the touches that it observes.
    public let interactions = Interactions()

    /// Whether it receives a touch before the recognisers of its subviews.
    var receivesTouchesFirst = false

    /// Creates a recogniser, which receives no touches until it is added to a view.
    public init() {}

    /// Returns whether to observe a new `touch`. Subclasses override it, whereas clients set ``accepts``.
    open func shouldReceive(_ touch: Touch) -> Bool { true }

    /// Called when an observed touch begins.
    open func touchBegan(_ touch: Touch) {}
    /// Called when `touch` moves.
    open func touchMoved(_ touch: Touch) {}
    /// Called when `touch` is released.
    open func touchEnded(_ touch: Touch) {}
    /// Called when `touch` is cancelled or another responder claims it. It must trigger no action.
    open func touchCancelled(_ touch: Touch) {}
}

/// A recogniser of a touch that ends without exceeding `Touch.slop`. It ignores touches on descendant controls.
public final class TapGestureRecognizer: GestureRecognizer {
    private let taps = Signal<Touch>()
    private let action: ((Touch) -> Void)?

    /// Creates a recogniser that calls `action` when a tap is released.
    public init(action: ((Touch) -> Void)? = nil) { self.action = action }

    /// Calls `observer` for each tap, after the recogniser's own action.
    public func observe(_ observer: @escaping (Touch) -> Void) -> Subscription { taps.observe(observer) }

    public override func shouldReceive(_ touch: Touch) -> Bool { touch.view === view || !touch.view.isControl }

    public override func touchEnded(_ touch: Touch) {
        guard !touch.hasExceededSlop else { return }
        touch.claim(for: self)
        action?(touch)
        taps.emit(touch)
    }
}

/// A recogniser of a touch that stays within `Touch.slop` for `duration`. It fires before the touch ends.
public final class LongPressGestureRecognizer: GestureRecognizer {
    /// The time for which the finger must stay down.
    public var duration: Duration
    private let action: (Touch) -> Void
    private let countdown = Countdown()
    private weak var held: Touch?

    /// Creates a recogniser that calls `action` when a touch has been held for `duration`.
    public init(duration: Duration = .milliseconds(500), action: @escaping (Touch) -> Void) {
        self.duration = duration
        self.action = action
    }

    public override func shouldReceive(_ touch: Touch) -> Bool { !countdown.isRunning }

    public override func touchBegan(_ touch: Touch) {
        held = touch
        countdown.start(duration, on: view?.window?.scheduler) { [weak self] in
            guard let self else { return }
            touch.claim(for: self)
            action(touch)
        }
    }

    public override func touchMoved(_ touch: Touch) { if touch.hasExceededSlop { touchCancelled(touch) } }
    public override func touchEnded(_ touch: Touch) { touchCancelled(touch) }
    public override func touchCancelled(_ touch: Touch) { if touch === held { countdown.cancel() } }
}
