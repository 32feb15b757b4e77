import TactusCore
import TactusLocalization
import TactusUI

/// A picker for a time of day, with a wheel each for the hour, the minute and, on a 12-hour clock, am or pm.
public final class TimeWheel: View {
    /// The spoken name.
    public var label: String
    /// The hour, from 0 to 23 on either clock. Setting it does not call ``onChange``.
    public var hour: Int {
        didSet {
            hour = hour.clamped(to: 0...23)
            if hour != oldValue { updateColumns() }
        }
    }
    /// The minute, from 0 to 59. Setting it does not call ``onChange``.
    public var minute: Int {
        didSet {
            minute = minute.clamped(to: 0...59)
            if minute != oldValue { updateColumns() }
        }
    }
    /// Whether the hours count to 23. If false, there is a third wheel for am and pm.
    public var uses24HourClock: Bool { didSet { updateColumns() } }
    /// Called with the new time when the user changes it.
    public var onChange: (_ hour: Int, _ minute: Int) -> Void

    /// The rows of the minute wheel: the multiples of the interval, and any other value that `minute` was set to.
    private var minutes: [Int]
    private let hourColumn = WheelColumn(wraps: true).flexible()
    private let minuteColumn = WheelColumn(wraps: true).flexible()
    private let periodColumn = WheelColumn(wraps: false).flexible()
    private let row = Stack(.horizontal, alignment: .fill)

    /// Creates a wheel whose minutes are `minuteInterval` apart. `label` is spoken and not drawn.
    public init(
        _ label: String, hour: Int, minute: Int, minuteInterval: Int = 1, uses24HourClock: Bool = true,
        onChange: @escaping (_ hour: Int, _ minute: Int) -> Void = { _, _ in }
    ) {
        self.label = label
        self.hour = hour.clamped(to: 0...23)
        self.minute = minute.clamped(to: 0...59)
        self.uses24HourClock = uses24HourClock
        self.onChange = onChange
        minutes = Array(stride(from: 0, to: 60, by: max(1, minuteInterval)))
        super.init()
        hourColumn.onSelect = { [unowned self] in changeTime(hour: $0) }
        minuteColumn.onSelect = { [unowned self] in changeTime(minute: minutes[$0]) }
        periodColumn.onSelect = { [unowned self] in changeTime(hour: self.hour % 12 + 12 * $0) }
        row.scene {
            [hourColumn, Label(":", font: WheelColumn.font).accessibilityHidden(), minuteColumn, periodColumn]
        }
        // A time reads from left to right in every language.
        layoutDirection(.leftToRight).addSubview(row)
        updateColumns()
    }

    public override var id: String? {
        didSet {
            hourColumn.id = makePartID("hour")
            minuteColumn.id = makePartID("minute")
            periodColumn.id = makePartID("period")
        }
    }

    public override var accessibilityLabel: String? { label }

    public override func configureAccessibility(_ accessibility: inout Accessibility) {
        super.configureAccessibility(&accessibility)
        accessibility.role = .group
    }
    public override var accessibilityValue: Double? {
        Double(TimeOfDay(hour: hour, minute: minute).minutes) / Double(TimeOfDay.minutesInDay)
    }

    public override func updateProperties() {
        updateColumns()
        row.maxSize(width: max(360, 4 * metrics.controlSide))
    }

    public override func draw(on canvas: Canvas) {
        let band = canvas.bounds.placing(Size(width: row.frame.width, height: hourColumn.rowHeight))
        canvas.fill(band, with: Theme.fieldBackground, shape: .squircle(radius: theme.cornerRadius))
    }

    private func changeTime(hour newHour: Int? = nil, minute newMinute: Int? = nil) {
        hour = newHour ?? hour
        minute = newMinute ?? minute
        onChange(hour, minute)
    }

    private func updateColumns() {
        func formatTwoDigits(_ number: Int) -> String { (number < 10 ? "0" : "") + String(number) }
        if !minutes.contains(minute) { minutes = (minutes + [minute]).sorted() }
        hourColumn.label = tr("Hour")
        minuteColumn.label = tr("Minute")
        periodColumn.label = tr("am or pm")
        // The hour wheel has 24 rows on either clock, so that passing noon or midnight changes the period.
        hourColumn.titles = (0..<24).map { uses24HourClock ? formatTwoDigits($0) : String(($0 + 11) % 12 + 1) }
        minuteColumn.titles = minutes.map(formatTwoDigits)
        periodColumn.titles = [tr("%s am", "").trimmed, tr("%s pm", "").trimmed]
        periodColumn.isHidden = uses24HourClock
        hourColumn.select(hour)
        minuteColumn.select(minutes.firstIndex(of: minute) ?? 0)
        periodColumn.select(hour / 12)
    }
}
