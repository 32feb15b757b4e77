import TactusCore
import TactusGraphics
import TactusUI

/// A themed slider with an optional readout, for forms.
///
/// Unlike `Slider`, it responds along its whole length, and leaves a vertical drag to an enclosing list.
public final class ValueSlider: View {
    private static let preferredWidth = 320.0
    private static let thumbSide = 28.0
    private static let readoutFont = Font.dynamic(size: 17).withTabularDigits

    /// The spoken name.
    public var label: String
    /// The current value, which is clamped to ``range``. Setting it calls no handler, and is ignored during a drag.
    public var value: Double {
        get { currentValue }
        set { if !isTracking { currentValue = scale.clamp(newValue) } }
    }
    /// The limits of ``value``.
    public var range: ClosedRange<Double> {
        didSet {
            currentValue = scale.clamp(currentValue)
            if range != oldValue { setNeedsUpdate() }
        }
    }
    /// The distance between allowed values, or nil for a continuous range.
    public var step: Double?
    /// Whether the user can change the value.
    public var isEnabled = true {
        didSet {
            if !isEnabled { cancelDrag() }
            alpha = isEnabled ? 1 : Self.disabledOpacity
        }
    }
    /// Whether the thumb jumps to a touch away from it. If false, a tap does nothing and every drag is relative.
    public var jumpsToTouch = true
    /// Returns the readout's text for a value. With nil there is no readout.
    public var format: ((Double) -> String)? { didSet { setNeedsUpdate() } }
    /// Called with each new value while the user changes it.
    public var onChange: (Double) -> Void
    /// Called with the final value after a drag, a tap or a key press.
    public var onCommit: (Double) -> Void = { _ in }
    /// Called instead of ``onCommit`` when a drag is cancelled, after the value has been restored.
    public var onCancel: () -> Void = {}
    /// Whether a finger is dragging the thumb.
    public var isTracking: Bool { drag != nil }

    private var currentValue: Double { didSet { if currentValue != oldValue { showValue() } } }
    /// The value before the current drag, and the distance in points from the finger to the thumb's centre.
    private var drag: (initialValue: Double, thumbOffset: Double)?
    private var isPressed = false { didSet { thumb.isPressed = isPressed } }
    private let track = LevelBar()
    private let thumb = SliderThumb()
    /// The area of the formatted value. It is drawn, since a label would lay out its ancestors again for each value.
    private var readoutFrame = Rect.zero

    /// Creates a slider. `label` is spoken and not drawn.
    public init(
        _ label: String, value: Double, in range: ClosedRange<Double> = 0...1, step: Double? = nil,
        onChange: @escaping (Double) -> Void = { _ in }
    ) {
        self.label = label
        self.range = range
        self.step = step
        self.onChange = onChange
        currentValue = ValueScale(range: range, step: step).clamp(value)
        super.init()
        track.color = Theme.accent
        let pan = PanGestureRecognizer(axis: .horizontal) { [unowned self] in handlePan($1, in: $0) }
        pan.accepts = { [unowned self] _ in isEnabled }
        gesture(pan).scene { [track, thumb] }
    }

    public override var id: String? { didSet { thumb.id = makePartID("thumb") } }
    public override var isControl: Bool { true }
    public override var touchArea: Rect { bounds }
    public override var accessibilityLabel: String? { label }
    public override var accessibilityValue: Double? { scale.getFraction(of: currentValue) }

    public override func configureAccessibility(_ accessibility: inout Accessibility) {
        super.configureAccessibility(&accessibility)
        accessibility.role = .slider
        accessibility.value = format?(currentValue)
        accessibility.isEnabled = isEnabled
    }

    public override func updateProperties() {
        setNeedsDisplay()
        setNeedsLayout()
    }

    public override func sizeThatFits(_ available: Size) -> Size {
        let height = max(metrics.controlSide, theme.resolve(Self.readoutFont).lineHeight)
        return Size(width: min(available.width, Self.preferredWidth), height: height)
    }

