/// Time ranges that repeat every week, such as "Mon-Fri 9:00-17:00, Sat 10:00-14:00".
package struct WeeklySchedule: Equatable, Sendable, CustomStringConvertible {
    package struct Span: Equatable, Sendable {
        /// The days on which the range starts.
        package var days: Set<Weekday>
        package var start: TimeOfDay
        /// The end, which is on the next day unless it is later than `start`.
        package var end: TimeOfDay

        package init(days: Set<Weekday> = .everyDay, from start: TimeOfDay, to end: TimeOfDay) {
            self.days = days
            self.start = start
            self.end = end
        }

        fileprivate func contains(_ time: LocalTime) -> Bool {
            let hasStarted = days.contains(time.weekday) && time.time >= start
            if start < end { return hasStarted && time.time < end }
            return hasStarted || days.contains(time.weekday.advanced(by: -1)) && time.time < end
        }
    }

    package var spans: [Span]

    package init(_ spans: [Span]) { self.spans = spans }

    /// Parses `input`. A range with no days has those of the previous range, or else every day.
    package init?(parsing input: String) {
        spans = []
        var dayWords = ""
        for piece in input.withPlainDashes.split(whereSeparator: { $0 == "," || $0 == ";" }) {
            let words = piece.prefix { !$0.isNumber }
            dayWords += " " + words.replacing(":", with: "")
            guard words.count < piece.count else { continue }
            let ends = piece.dropFirst(words.count).split(separator: "-", omittingEmptySubsequences: false)
            let days = dayWords.trimmed.isEmpty ? spans.last?.days ?? .everyDay : Set<Weekday>(parsing: dayWords)
            guard ends.count == 2, let days, let start = TimeOfDay(parsing: ends[0]),
                let end = TimeOfDay(parsing: ends[1])
            else { return nil }
            spans.append(Span(days: days, from: start, to: end))
            dayWords = ""
        }
        guard !spans.isEmpty, dayWords.trimmed.isEmpty else { return nil }
    }

    package var description: String {
        spans.map { "\($0.days.text) \($0.start)-\($0.end)" }.joined(separator: ", ")
    }

    package func contains(_ time: LocalTime) -> Bool { spans.contains { $0.contains(time) } }

    package func nextStart(after time: LocalTime) -> LocalTime? {
        spans.flatMap { span in
            (0...7).map { LocalTime(day: time.day + $0, at: span.start) }.filter { span.days.contains($0.weekday) }
        }.filter { $0 > time }.min()
    }
}
