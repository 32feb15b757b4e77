import Glibc
import TactusConfig
import TactusCore
import TactusLocalization

// Day and month names come from the message catalogues, because the device has no locales for `strftime`.
extension tm {
    /// Formats the time without AM or PM, as in "9:41". If `hours` is `nil`, the language decides the hour cycle.
    package func formatTime(hourCycle hours: HourCycle?) -> String {
        let hour = hours.isTwelveHour ? (tm_hour + 11) % 12 + 1 : tm_hour
        return "\(hour):\(tm_min < 10 ? "0" : "")\(tm_min)"
    }

    /// The localized weekday, day and month, as in "Monday 3 May".
    package var formattedDate: String {
        let month = formatMonth(Int(tm_mon) + 1)
        // TRANSLATORS: A date: the weekday, the day of the month, and the month.
        return tr(
            "%1$s %2$s %3$s", Weekday.sunday.advanced(by: Int(tm_wday)).name, String(tm_mday), month)
    }
}

/// The name of `month`, which is from 1 to 12.
package func formatMonth(_ month: Int) -> String {
    [
        tr("January"), tr("February"), tr("March"), tr("April"), tr("May"), tr("June"), tr("July"), tr("August"),
        tr("September"), tr("October"), tr("November"), tr("December"),
    ][month - 1]
}

extension HourCycle? {
    // TRANSLATORS: How far a clock counts the hours: 12 or 24.
    package var isTwelveHour: Bool { self ?? HourCycle(rawValue: tr("12")) == .twelve }
}

extension TimeOfDay {
    /// Formats the time as "21:05" or "9:05 pm". If `hours` is `nil`, the language decides the hour cycle.
    package func formatTime(hourCycle hours: HourCycle?) -> String {
        guard hours.isTwelveHour else { return description }
        let time = TimeOfDay(hour: (hour + 11) % 12 + 1, minute: minute).description
        return hour < 12 ? tr("%s am", time) : tr("%s pm", time)
    }
}

extension Weekday {
    package var name: String { names.full }
    package var shortName: String { names.short }

    fileprivate var names: (full: String, short: String) {
        switch self {
        case .monday: (tr("Monday"), tr("Mon"))
        case .tuesday: (tr("Tuesday"), tr("Tue"))
        case .wednesday: (tr("Wednesday"), tr("Wed"))
        case .thursday: (tr("Thursday"), tr("Thu"))
        case .friday: (tr("Friday"), tr("Fri"))
        case .saturday: (tr("Saturday"), tr("Sat"))
        case .sunday: (tr("Sunday"), tr("Sun"))
        }
    }
}

extension Set<Weekday> {
    package var screenText: String {
        switch self {
        case []: tr("Once")
        case .everyDay: tr("Every day")
        case .workdays: tr("Weekdays")
        case .weekend: tr("Weekends")
        default: text(dash: "–") { $0.shortName }
        }
    }

    /// Monday to Friday.
    package static let workdays = everyDay.subtracting(.weekend)
}

extension Duration {
    /// The durations that the sleep timer offers, in minutes.
    package static let sleepTimerMinutes = [15, 30, 45, 60, 90]
}
