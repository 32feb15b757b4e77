import TactusCore

/// A heads-up display: a small blurred panel, centred on the screen for `displayDuration`. It dims nothing, and
/// touches pass through it.
@MainActor @preconcurrency
public final class HUD {
    /// The time from ``show(_:)`` until the panel begins to disappear.
    public var displayDuration = Duration.seconds(1)
    /// The duration of the entrance and of the exit.
    public var transitionDuration = Duration.milliseconds(200)
    /// The radius of the continuous corners, in points.
    public var cornerRadius: Double {
        get { panel.cornerRadius }
        set { panel.cornerRadius = newValue }
    }

    private weak var window: Window?
    private let panel = BlurPanel().id("hud")
    private let overlay = Overlay()
    private let countdown = Countdown()
    private var isLeaving = true
    /// Removes the overlay when the HUD is deallocated.
    private let removal: Subscription

    /// Creates a hidden HUD. The caller must retain it, since deallocation removes it from `window`.
    public init(in window: Window) {
        self.window = window
        removal = Subscription { [overlay] in overlay.removeFromSuperview() }
        overlay.isInteractive = false
        overlay.addSubview(panel)
    }

    /// Whether the panel is in the view tree.
    public var isPresented: Bool { overlay.superview != nil }

    /// Shows `content` at its preferred size for `duration`, or else `displayDuration`. If the panel is visible, its
    /// content is replaced, its timer restarts, and any exit animation is reversed.
    public func show(_ content: View, for duration: Duration? = nil) {
        guard let window else { return }
        panel.scene { content }
        if !isPresented { window.addOverlay(overlay) }
        window.announce(panel.subviewText ?? "")
        if isLeaving { move(to: 1, curve: .easeOut) }
        isLeaving = false
        countdown.start(duration ?? displayDuration, on: window.scheduler) { [weak self] in self?.leave() }
    }

    private func leave() {
        isLeaving = true
        move(to: 0, curve: .easeIn) { [overlay] in overlay.removeFromSuperview() }
    }

    private func move(to presence: Double, curve: Curve, completion: (() -> Void)? = nil) {
        panel.animate(\.presence, to: presence, over: transitionDuration, curve: curve, completion: completion)
    }

    private final class Overlay: View {
        override var staysInFront: Bool { true }

        override func layoutSubviews() {
            let availableSize = bounds.inset(by: Insets(all: 12)).size
            for panel in subviews {
                panel.frame = bounds.placing(metrics.roundedUp(panel.preferredSize(within: availableSize)))
            }
        }
    }
}
