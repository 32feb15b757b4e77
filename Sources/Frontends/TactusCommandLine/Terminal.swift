import TactusCore

/// Formatting for terminal output. Text from tags, files or devices must pass through `printable`, as it does in
/// `columns`.
package enum Terminal {
    package enum Style: String {
        case bold = "1"
        case red = "31"
        case green = "32"
        case yellow = "33"
    }

    package static let isInteractive =
        FileDescriptor.standardOutput.isTerminal && CurrentProcess.environment("TERM") != "dumb"
    package static let usesColour = isInteractive && CurrentProcess.environment("NO_COLOR") == nil

    package static func styled(_ text: String, _ style: Style) -> String {
        usesColour ? "\u{1b}[\(style.rawValue)m\(text)\u{1b}[0m" : text
    }

    /// Returns `rows` as lines with aligned, printable cells.
    package static func columns(_ rows: [[String]]) -> [String] {
        let rows = rows.map { $0.map(\.printable) }
        var widths = [Int](repeating: 0, count: rows.map(\.count).max() ?? 0)
        for row in rows {
            for (column, cell) in row.dropLast().enumerated() { widths[column] = max(widths[column], cell.count) }
        }
        return rows.map { row in
            let line = zip(row, widths).map { $0.padded(to: $1) }.joined(separator: "  ")
            return String(line.reversed().drop { $0 == " " }.reversed())
        }
    }

    /// Clears the terminal and prints `lines`. If the output is not a terminal, prints them and a blank line.
    package static func redraw(_ lines: [String]) {
        CurrentProcess.printLine(
            (isInteractive ? "\u{1b}[H\u{1b}[J" : "") + lines.joined(separator: "\n") + (isInteractive ? "" : "\n"))
    }
}
