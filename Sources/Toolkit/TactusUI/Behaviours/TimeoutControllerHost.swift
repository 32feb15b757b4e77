import TactusCore

/// The auto-hide behaviour of a view: a ``TimeoutController``, the view that it hides, and the tap that toggles the
/// view.
@MainActor @preconcurrency
public final class TimeoutControllerHost {
    /// The time from the last interaction until the view begins to fade.
    public var timeout: Duration { didSet { controller?.timeout = timeout } }
    /// The duration of the fade-out.
    public var fadeDuration = Duration.milliseconds(300)

    /// Whether the view stays visible regardless of the timeout and of taps.
    public var keepsShown = false { didSet { if keepsShown != oldValue { show() } } }

    /// Called when a fade has ended.
    public var onHidden: () -> Void = {}

    /// Called whenever the view is shown, even if it already was.
    public var onShown: () -> Void = {}

    /// Whether the view is visible and not fading out.
    public private(set) var isShown = true

    private weak var view: View?
    /// The interactions, other than the tap, that keep the view visible.
    private let holders: [Interactions]
    private let tap: TapGestureRecognizer
    private var controller: TimeoutController?
    private var subscriptions: [Subscription] = []

    /// Attaches the behaviour to `view`, which stays visible during any interaction with it, `tap` or `others`.
    public init(
        hiding view: View, after timeout: Duration, toggledBy tap: TapGestureRecognizer,
        heldBy others: [any TimeoutInteractionProviding] = []
    ) {
        self.view = view
        self.timeout = timeout
        self.tap = tap
        holders = [view.interactions] + others.map(\.interactions)
        subscriptions = holders.map { $0.observe { [weak self] in self?.rescueFromFade() } }
        subscriptions.append(tap.observe { [weak self] _ in self?.toggle() })
        view.keepingSpaceWhenHidden().timeoutHost = self
        windowDidChange()
    }

    /// Shows the view at once, and restarts the timeout.
    public func show() {
        isShown = true
        view?.fadeIn()
        onShown()
        if keepsShown { controller?.pause() } else { controller?.resume() }
    }

    /// Fades the view out now, unless ``keepsShown`` is set.
    public func hide() {
        guard isShown, !keepsShown else { return }
        isShown = false
        controller?.pause()
        view?.fadeOut(over: fadeDuration) { [weak self] in self?.onHidden() }
    }

    /// Recreates `controller` with the window's scheduler, and shows the view. `controller` is nil outside a window.
    func windowDidChange() {
        controller = view?.window.map { window in
            TimeoutController(timeout: timeout, scheduler: window.scheduler) { [weak self] in self?.hide() }
        }
        controller?.observe(holders + [tap])
        show()
    }

    private func toggle() {
        let isInUse = holders.contains { $0.count > 0 }
        if !isShown { show() } else if !isInUse { hide() }
    }

    /// Shows the view again if an interaction occurs during its fade-out.
    private func rescueFromFade() {
        if !isShown, view?.isHidden == false { show() }
    }
}

extension View {
    /// Makes the view fade out after `timeout` without interaction. `tap` toggles its visibility.
    /// `others` are the views and recognisers outside it whose interactions also keep it visible.
    @discardableResult
    public func autoHides(
        after timeout: Duration, toggledBy tap: TapGestureRecognizer, heldBy others: any TimeoutInteractionProviding...
    ) -> Self {
        _ = TimeoutControllerHost(hiding: self, after: timeout, toggledBy: tap, heldBy: others)
        return self
    }
}
