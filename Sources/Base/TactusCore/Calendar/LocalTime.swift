import Glibc

/// A date and time in the local time zone, to the minute. Daylight saving time skips some values and repeats others.
package struct LocalTime: Comparable, Codable, Sendable {
    /// The minutes since 1970-01-01 00:00 local time.
    package let minutes: Int

    package init(minutes: Int) { self.minutes = minutes }
    package init(day: Int, at time: TimeOfDay) { minutes = day * TimeOfDay.minutesInDay + time.minutes }

    /// Converts `seconds` since the Unix epoch to local time.
    package init(seconds: Double) {
        var moment = time_t(rounding: seconds.rounded(.down))
        var parts = tm()
        tzset()
        localtime_r(&moment, &parts)
        minutes = max(0, moment + parts.tm_gmtoff) / 60
    }

    /// The days since 1970-01-01.
    package var day: Int { minutes / TimeOfDay.minutesInDay }
    package var time: TimeOfDay { TimeOfDay(minutes: minutes) }
    package var weekday: Weekday { Weekday.thursday.advanced(by: day) }

    /// The date in ISO 8601 form: 2027-01-31.
    package var date: String {
        var moment = time_t(minutes * 60)
        var parts = tm()
        var text = [CChar](repeating: 0, count: 32)
        gmtime_r(&moment, &parts)
        strftime(&text, text.count, "%Y-%m-%d", &parts)
        return Path(cString: text).description
    }

    package static func < (left: LocalTime, right: LocalTime) -> Bool { left.minutes < right.minutes }
}
