/// A time of day from 0:00 to 23:59.
package struct TimeOfDay: Hashable, Comparable, Codable, Sendable, CustomStringConvertible {
    package static let minutesInDay = 1440

    /// The minutes since midnight.
    package let minutes: Int

    /// Takes `minutes` modulo one day.
    package init(minutes: Int) { self.minutes = (minutes % Self.minutesInDay + Self.minutesInDay) % Self.minutesInDay }
    package init(hour: Int, minute: Int = 0) { self.init(minutes: hour * 60 + minute) }

    /// Parses forms such as `7`, `7:30`, `07.30`, `7h30`, `7:30 pm` and `24:00`.
    package init?(parsing input: some StringProtocol) {
        var text = input.lowercased().filter { !$0.isWhitespace }
        let half = ["am", "pm"].firstIndex(where: text.hasSuffix)
        text.removeLast(half == nil ? 0 : 2)
        let fields = text.split(omittingEmptySubsequences: false) { ":.h".contains($0) }
        guard (1...2).contains(fields.count), fields.allSatisfy({ $0.count <= 2 && $0.allSatisfy(\.isNumber) }),
            fields.dropFirst().allSatisfy({ $0.count == 2 }), let hour = Int(fields[0]),
            let minute = Int(fields.count == 2 ? fields[1] : "0"), minute < 60,
            half == nil ? hour * 60 + minute <= Self.minutesInDay : (1...12).contains(hour)
        else { return nil }
        self.init(hour: half.map { hour % 12 + 12 * $0 } ?? hour, minute: minute)
    }

    package init(from decoder: any Decoder) throws { self.init(minutes: try Int(from: decoder)) }
    package func encode(to encoder: any Encoder) throws { try minutes.encode(to: encoder) }

    package var hour: Int { minutes / 60 }
    package var minute: Int { minutes % 60 }
    package var description: String { "\(hour):\(minute < 10 ? "0" : "")\(minute)" }

    package static func < (left: TimeOfDay, right: TimeOfDay) -> Bool { left.minutes < right.minutes }
}
