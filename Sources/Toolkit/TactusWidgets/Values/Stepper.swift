import TactusGraphics
import TactusLocalization
import TactusUI

/// A number between a minus and a plus button, which repeat while they are held.
public final class Stepper: View {
    /// The spoken name.
    public var label: String
    /// The current value, which is clamped to ``range``. Setting it does not call ``onChange``.
    public var value: Double {
        didSet {
            value = scale.clamp(value)
            if value != oldValue { setNeedsUpdate() }
        }
    }
    /// The limits of ``value``.
    public var range: ClosedRange<Double> {
        didSet {
            value = scale.clamp(value)
            setNeedsUpdate()
        }
    }
    /// The change for one tap or key press.
    public var step: Double
    /// Whether the user can change the value.
    public var isEnabled = true { didSet { if isEnabled != oldValue { setNeedsUpdate() } } }
    /// Returns the text for a value, such as the number with its unit.
    public var format: (Double) -> String = ValueScale.format { didSet { setNeedsUpdate() } }
    /// Called with the new value after each step by the user.
    public var onChange: (Double) -> Void

    private let decrementButton = StepButton(.minus)
    private let incrementButton = StepButton(.plus)
    private let valueLabel = Label(font: Font.headline.withTabularDigits, alignment: .center).flexible()

    /// Creates a stepper. `label` is spoken and not drawn.
    public init(
        _ label: String, value: Double, in range: ClosedRange<Double>, step: Double = 1,
        onChange: @escaping (Double) -> Void = { _ in }
    ) {
        self.label = label
        self.value = ValueScale(range: range, step: step).clamp(value)
        self.range = range
        self.step = step
        self.onChange = onChange
        super.init()
        decrementButton.onStep = { [unowned self] in adjust(by: -1) }
        incrementButton.onStep = { [unowned self] in adjust(by: 1) }
        addSubview(Stack(.horizontal, alignment: .fill) { [decrementButton, valueLabel, incrementButton] })
    }

    public override var id: String? {
        didSet {
            decrementButton.id = makePartID("down")
            incrementButton.id = makePartID("up")
        }
    }

    public override var accessibilityLabel: String? { label }
    public override var accessibilityValue: Double? { scale.getFraction(of: value) }

    public override func configureAccessibility(_ accessibility: inout Accessibility) {
        super.configureAccessibility(&accessibility)
        accessibility.role = .slider
        accessibility.value = format(value)
        accessibility.isEnabled = isEnabled
    }

    public override func updateProperties() {
        valueLabel.text = format(value)
        valueLabel.color = isEnabled ? Theme.text : Theme.dimText
        // The width of the limits is reserved, so that the buttons do not move as the value changes.
        let widths = [range.lowerBound, range.upperBound].map { width(of: format($0), in: valueLabel.font) }
        valueLabel.minSize(width: (widths.max() ?? 0) + theme.spacing.small)
        decrementButton.caption = tr("Decrease")
        incrementButton.caption = tr("Increase")
        decrementButton.isEnabled = isEnabled && value > range.lowerBound
        incrementButton.isEnabled = isEnabled && value < range.upperBound
    }

    public override func draw(on canvas: Canvas) {
        canvas.fill(makeFaceRect(in: canvas.bounds), with: Theme.fieldBackground, shape: .capsule)
    }

    private var scale: ValueScale { ValueScale(range: range, step: step) }

    private func adjust(by direction: Int) {
        let newValue = scale.getValue(after: value, direction: direction)
        guard isEnabled, newValue != value else { return }
        value = newValue
        onChange(newValue)
    }
}

extension Font {
    /// The same font with digits of equal width.
    package var withTabularDigits: Font {
        var font = self
        font.hasTabularDigits = true
        return font
    }
}

extension Stepper: Focusable {
    /// Changes the value by one step for each key press.
    public var focusAction: FocusAction? { isEnabled ? .adjust(.level) { [self] in adjust(by: $0) } : nil }
}
