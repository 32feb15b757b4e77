import TactusCore
import TactusMedia
import TactusPlaylists

extension Exhibit.Item {
    /// Sets the title and `paragraphs` from `file`. If the text is damaged or too long, it throws and changes nothing.
    package mutating func loadText(from file: TextFile) throws(TactusError) {
        let text = try ExhibitText(file)
        track.title = text.title ?? track.title
        paragraphs = text.paragraphs
    }
}

/// The title and the paragraphs of an exhibit's text file. Line breaks are kept, except in hard-wrapped prose.
private struct ExhibitText {
    private static let maxTitleLength = 80

    private(set) var title: String?
    /// The text after the title. Within a paragraph, lines are separated by line feeds.
    private(set) var paragraphs: [String] = []

    /// Throws if a line is damaged, or the text is longer than `LibraryLimits.exhibitTextCharacters`.
    init(_ file: TextFile) throws(TactusError) {
        let limitError = TactusError(
            "over the limit of \(LibraryLimits.exhibitTextCharacters) characters", code: .limitExceeded)
        var blocks: [[String]] = []
        var previousNumber = -1
        var length = 0
        for line in file {
            guard let text = line.text else { throw TactusError("line \(line.number) is damaged", code: .invalidData) }
            guard !text.isEmpty else { continue }
            length += text.count
            guard length <= LibraryLimits.exhibitTextCharacters + Self.maxTitleLength else { throw limitError }
            if line.number > previousNumber + 1 { blocks.append([]) }
            // TextEdit and Word save a manual line break as U+2028 or as a vertical tab.
            blocks[blocks.count - 1] += text.split(whereSeparator: \.isNewline).map(\.trimmed).filter { !$0.isEmpty }
            previousNumber = line.number
        }
        title = Self.popTitle(from: &blocks)
        paragraphs = blocks.filter { !$0.isEmpty }.map { TextBlock(lines: $0).unwrapLines() }
        guard paragraphs.reduce(0, { $0 + $1.count }) <= LibraryLimits.exhibitTextCharacters else { throw limitError }
    }

    /// Removes and returns the first line if it is short, and neither the whole text nor part of a wrapped sentence.
    private static func popTitle(from blocks: inout [[String]]) -> String? {
        guard let first = blocks.first?.first, first.count <= maxTitleLength else { return nil }
        let following = TextBlock(lines: Array(blocks[0].dropFirst()))
        if let next = following.lines.first {
            let isWrapped =
                following.isHardWrapped && !next.startsItem
                && first.columnCount + next.firstWordColumnCount > following.width
            guard next.first?.isLowercase != true || next.startsItem, !isWrapped || first.endsSentence else {
                return nil
            }
        } else if blocks.count == 1, first.hasSuffix(".") {
            return nil
        }
        // A title may be marked as a heading, with "# " before it or a rule under it.
        let isUnderlined = following.lines.first.map { $0.count > 2 && $0.allSatisfy("=-".contains) } == true
        blocks[0].removeFirst(isUnderlined ? 2 : 1)
        let unmarked = first.drop { $0 == "#" }
        return unmarked.first == " " ? unmarked.trimmed : first
    }
}

/// A run of lines with no blank line between them, and the heuristics that undo its hard wrapping.
private struct TextBlock {
    /// The widths in columns at which editors and mail programs wrap.
    private static let wrapWidths = 30...132
    /// The width in columns from which a mid-sentence line break counts as wrapping. Lines of verse are narrower.
    private static let minProseWidth = 55

    let lines: [String]
    /// The width of the longest line, in columns.
    let width: Int

    init(lines: [String]) {
        self.lines = lines
        width = lines.map(\.columnCount).max() ?? 0
    }

    /// Whether `width` is in `wrapWidths` and a line that fills the width ends in mid-sentence.
    var isHardWrapped: Bool {
        Self.wrapWidths.contains(width)
            && zip(lines, lines.dropFirst()).contains { line, next in
                isFull(line, before: next) && !line.endsSentence && !next.startsItem
                    && (next.first?.isLowercase == true || width >= Self.minProseWidth && !line.startsItem)
            }
    }

    /// Returns the lines, joined with spaces where they were wrapped and with line feeds elsewhere.
    func unwrapLines() -> String {
        let isHardWrapped = isHardWrapped
        // A lower-case line continues a sentence only if it or a later line ends one. Otherwise it is a list item.
        let sentenceEnd = lines.lastIndex(where: \.endsSentence) ?? -1
        var text = lines.first ?? ""
        for index in lines.indices.dropFirst() {
            let line = lines[index - 1]
            let next = lines[index]
            let isWrapped = isHardWrapped && isFull(line, before: next)
            let continuesSentence =
                next.first?.isLowercase == true && index <= sentenceEnd && !line.startsItem
                && line.last?.isPunctuation != true
            if !next.startsItem, isWrapped || continuesSentence {
                text.appendWrappedLine(next)
            } else {
                text += "\n" + next
            }
        }
        return text
    }

    /// Whether `line` plus the first word of `next` exceeds 80% of `width`. The margin allows for manual wrapping.
    private func isFull(_ line: String, before next: String) -> Bool {
        (line.columnCount + next.firstWordColumnCount) * 5 > width * 4
    }
}

extension String {
    fileprivate var columnCount: Int { unicodeScalars.reduce(0) { $0 + ($1.isUnspacedCJK ? 2 : 1) } }

    /// The width of the first word in columns, including one leading space.
    fileprivate var firstWordColumnCount: Int {
        1 + unicodeScalars.prefix { $0 != " " && !$0.isUnspacedCJK }.count
    }

    fileprivate var endsSentence: Bool {
        reversed().first { !"\"'”’»«“)」".contains($0) }.map(".!?…。！？".contains) == true
    }

    /// Whether the line starts with a bullet, a number such as "2." or "b)", or a label such as "Date:".
    fileprivate var startsItem: Bool {
        guard let first else { return false }
        if "•◦▪‣·●○■・".contains(first) || startsWithLabel { return true }
        let marker = prefix { !$0.isWhitespace }
        guard marker.endIndex < endIndex else { return false }
        if marker.count == 1 { return "-*+–—>".contains(first) }
        let counter = marker.dropLast().drop { $0 == "(" }
        let isNumber = (1...2).contains(counter.count) && counter.allSatisfy(\.isNumber)
        return marker.last == "." && isNumber || marker.last == ")" && (isNumber || counter.count == 1)
    }
}
