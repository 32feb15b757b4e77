import TactusMedia

/// The mapping of lyric lines to the fixed-height rows of `LyricsView`. A long line wraps into several rows, and
/// identical lines share one wrapped copy.
struct LyricsLayout {
    let columnCount: Int
    private(set) var rowCount = 0
    private var lines: [(firstRowIndex: Int, rows: [String])] = []

    /// `columnCount` is the number of narrow characters that fit in a row.
    init(lines texts: [String], columnCount: Int) {
        self.columnCount = columnCount
        var rowsByText: [String: [String]] = [:]
        for text in texts {
            let rows = rowsByText[text] ?? text.wrapped(at: columnCount)
            rowsByText[text] = rows
            lines.append((rowCount, rows))
            rowCount += rows.count
        }
    }

    func firstRowIndex(ofLine lineIndex: Int) -> Int? { lines.dropFirst(lineIndex).first?.firstRowIndex }

    /// Returns nil unless `index` is in `0..<rowCount`.
    func row(at index: Int) -> (lineIndex: Int, text: String)? {
        guard (0..<rowCount).contains(index) else { return nil }
        let lineIndex = lines.partitioningIndex { $0.firstRowIndex > index } - 1
        return (lineIndex, lines[lineIndex].rows[index - lines[lineIndex].firstRowIndex])
    }
}

extension String {
    /// Splits the string into rows of about `columns` narrow characters, at spaces if possible. It estimates widths,
    /// because measuring a whole song would delay a frame.
    fileprivate func wrapped(at columns: Int) -> [String] {
        var rows = [String]()
        var remaining = self[...]
        while true {
            var width = 0
            let fitting = remaining.prefix {
                width += $0.unicodeScalars.first?.value ?? 0 >= 0x2E80 ? 17 : $0.isUppercase || !$0.isASCII ? 12 : 10
                return width <= columns * 10
            }
            guard fitting.endIndex < remaining.endIndex else { return rows + [String(remaining)] }
            let end = remaining[...fitting.endIndex].lastIndex(of: " ") ?? fitting.endIndex
            rows.append(String(remaining[..<end]))
            remaining = remaining[end...].drop { $0 == " " }
        }
    }
}
