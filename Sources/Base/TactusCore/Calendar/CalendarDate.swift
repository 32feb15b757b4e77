import Glibc

/// A day of the Gregorian calendar.
package struct CalendarDate: Equatable, Sendable {
    package let year: Int
    /// From 1 to 12.
    package let month: Int
    /// From 1 to `daysInMonth`.
    package let day: Int

    /// A `month` or `day` that is out of range is clamped, so 31 February is the last day of February.
    package init(year: Int, month: Int, day: Int) {
        self.year = year
        self.month = month.clamped(to: 1...12)
        self.day = day.clamped(to: 1...Self.countDays(year: year, month: self.month))
    }

    package init(_ time: LocalTime) {
        var seconds = time_t(time.minutes * 60)
        var fields = tm()
        gmtime_r(&seconds, &fields)
        self.init(year: Int(fields.tm_year) + 1900, month: Int(fields.tm_mon) + 1, day: Int(fields.tm_mday))
    }

    /// Parses `text` of the form 2027-01-31. Nil if that date does not exist.
    package init?(parsing text: String) {
        let fields = text.split(separator: "-", omittingEmptySubsequences: false)
        let numbers = fields.compactMap { UInt16($0) }.map(Int.init)
        guard fields.count == 3, numbers.count == 3 else { return nil }
        self.init(year: numbers[0], month: numbers[1], day: numbers[2])
        guard [year, month, day] == numbers else { return nil }
    }

    package var daysInMonth: Int { Self.countDays(year: year, month: month) }
    package var daysSince1970: Int { Self.countDaysSince1970(year: year, month: month) + day - 1 }

    private static func countDays(year: Int, month: Int) -> Int {
        countDaysSince1970(year: year, month: month + 1) - countDaysSince1970(year: year, month: month)
    }

    /// Returns the days from 1970-01-01 to the first day of `month`. Month 13 is January of the next year.
    private static func countDaysSince1970(year: Int, month: Int) -> Int {
        var fields = tm()
        fields.tm_year = Int32(clamping: year - 1900)
        fields.tm_mon = Int32(month - 1)
        fields.tm_mday = 1
        return timegm(&fields) / 86400
    }
}
