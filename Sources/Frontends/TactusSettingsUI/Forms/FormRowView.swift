import TactusCore
import TactusGraphics
import TactusUI
import TactusUIComponents
import TactusViewModels
import TactusWidgets

/// The list cell of one form row. The cells of a section together draw one rounded card.
@MainActor final class FormRowView: View {
    private let presenter: FormPresenter
    private let listRow = ListRow("").flexible()
    private var row: FormRow?
    /// The row's widget. It is kept while the row's id stays the same, so that an update does not interrupt a drag.
    private var widget: View?
    private var appearance = (isFirst: true, isLast: true, isSelected: false) {
        didSet { if appearance != oldValue { setNeedsDisplay() } }
    }
    private let line = Stack(.horizontal, alignment: .fill)

    init(_ presenter: FormPresenter) {
        self.presenter = presenter
        super.init()
        addSubview(line)
    }

    /// - Parameter isNarrow: Whether the list shares the width with another view, so that a value goes below its title.
    func show(_ row: FormRow, isFirst: Bool, isLast: Bool, isHighlighted: Bool, isNarrow: Bool) {
        if row.id != self.row?.id { widget = nil }
        self.row = row
        appearance = (isFirst, isLast, isHighlighted || row.control == .option(isSelected: true))
        let isBusy = presenter.form.state.busyRowIDs.contains(row.id)
        // While a handler runs, the form still has the old value, and the widget already has the new one.
        if widget == nil || !isBusy || !row.control.hasInlineValue { widget = updateWidget(for: row, isBusy: isBusy) }
        configureListRow(for: row, isNarrow: isNarrow)
        switch (row.control, widget) {
        case (.segments, let widget?), (.weekdays, let widget?):
            line.scene { widget.flexible().margin(Insets(horizontal: theme.spacing.small, vertical: 0)) }
        case (.toggle, let widget?) where row.opensForm:
            line.scene { [listRow, widget.margin(Insets(right: theme.spacing.medium))] }
        default:
            listRow.accessory = widget
            line.scene { listRow }
        }
        minSize(height: style.target)
    }

    override func draw(on canvas: Canvas) {
        let shape = Shape.squircle(radius: theme.cornerRadius)
        var remaining = canvas.bounds
        canvas.fill(remaining, with: Theme.raisedBackground, shape: shape)
        if !appearance.isFirst {
            canvas.fill(remaining.cut(frame.height / 2, from: .top), with: Theme.raisedBackground)
        }
        if !appearance.isLast {
            canvas.fill(remaining.cut(frame.height / 2, from: .bottom), with: Theme.raisedBackground)
            let separator = Rect(x: 0, y: frame.height - style.pixel, width: frame.width, height: style.pixel)
            canvas.fill(separator, with: Theme.background)
        }
        if appearance.isSelected {
            canvas.fill(canvas.bounds.inset(by: Insets(all: 3)), with: Theme.accent, shape: shape)
        }
    }

    private func configureListRow(for row: FormRow, isNarrow: Bool) {
        // A stepper has the row's id, since the ids of its buttons derive from it.
        listRow.id = widget is Stepper ? nil : row.id
        listRow.title = row.title
        let detail = getDetail(of: row.control)
        let isDetailBelow = isNarrow && row.help == nil && sizeClass.horizontal > .compact
        listRow.subtitle = isDetailBelow ? detail : row.help
        listRow.detail = isDetailBelow ? nil : detail
        listRow.icon = row.icon?.artwork
        listRow.isDestructive = row.isDestructive
        listRow.isEnabled = row.isEnabled
        listRow.showsChevron = row.control.opensEditor
        if row.opensForm { listRow.accessory = nil }
        if !(widget is Switch) || row.opensForm { listRow.action = { [unowned self] in activateRow() } }
        if case .option(let isSelected) = row.control { listRow.icon = isSelected ? .radioOn : .radioOff }
        listRow.accessibility { accessibility in
            switch row.control {
            case .option(let isSelected): (accessibility.role, accessibility.isOn) = (.option, isSelected)
            case .info: accessibility.role = .text
            case .progress: accessibility.role = .progress
            default: break
            }
        }
        listRow.overrideTheme { [isSelected = appearance.isSelected] theme in
            guard isSelected else { return }
            for color in [\Theme.Colors.text, \.secondaryText, \.dimText] {
                theme.colors[keyPath: color] = theme.colors.accentText
            }
        }
    }

