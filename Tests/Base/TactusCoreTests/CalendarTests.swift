import TactusCore
import TestSupport
import Testing

@Suite struct CalendarTests {
    /// Day 4 of 1970 was a Monday.
    private func moment(_ day: Weekday, _ time: String) throws -> LocalTime {
        let offset = try #require(Weekday.allCases.firstIndex(of: day))
        return LocalTime(day: 4 + offset, at: try #require(TimeOfDay(parsing: time)))
    }

    @Test(arguments: [
        ("9-17", "daily 9:00-17:00"), ("19:30 – 07.00", "daily 19:30-7:00"), ("9am to 5:30 PM", "daily 9:00-17:30"),
        ("12am-12pm", "daily 0:00-12:00"), ("Mo-Fr 09:00-24:00", "Mon-Fri 9:00-0:00"),
        ("Monday to Wednesday: 8h30-12h00", "Mon-Wed 8:30-12:00"), ("Fri-Mon 1-2", "Mon, Fri-Sun 1:00-2:00"),
        ("weekdays 9-12, 13-17; Sat,Sun 10-14", "Mon-Fri 9:00-12:00, Mon-Fri 13:00-17:00, Sat, Sun 10:00-14:00"),
    ])
    func hoursAreReadAsPeopleWriteThem(typed: String, expected: String) throws {
        let hours = try #require(WeeklySchedule(parsing: typed))
        #expect(hours.description == expected)
        #expect(WeeklySchedule(parsing: expected) == hours)
    }

    @Test(arguments: [
        "", "9", "Mon", "9-", "-9", "9-25", "9:5-10", "9:60-10", "13pm-2", "M 9-10", "Mon- 9-10", "9-10, Sat",
        "9-10-11",
        "Moonday 9-10", "٩-١٠", "9-10 Mon", "24:01-2",
    ])
    func otherTextIsNoHours(typed: String) { #expect(WeeklySchedule(parsing: typed) == nil) }

    @Test func aNightBelongsToTheDayOnWhichItStarts() throws {
        let hours = try #require(WeeklySchedule(parsing: "Sun 19:00-7:00"))
        let moments: [(Weekday, String)] = [
            (.sunday, "6:00"), (.sunday, "18:59"), (.sunday, "19:00"), (.monday, "6:59"), (.monday, "7:00"),
        ]
        #expect(try moments.map { hours.contains(try moment($0, $1)) } == [false, false, true, true, false])
        #expect(try hours.nextStart(after: moment(.monday, "8:00")) == moment(.sunday, "19:00"))
    }

    @Test func aDayHasItsDateAndItsWeekday() {
        let leapDay = LocalTime(day: 21_243, at: TimeOfDay(hour: 23, minute: 59))
        #expect(leapDay.date == "2028-02-29" && leapDay.weekday == .tuesday)
    }

    @Test func calendarDateConvertsBothWaysAndClampsTheDay() {
        let leapDay = CalendarDate(year: 2028, month: 2, day: 31)
        #expect(leapDay.daysSince1970 == 21_243 && CalendarDate(parsing: "2028-02-29") == leapDay)
        #expect(CalendarDate(LocalTime(day: 21_243, at: TimeOfDay(hour: 23))) == leapDay)
        #expect(CalendarDate(year: 2027, month: 12, day: 1).daysInMonth == 31)
    }

    @Test(arguments: ["", "2027-02-29", "2027-13-01", "2027-1", "2027-01-01-", "2027-01-0", "99999999999-1-1"])
    func calendarDateRejectsInvalidText(text: String) { #expect(CalendarDate(parsing: text) == nil) }

    @Test func aHardwareClockIsTrustedOnlyIfItKeptTheTime() throws {
        let rtc = try TemporaryDirectory()
        let now = 1_800_000_000.0
        #expect(!WallClock.hasValidTime(by: rtc.path, at: now))
        for (kept, system, isTrusted) in [
            (now - 1, now, true), (35, now, false), (35, 35, false), (now - 9000, now, false),
        ] {
            try rtc.write("\(Int(kept))\n".utf8, to: "since_epoch")
            #expect(WallClock.hasValidTime(by: rtc.path, at: system) == isTrusted)
        }
    }
}
