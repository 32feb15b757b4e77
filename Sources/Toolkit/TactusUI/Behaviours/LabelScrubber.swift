import TactusCore

/// A control that shows a label when idle and a slider while touched. The touch that reveals the slider drags it.
public final class LabelScrubber: View {
    /// The view that is shown while the slider is hidden.
    public let label: View
    /// The slider that is shown while a finger is down, and that holds the value.
    public let slider: Slider

    /// The time for which the slider stays after the finger lifts.
    public var delayAfterRelease = Duration.milliseconds(700)
    /// The time for which the slider stays after a cancelled touch or ``reveal()``.
    public var delayWhenIdle = Duration.milliseconds(1200)
    /// The duration of the fade from the slider to the label.
    public var fadeDuration = Duration.milliseconds(300)

    /// Whether a touch reveals the slider.
    public var isEnabled = true {
        didSet {
            guard isEnabled != oldValue else { return }
            slider.cancelTracking()
            showLabel()
            window?.setNeedsFrame()
        }
    }

    /// Called when a drag begins, moves or ends. ``Slider/touch`` is nil if it has ended.
    public var onTracking: () -> Void = {}

    private let countdown = Countdown()
    private var subscription: Subscription?

    /// Makes a scrubber that `label` and `slider` both fill. Its preferred size is the label's.
    public init(label: View, slider: Slider = Slider()) {
        self.label = label
        self.slider = slider
        super.init()
        layoutDirection(.leftToRight)  // A time line runs from left to right in every language.
        label.isInteractive = false
        scene {
            label
            slider.hidden()
        }
        slider.snapsTo = { [weak slider] touch in slider.map { $0.isHidden || !$0.thumbAreaContains(touch) } ?? false }
        subscription = slider.events.observe { [weak self] in self?.sliderDid($0) }
    }

    /// The view's id. Its parts get the same id with the suffixes `.label`, `.slider` and `.thumb`.
    public override var id: String? {
        didSet {
            label.id = id.map { $0 + ".label" }
            slider.id = id.map { $0 + ".slider" }
            slider.thumbID = id.map { $0 + ".thumb" }
        }
    }

    /// Whether the slider is visible, which lasts from the touch until it has faded out.
    public var isShowingSlider: Bool { !slider.isHidden }

    /// Shows the slider for ``delayWhenIdle`` without a touch, as when a key or a remote client changes the value.
    public func reveal() {
        guard isEnabled, !slider.isTracking else { return }
        showSlider()
        fade(after: delayWhenIdle)
    }

    public override var isControl: Bool { isEnabled }
    public override var touchReceiver: View { slider }
    public override var accessibilityValue: Double? { slider.fraction }
    public override var accessibilityLabel: String? { label.accessibilityLabel }

    /// The touch area, which extends past both ends so that they are easy to hit.
    public override var touchArea: Rect {
        reachingMinimumTarget(bounds.outset(by: Insets(horizontal: metrics.points(millimetres: 2), vertical: 0)))
    }

    public override func sizeThatFits(_ available: Size) -> Size { label.preferredSize(within: available) }

    private func sliderDid(_ event: Slider.Event) {
        switch event {
        case .began: showSlider()
        case .moved: break
        case .ended: fade(after: delayAfterRelease)
        case .cancelled: fade(after: delayWhenIdle)
        }
        onTracking()
    }

    private func showSlider() {
        countdown.cancel()
        label.isHidden = true
        slider.fadeIn()
    }

    private func fade(after delay: Duration) {
        countdown.start(delay, on: window?.scheduler) { [weak self] in
            guard let self else { return }
            slider.fadeOut(over: fadeDuration) { self.showLabel() }
        }
    }

    private func showLabel() {
        countdown.cancel()
        slider.fadeOut(over: .zero)
        label.isHidden = false
    }
}