    public override func layoutSubviews() {
        var remaining = bounds
        // The width of the widest sampled value is reserved, so that the track keeps its length as the value changes.
        let texts = [0, 0.25, 0.5, 0.75, 1].compactMap { format?(scale.getValue(at: $0)) }
        let readoutWidth = texts.map { width(of: $0, in: Self.readoutFont) + theme.spacing.small }.max() ?? 0
        readoutFrame = remaining.cut(readoutWidth, from: .right)
        track.frame = remaining.inset(by: Insets(horizontal: Self.thumbSide / 2 + 2, vertical: 0))
        thumb.frame = Rect(
            center: Point(x: track.frame.x, y: bounds.center.y), size: metrics.roundedUp(Size(square: Self.thumbSide)))
        showValue()
    }

    public override func draw(on canvas: Canvas) {
        guard let text = format?(currentValue) else { return }
        canvas.draw(TextRequest(text, font: Self.readoutFont), in: readoutFrame, color: Theme.dimText, alignment: .end)
    }

    public override func touchBegan(_ touch: Touch) { isPressed = isEnabled }
    public override func touchCancelled(_ touch: Touch) { isPressed = isTracking }

    public override func touchEnded(_ touch: Touch) {
        isPressed = isTracking
        let x = touch.location(in: self).x
        let isOnTrack = x <= readoutFrame.x && abs(x - thumbX) > Self.thumbSide / 2
        guard isEnabled, jumpsToTouch, !touch.hasExceededSlop, isOnTrack else { return }
        moveThumb(to: x)
        onCommit(currentValue)
    }

    private func adjust(by direction: Int) {
        guard isEnabled, !isTracking else { return }
        change(to: scale.getValue(after: currentValue, direction: direction))
        onCommit(currentValue)
    }

    private var scale: ValueScale { ValueScale(range: range, step: step) }
    private var thumbX: Double { track.frame.x + thumb.offset.x }

    private func handlePan(_ pan: PanGestureRecognizer, in phase: PanGestureRecognizer.Phase) {
        guard let touch = pan.touch else { return }
        switch phase {
        case .began:
            let offset = thumbX - convertFromWindow(touch.start).x
            let grabsThumb = !jumpsToTouch || abs(offset) <= metrics.controlSide / 2
            drag = (currentValue, grabsThumb ? offset : 0)
            isPressed = true
        case .moved: if let drag { moveThumb(to: touch.location(in: self).x + drag.thumbOffset) }
        case .ended:
            isPressed = false
            if drag.take() != nil { onCommit(currentValue) }
        case .cancelled: cancelDrag()
        }
    }

    private func cancelDrag() {
        isPressed = false
        guard let initialValue = drag.take()?.initialValue else { return }
        change(to: initialValue)
        onCancel()
    }

    private func moveThumb(to x: Double) {
        change(to: scale.getValue(at: ((x - track.frame.x) / track.frame.width).clampedToUnit))
    }

    private func change(to newValue: Double) {
        guard newValue != currentValue else { return }
        currentValue = newValue
        onChange(newValue)
    }

    private func showValue() {
        track.level = scale.getFraction(of: currentValue)
        thumb.offset.x = track.level * track.frame.width
        if format != nil { setNeedsDisplay() }
    }
}

/// The thumb of a `ValueSlider`, which has a halo while it is pressed.
private final class SliderThumb: View {
    var isPressed = false { didSet { if isPressed != oldValue { setNeedsDisplay() } } }

    override func draw(on canvas: Canvas) {
        if isPressed {
            canvas.fill(canvas.bounds.outset(by: Insets(all: 9)), with: Theme.accent.opacity(0.25), shape: .capsule)
        }
        canvas.drawThumb(in: canvas.bounds)
    }
}

extension ValueSlider: Focusable {
    /// Changes the value by one step for each key press.
    public var focusAction: FocusAction? { isEnabled ? .adjust(.level) { [self] in adjust(by: $0) } : nil }
}
