import TactusCore
import TactusGraphics
import TactusUI
import TactusUIComponents
import TactusViewModels
import TactusWidgets

/// A grid with one toggle button for each day of the week. It wraps if the seven do not fit in one row.
@MainActor final class WeekdayPicker: GridStack {
    var days = Set<Weekday>() { didSet { for button in buttons { button.isOn = days.contains(button.day) } } }

    private let buttons = Weekday.allCases.map { DayButton($0) }

    /// - Parameter id: The first part of the buttons' ids, as in `ID.monday`.
    init(id: String, onChange: @escaping (Set<Weekday>) -> Void) {
        super.init(columns: .fixed(Weekday.allCases.count))
        for button in buttons {
            button.id("\(id).\(button.day)").action = { [unowned self, day = button.day] in
                days.formSymmetricDifference([day])
                onChange(days)
            }
        }
        scene { buttons }
    }

    override func updateProperties() { columns = .adaptive(minWidth: max(style.target + style.pixel, 46 * textScale)) }
}

/// The button of one day in a `WeekdayPicker`.
private final class DayButton: FlatButton {
    let day: Weekday
    var isOn = false { didSet { if isOn != oldValue { setNeedsDisplay() } } }

    init(_ day: Weekday) {
        self.day = day
        super.init()
        accessibilityToggle { [unowned self] in isOn }
    }

    override var accessibilityLabel: String? { day.name }
    override var accessibilityValue: Double? { isOn ? 1 : 0 }

    override func draw(on canvas: Canvas) {
        let face = canvas.bounds.inset(by: Insets(horizontal: 2, vertical: theme.spacing.small))
        canvas.fill(
            face, with: isOn ? Theme.accent : Theme.fieldBackground, shape: .squircle(radius: theme.cornerRadius))
        super.draw(on: canvas)
        let font = Font.dynamic(size: 15, weight: .semibold)
        canvas.draw(
            day.shortName, in: face, font: font, color: isOn ? Theme.accentText : Theme.text, alignment: .center)
    }
}
