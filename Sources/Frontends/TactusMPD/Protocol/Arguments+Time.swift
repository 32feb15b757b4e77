import Glibc
import TactusCore

extension String {
    /// Returns the seconds since 1970 of an ISO 8601 time, or of a plain number. The time may be with or without
    /// separators, may end after any field, and is in UTC unless it has an offset. As in MPD, `20200131` is a date.
    func parseTime() throws(MPDError) -> Int {
        guard let seconds = parseISO8601() ?? Int(self) else { throw MPDError(.argument, "Failed to parse date") }
        return seconds
    }

    private func parseISO8601() -> Int? {
        var rest = Array(utf8)[...]
        func skip(_ characters: String) -> Bool {
            rest.first.map(characters.utf8.contains) == true && rest.popFirst() != nil
        }
        /// Takes up to `maxDigits` digits, which may follow `separator`.
        func popField(after separator: String = "", maxDigits: Int = 2) -> Int32? {
            if rest.dropFirst().first?.isDigit == true { _ = skip(separator) }
            let digits = rest.prefix(maxDigits).prefix(while: \.isDigit)
            rest = rest.dropFirst(digits.count)
            return Int32(String(decoding: digits, as: UTF8.self))
        }
        guard let year = popField(maxDigits: 4), let month = popField(after: "-"), (1...12).contains(month) else {
            return nil
        }
        // Without a day, digits alone are a number of seconds.
        guard let day = popField(after: "-") ?? (contains("-") ? 1 : nil), (1...31).contains(day) else { return nil }
        var fields = tm()
        fields.tm_year = year - 1900
        fields.tm_mon = month - 1
        fields.tm_mday = day
        if skip("T ") {
            fields.tm_hour = popField() ?? 0
            fields.tm_min = popField(after: ":") ?? 0
            fields.tm_sec = popField(after: ":") ?? 0
            if skip(".") { rest = rest.drop(while: \.isDigit) }
        }
        let offsetSign = rest.first == UInt8(ascii: "-") ? -1 : 1
        var offsetMinutes = 0
        if skip("+-") {
            offsetMinutes = 60 * Int(popField() ?? 0)
            offsetMinutes += Int(popField(after: ":") ?? 0)
        }
        _ = skip("Z")
        return rest.isEmpty ? timegm(&fields) - offsetSign * offsetMinutes * 60 : nil
    }
}
