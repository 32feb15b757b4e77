import Glibc
import TactusCore

/// The parsers of the dates and durations in feeds.
enum FeedTime {
    /// A calendar date, and the text that follows it.
    private typealias DateFields = (year: Int, month: Int, day: Int, rest: Substring)

    /// The limit on a duration, in seconds.
    static let maxDuration = 1000.0 * 3600

    private static let monthNames = [
        "jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec",
    ]
    /// The offset from UTC of each zone name of RFC 822, and of some others, in hours.
    private static let zoneOffsets = [
        "EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7, "BST": 1, "CET": 1,
        "CEST": 2, "JST": 9, "AEST": 10, "AEDT": 11,
    ]

    /// Parses a date of RFC 822 or ISO 8601, with or without its weekday, time and zone.
    ///
    /// - Returns: The seconds since 1970.
    static func parseDate(_ text: String) -> Int? {
        let text = text.prefix(100)
        guard let date = parseISODate(text) ?? parseRFC822Date(text), (1...31).contains(date.day),
            (1...12).contains(date.month), (1900...2200).contains(date.year)
        else { return nil }
        var time = tm()
        time.tm_year = Int32(date.year - 1900)
        time.tm_mon = Int32(date.month - 1)
        time.tm_mday = Int32(date.day)
        return timegm(&time) + parseTimeOfDay(date.rest.drop { $0 == " " || $0 == "T" })
    }

    private static func parseISODate(_ text: Substring) -> DateFields? {
        let numbers = text.prefix(10).split(separator: "-").compactMap { Int($0) }
        return numbers.count == 3 ? (numbers[0], numbers[1], numbers[2], text.dropFirst(10)) : nil
    }

    /// Parses a date such as `Mon, 6 Jul 2020` or `July 6, 20`. The weekday may be wrong, or in any language.
    private static func parseRFC822Date(_ text: Substring) -> DateFields? {
        let words = text.split { $0 == " " || $0 == "," }
        let numberWords = words.filter { $0.allSatisfy(\.isNumber) }
        let monthIndexes = words.prefix(3).compactMap { monthNames.firstIndex(of: $0.prefix(3).lowercased()) }
        guard numberWords.count >= 2, let monthIndex = monthIndexes.last, let day = Int(numberWords[0]),
            let year = Int(numberWords[1])
        else { return nil }
        return (year < 100 ? year + 2000 : year, monthIndex + 1, day, text[numberWords[1].endIndex...])
    }

    /// Parses seconds, `MM:SS` or `H:MM:SS`, with an optional fraction, or a number that "min" follows.
    static func parseDuration(_ text: String) -> Double? {
        let number = text.prefix { $0.isASCII && $0.isNumber || $0 == ":" || $0 == "." }
        let parts = number.split(separator: ":").map { Double($0) ?? .nan }
        let isMinutes = parts.count == 1 && text[number.endIndex...].trimmed.lowercased().hasPrefix("min")
        let seconds = parts.reduce(0) { $0 * 60 + $1 } * (isMinutes ? 60 : 1)
        return (1...3).contains(parts.count) && seconds < maxDuration ? seconds : nil
    }

    /// Returns the seconds from midnight in UTC for a time and a zone, such as `04:00:00 -0500`.
    private static func parseTimeOfDay(_ text: Substring) -> Int {
        let clock = text.prefix { $0.isNumber || $0 == ":" || $0 == "." }
        let parts = clock.split(separator: ":").map { Int($0.prefix(2)) ?? 0 }
        let seconds = zip(parts, [3600, 60, 1]).reduce(0) { $0 + $1.0 * $1.1 }
        let zone = text[clock.endIndex...].trimmed
        if let hours = zoneOffsets[zone.uppercased()] { return seconds - hours * 3600 }
        let digits = zone.filter(\.isNumber).prefix(4)
        let offset = (Int(digits.prefix(2)) ?? 0) * 3600 + (Int(digits.dropFirst(2)) ?? 0) * 60
        return zone.contains("-") ? seconds + offset : seconds - offset
    }

}
