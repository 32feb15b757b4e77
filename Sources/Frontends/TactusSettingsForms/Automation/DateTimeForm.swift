import TactusAutomation
import TactusCore
import TactusLocalization
import TactusViewModels

/// The form that sets the clock. Nothing changes until Save is chosen.
@MainActor final class DateTimeForm: Form {
    let state = FormState()
    private let clock: DayClock
    private var time: TimeOfDay
    private var date: CalendarDate

    init(clock: DayClock) {
        self.clock = clock
        time = clock.estimate.time
        date = CalendarDate(clock.estimate)
        setDate()
    }

    var content: FormContent {
        let rows: [FormRow] = [
            .time("time", tr("Time"), time) { [self] in time = $0 }.minuteStep(1),
            makePicker("day", tr("Day"), date.day, in: 1...date.daysInMonth) { [self] in setDate(day: $0) },
            makePicker("month", tr("Month"), date.month, in: 1...12, format: formatMonth) { [self] in setDate(month: $0)
            },
            makePicker("year", tr("Year"), date.year, in: WallClock.settableYears) { [self] in setDate(year: $0) },
        ]
        let save = FormRow.action("save", tr("Save")) { [self] in
            try await clock.setTime(time, on: date)
            close()
        }
        let subtitle = clock.now == nil ? tr("The time is not known yet") : nil
        return FormContent(tr("Date and time"), subtitle: subtitle, rows: rows, primaryAction: save)
    }

    private func setDate(year: Int? = nil, month: Int? = nil, day: Int? = nil) {
        let year = (year ?? date.year).clamped(to: WallClock.settableYears)
        date = CalendarDate(year: year, month: month ?? date.month, day: day ?? date.day)
    }

    private func makePicker(
        _ id: String, _ title: String, _ value: Int, in range: ClosedRange<Int>,
        format: (Int) -> String = { String($0) },
        set: @escaping @MainActor (Int) -> Void
    ) -> FormRow {
        let choices = FormChoices(range.map { FormChoice(String($0), format($0)) }, selectedID: String(value))
        return .picker(id, title, choices) { set(Int($0) ?? value) }
    }
}
