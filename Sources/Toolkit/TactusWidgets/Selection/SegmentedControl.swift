import TactusCore
import TactusGraphics
import TactusUI

/// A row of a few equally wide options, of which at most one is selected.
public final class SegmentedControl: View {
    /// The spoken name.
    public var label: String
    /// The options, in order.
    public var choices: [Choice] { didSet { if choices != oldValue { makeSegments() } } }
    /// The index of the selected option, or nil. Setting it does not call ``onChange``.
    public var selectedIndex: Int? {
        didSet {
            guard selectedIndex != oldValue else { return }
            let duration = oldValue == nil ? .zero : limitAnimation(.milliseconds(160))
            animate(\.indicatorPosition, to: Double(selectedIndex ?? 0), over: duration, curve: .easeOut)
            setNeedsUpdate()
        }
    }
    /// Whether the user can change the selection.
    public var isEnabled = true { didSet { if isEnabled != oldValue { setNeedsUpdate() } } }
    /// Called with the new index when the user selects another option.
    public var onChange: (Int) -> Void

    /// The fractional index at which the indicator is drawn.
    private var indicatorPosition: Double { didSet { setNeedsDisplay() } }
    private var segments: [Segment] = []
    private let row = Stack(.horizontal, alignment: .fill)

    /// Creates a control. `label` is spoken and not drawn.
    public init(
        _ label: String, choices: [Choice], selectedIndex: Int? = 0, onChange: @escaping (Int) -> Void = { _ in }
    ) {
        self.label = label
        self.choices = choices
        self.selectedIndex = selectedIndex
        self.onChange = onChange
        indicatorPosition = Double(selectedIndex ?? 0)
        super.init()
        addSubview(row)
        makeSegments()
    }

    /// Returns the font of the options' titles.
    package static func getFont(for metrics: Metrics) -> Font {
        .dynamic(size: 16 * metrics.controlTextScale, weight: .semibold)
    }

    public override var id: String? { didSet { if id != oldValue { setNeedsUpdate() } } }
    public override var accessibilityLabel: String? { label }

    public override func configureAccessibility(_ accessibility: inout Accessibility) {
        super.configureAccessibility(&accessibility)
        accessibility.role = .list
    }

    public override func updateProperties() {
        for (index, segment) in segments.enumerated() {
            segment.id = makePartID(choices[index].id)
            segment.isSelected = index == selectedIndex
            segment.isEnabled = isEnabled
        }
        setNeedsDisplay()
    }

    public override func sizeThatFits(_ available: Size) -> Size {
        let segmentWidth = (segments.map { $0.preferredSize().width }.max() ?? 0) + theme.spacing.medium
        let width = min(available.width, segmentWidth * Double(segments.count))
        return Size(width: width, height: row.preferredSize(within: Size(width: width, height: .infinity)).height)
    }

    public override func draw(on canvas: Canvas) {
        let track = makeFaceRect(in: canvas.bounds)
        canvas.fill(track, with: Theme.fieldBackground, shape: .squircle(radius: theme.cornerRadius))
        guard choices.getElement(at: selectedIndex) != nil else { return }
        let margin = theme.spacing.small / 2
        var indicator = track
        indicator.width /= Double(choices.count)
        indicator.x += indicatorPosition * indicator.width
        canvas.fill(
            indicator.inset(by: Insets(all: margin)), with: Theme.accent.opacity(isEnabled ? 1 : Self.disabledOpacity),
            shape: .squircle(radius: max(0, theme.cornerRadius - margin)))
    }

    private func makeSegments() {
        segments = choices.enumerated().map { index, choice in
            let segment = Segment(choice).flexible()
            segment.action = { [weak self] in
                guard let self, index != selectedIndex else { return }
                selectedIndex = index
                onChange(index)
            }
            return segment
        }
        row.scene { segments }
        setNeedsUpdate()
    }
}

/// One option of a `SegmentedControl`.
private final class Segment: FlatButton {
    var isSelected = false { didSet { titleLabel.color = isSelected ? Theme.accentText : Theme.text } }
    private let titleLabel: Label
    private let subtitle: String?

    init(_ choice: Choice) {
        subtitle = choice.subtitle
        titleLabel = Label(choice.title, lineLimit: 2, alignment: .center)
        super.init()
        padding(Insets(horizontal: 5, vertical: 8)).addSubview(titleLabel)
    }

    override func updateProperties() {
        super.updateProperties()
        titleLabel.font = SegmentedControl.getFont(for: metrics)
    }

    override var accessibilityLabel: String? { titleLabel.text }
    override var accessibilityValue: Double? { isSelected ? 1 : 0 }

    override func configureAccessibility(_ accessibility: inout Accessibility) {
        super.configureAccessibility(&accessibility)
        accessibility.role = .option
        accessibility.value = subtitle
        accessibility.isOn = isSelected
    }
}
