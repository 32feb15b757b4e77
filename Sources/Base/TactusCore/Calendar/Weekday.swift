/// A day of the week.
package enum Weekday: String, CaseIterable, Codable, Sendable {
    case monday, tuesday, wednesday, thursday, friday, saturday, sunday

    /// Parses an English day name, or a prefix of at least two letters.
    init?(parsing word: String) {
        guard word.count >= 2, let day = Self.allCases.first(where: { $0.rawValue.hasPrefix(word) }) else { return nil }
        self = day
    }

    package func advanced(by days: Int) -> Weekday {
        Self.allCases[((Self.allCases.firstIndex(of: self) ?? 0) + days % 7 + 7) % 7]
    }
}

extension Set<Weekday> {
    package static let everyDay = Set(Weekday.allCases)
    package static let weekend: Self = [.saturday, .sunday]

    /// Parses "daily", "weekdays", "weekends", or a list such as "Mon-Wed, Sat".
    package init?(parsing input: some StringProtocol) {
        let groups = ["daily": Self.everyDay, "weekdays": Self.everyDay.subtracting(.weekend), "weekends": .weekend]
        self = []
        for word in input.withPlainDashes.split(whereSeparator: { $0 == "," || $0.isWhitespace }).map(String.init) {
            if let group = groups[word] {
                formUnion(group)
                continue
            }
            let ends = word.split(separator: "-", omittingEmptySubsequences: false).map { Weekday(parsing: String($0)) }
            guard ends.count <= 2, let first = ends[0], let last = ends[ends.count - 1] else { return nil }
            formUnion(sequence(first: first) { $0 == last ? nil : $0.advanced(by: 1) })
        }
        if isEmpty { return nil }
    }

    /// Formats the days as in "Mon-Wed, Sat", with `name` giving the name of each.
    package func text(dash: String = "-", name: (Weekday) -> String) -> String {
        let runs = Weekday.allCases.split { !contains($0) }.map { $0.map(name) }
        return runs.flatMap { $0.count > 2 ? [$0[0] + dash + $0[$0.count - 1]] : $0 }.joined(separator: ", ")
    }

    package var text: String {
        self == .everyDay ? "daily" : text { $0.rawValue.prefix(1).uppercased() + $0.rawValue.dropFirst().prefix(2) }
    }
}

extension StringProtocol {
    /// The text in lower case, with each dash or " to " replaced by a hyphen without surrounding spaces.
    var withPlainDashes: String {
        lowercased().split(whereSeparator: \.isWhitespace).joined(separator: " ").replacing(" to ", with: "-")
            .split(omittingEmptySubsequences: false) { "-–—".contains($0) }.map(\.trimmed).joined(separator: "-")
    }
}
