extension StringProtocol {
    @inlinable
    package var trimmed: String {
        // Fast path: a library scan trims every tag, and few start or end with white space.
        if let first = utf8.first, let last = unicodeScalars.last?.value, (0x21...0x7e).contains(first),
            (0x21...0x7e).contains(last)
        {
            return String(self)
        }
        guard let last = lastIndex(where: { !$0.isWhitespace }) else { return "" }
        return String(self[...last].drop(while: \.isWhitespace))
    }

    /// The text with control and bidirectional-override characters replaced, so that it is safe on one line of a
    /// terminal or log.
    package var printable: String {
        var scalars = String.UnicodeScalarView()
        for scalar in unicodeScalars {
            switch scalar.value {
            case 0x09, 0x0a, 0x0d, 0x2028, 0x2029: scalars.append(" ")
            case 0..<0x20, 0x7f...0x9f, 0x202a...0x202e, 0x2066...0x2069: scalars.append("\u{fffd}")
            default: scalars.append(scalar)
            }
        }
        return String(scalars)
    }

    /// The lines, split at LF, CR or CRLF. Empty lines are kept, so that indices are line numbers.
    package var lines: [SubSequence] {
        split(omittingEmptySubsequences: false) { $0 == "\n" || $0 == "\r" || $0 == "\r\n" }
    }

    /// Splits at the first `separator` and trims both parts. `tail` is empty if there is no `separator`.
    package func cut(at separator: Character) -> (head: String, tail: String) {
        guard let index = firstIndex(of: separator) else { return (trimmed, "") }
        return (self[..<index].trimmed, self[index...].dropFirst().trimmed)
    }

    package func padded(to width: Int) -> String { self + String(repeating: " ", count: Swift.max(0, width - count)) }

    /// Returns the candidate with the smallest edit distance from this text.
    package func nearest(among candidates: some Sequence<String>) -> String? {
        let input = Array(prefix(64).lowercased())
        return candidates.map { (name: $0, distance: editDistance(input, Array($0))) }
            .min { $0.distance < $1.distance }?.name
    }
}

/// Returns the Damerau-Levenshtein distance, in which swapping two adjacent characters is one edit.
private func editDistance(_ a: [Character], _ b: [Character]) -> Int {
    var rows = [Array(0...b.count)]
    for i in a.indices {
        var row = [i + 1]
        for j in b.indices {
            var best = min(rows[i][j + 1] + 1, row[j] + 1, rows[i][j] + (a[i] == b[j] ? 0 : 1))
            if i > 0, j > 0, a[i] == b[j - 1], a[i - 1] == b[j] { best = min(best, rows[i - 1][j - 1] + 1) }
            row.append(best)
        }
        rows.append(row)
    }
    return rows[a.count][b.count]
}

extension Double {
    package func formatted(decimals: Int) -> String {
        let unit = (0..<decimals).reduce(1) { unit, _ in unit * 10 }
        let scaled = Int(rounding: abs(self) * Double(unit))
        let fraction = decimals > 0 ? "." + String(unit + scaled % unit).dropFirst() : ""
        return (self < 0 && scaled > 0 ? "-" : "") + String(scaled / unit) + fraction
    }

    /// Seconds as `1:23` or `1:02:03`, rounded down.
    package var clockTime: String {
        let seconds = max(0, Int(rounding: rounded(.down)))
        func twoDigits(_ value: Int) -> String { (value < 10 ? "0" : "") + String(value) }
        let minutes = seconds < 3600 ? String(seconds / 60) : "\(seconds / 3600):\(twoDigits(seconds / 60 % 60))"
        return "\(minutes):\(twoDigits(seconds % 60))"
    }
}

extension Int {
    /// Returns the number and the English `noun`: "1 track", "20,000 tracks".
    package func counted(_ noun: String) -> String { "\(grouped(by: ",")) \(noun)\(self == 1 ? "" : "s")" }

    /// Returns the digits with `separator` between groups of three.
    package func grouped(by separator: String) -> String {
        var text = ""
        let digits = String(magnitude)
        for (index, digit) in digits.enumerated() {
            if index > 0, (digits.count - index) % 3 == 0 { text += separator }
            text.append(digit)
        }
        return self < 0 ? "-" + text : text
    }
}