    private func activateRow() { if let row { presenter.activate(row) } }
    private func submit(_ value: FormValue) { if let row { presenter.submit(value, to: row) } }

    private func getDetail(of control: FormControl) -> String? {
        switch control {
        case .picker(let choices): choices.text.nonEmpty
        case .time(let time): time.formatTime(hourCycle: presenter.context.settings.uiClock)
        case .text(let text): text.summary.nonEmpty
        case .link(let value), .action(let value), .info(let value), .progress(_, let value): value
        default: nil
        }
    }

    /// Returns the widget for `row` with its current value, or nil if the row has none. It reuses `widget` if it can.
    private func updateWidget(for row: FormRow, isBusy: Bool) -> View? {
        switch row.control {
        case .toggle(let isOn):
            let toggle = widget as? Switch ?? Switch("", isOn: isOn) { [unowned self] in submit(.bool($0)) }
            toggle.label = row.title
            toggle.isOn = isOn
            toggle.isEnabled = row.isEnabled
            return toggle.id(row.id + ".switch")
        case .slider(let number): return updateSlider(for: row, number: number)
        case .stepper(let number):
            let stepper = widget as? Stepper ?? Stepper("", value: 0, in: number.widgetRange, step: Double(number.step))
            stepper.onChange = { [unowned self] in submit(.number(Int(rounding: $0))) }
            stepper.label = row.title
            stepper.value = Double(number.value)
            stepper.format = { _ in number.text }
            stepper.isEnabled = row.isEnabled
            return stepper.id(row.id).minSize(width: 2 * style.target + 90)
        case .segments(let choices):
            let segments =
                widget as? SegmentedControl ?? SegmentedControl("", choices: [], selectedIndex: choices.selectedIndex)
            segments.onChange = { [unowned self] in submit(.text(choices.options[$0].id)) }
            segments.label = row.title
            segments.choices = choices.widgetChoices
            segments.selectedIndex = choices.selectedIndex
            return segments.id(row.id)
        case .weekdays(let days):
            let picker =
                widget as? WeekdayPicker ?? WeekdayPicker(id: row.id) { [unowned self] in submit(.weekdays($0)) }
            picker.days = days
            return picker
        case .progress(let fraction?, _):
            let bar = widget as? LevelBar ?? LevelBar().size(width: 90, height: 6)
            bar.color = Theme.accent
            bar.level = fraction
            return bar
        case .progress: return widget as? ActivityIndicator ?? ActivityIndicator()
        case .action where isBusy: return widget as? ActivityIndicator ?? ActivityIndicator()
        case .qrCode(let text, _): return QRCodeView(text).size(width: 200, height: 200)
        default: return nil
        }
    }

    private func updateSlider(for row: FormRow, number: FormNumber) -> ValueSlider {
        let slider =
            widget as? ValueSlider ?? ValueSlider("", value: 0, in: number.widgetRange, step: Double(number.step))
        slider.label = row.title
        slider.value = Double(number.value)
        slider.isEnabled = row.isEnabled
        slider.format = { $0 == Double(number.value) ? number.text : "\(Int(rounding: $0))\(number.unit)" }
        slider.onChange = { [presenter] in presenter.form.preview(.number(Int(rounding: $0)), forRow: row.id) }
        slider.onCommit = { [unowned self] in submit(.number(Int(rounding: $0))) }
        return slider.id(row.id + ".slider")
    }
}

extension FormControl {
    /// Whether the row's widget displays the value, and changes it before the form does.
    fileprivate var hasInlineValue: Bool {
        switch self {
        case .toggle, .slider, .stepper, .segments, .weekdays: true
        default: false
        }
    }

    fileprivate var opensEditor: Bool {
        switch self {
        case .link, .picker, .time, .text: true
        default: false
        }
    }
}

extension FormNumber {
    fileprivate var widgetRange: ClosedRange<Double> { Double(range.lowerBound)...Double(range.upperBound) }
}
