import TactusCore
import TactusMedia
import TactusPlaylists
import TactusText

extension Lyrics {
    /// Parses `file` as LRC or as plain text.
    package init(_ file: TextFile) { self.init(limiting: LRCParser(file).makeLines()) }

    package init(contentsOf file: Path, textDecoder: TextDecoder = .standard) throws(TactusError) {
        self.init(try TextFile(sidecar: file, textDecoder: textDecoder))
    }
}

/// The parser for LRC and plain lyrics. Its time and memory are proportional to the size of the file.
private struct LRCParser {
    /// A line of the file, with its timestamps in seconds.
    private struct SourceLine {
        var starts: [Double] = []
        var text = ""
        /// Whether a blank line precedes the line.
        var startsVerse = false
    }

    /// The names of LRC metadata tags. Other bracketed text, such as "[Chorus: all]", is part of the lyrics.
    private static let tagNames: Set = [
        "#", "al", "ar", "au", "by", "id", "la", "lr", "re", "ti", "ve", "length", "offset", "tool", "encoding",
    ]

    private var sourceLines: [SourceLine] = []
    /// The value of the `offset` tag in seconds. A positive value makes the lines start earlier.
    private var offset = 0.0

    init(_ file: TextFile) {
        let textLines = file.lazy.filter { $0.text?.isEmpty == false }
        // If all lyrics are on one line, each timestamp starts a new line. Otherwise inline timestamps are dropped.
        let lyricLines = textLines.filter { Self.parseTag(Array(($0.text ?? "").utf8).dropFirst()) == nil }
        let splitsAtTimestamps = lyricLines.prefix(2).count { _ in true } <= 1
        var previousNumber = Int.max
        for line in textLines {
            guard sourceLines.count <= 2 * LibraryLimits.lyricsLines else { break }
            var rest = Array((line.text ?? "").utf8)[...]
            while !rest.isEmpty, sourceLines.count <= 2 * LibraryLimits.lyricsLines {
                guard var sourceLine = popLine(from: &rest, endsAtTimestamp: splitsAtTimestamps) else { continue }
                sourceLine.startsVerse = line.number - 1 > previousNumber
                sourceLines.append(sourceLine)
                previousNumber = line.number
            }
        }
    }

    func makeLines() -> [Lyrics.Line] {
        let timedLines = sourceLines.filter { !$0.starts.isEmpty && !$0.text.isEmpty }
        let untimedCount = sourceLines.count { $0.starts.isEmpty }
        // Plain lyrics may have a remark such as "[2:30] Solo", and some editors save them with every time at zero.
        let isMostlyPlain = timedLines.count <= 2 && untimedCount > 8
        let isUnsynchronised = timedLines.count > 3 && timedLines.allSatisfy { $0.starts == [0] }
        return timedLines.isEmpty || isMostlyPlain || isUnsynchronised ? makePlainLines() : makeTimedLines()
    }

    private func makePlainLines() -> [Lyrics.Line] {
        var lines: [Lyrics.Line] = []
        for line in sourceLines {
            if line.startsVerse || line.text.isEmpty, lines.last?.text.isEmpty == false {
                lines.append(.init(text: ""))
            }
            if !line.text.isEmpty { lines.append(.init(text: line.text)) }
        }
        return lines
    }

    private func makeTimedLines() -> [Lyrics.Line] {
        // Each group is a timed line and its untimed continuations. `entries` has one element per timestamp.
        var groups: [[String]] = []
        var entries: [(start: Double, groupIndex: Int)] = []
        let lastTimedIndex = sourceLines.lastIndex { !$0.starts.isEmpty } ?? 0
        var hasContinuations = false
        var isGroupOpen = false
        for (index, line) in sourceLines.enumerated() {
            guard line.starts.isEmpty else {
                for start in line.starts { entries.append((max(0, start - offset), groups.count)) }
                groups.append([line.text])
                isGroupOpen = true
                continue
            }
            // An untimed line under a timed one is its translation or its second half, unless it is a heading such as
            // "[Chorus]", or a credit at the end of a file that has no other untimed lines.
            let isHeading = line.text.hasPrefix("[") && line.text.hasSuffix("]")
            isGroupOpen = isGroupOpen && !line.startsVerse && !isHeading && (index < lastTimedIndex || hasContinuations)
            guard isGroupOpen, line.text != groups.last?.last else { continue }
            groups[groups.count - 1].append(line.text)
            hasContinuations = true
        }
        entries.sort { ($0.start, $0.groupIndex) < ($1.start, $1.groupIndex) }

        var lines: [Lyrics.Line] = []
        var previous: (start: Double, groupIndex: Int) = (-1, -1)
        for entry in entries where entry != previous && lines.count <= LibraryLimits.lyricsLines {
            previous = entry
            for text in groups[entry.groupIndex] {
                if let last = lines.last, last.start == entry.start {
                    // At an equal start time, empty lines (end markers) and duplicates are dropped.
                    if text.isEmpty || text == last.text { continue }
                    if last.text.isEmpty { lines.removeLast() }
                }
                lines.append(Lyrics.Line(start: entry.start, text: text))
            }
        }
        return lines
    }

    /// Removes one line from `rest`. Returns nil if it is a tag such as `[ar:Tern]`.
    private mutating func popLine(from rest: inout ArraySlice<UInt8>, endsAtTimestamp: Bool) -> SourceLine? {
        var line = SourceLine()
        var isTag = false
        while true {
            if let start = rest.popTag(open: "[", close: "]", parse: Self.parseSeconds) {
                line.starts.append(start)
            } else if let tag = rest.popTag(open: "[", close: "]", parse: Self.parseTag) {
                isTag = true
                if tag.name == "offset" {
                    offset = Double(Int32(tag.value.prefix { !$0.isLetter }.trimmed) ?? 0) / 1000
                }
            } else {
                break
            }
            rest = rest.drop { $0 <= 0x20 }
        }
        // Enhanced LRC also has a timestamp for each word: `<01:23.45>`.
        if line.starts.isEmpty, let start = rest.popTag(open: "<", close: ">", parse: Self.parseSeconds) {
            line.starts = [start]
        }
        var bytes: [UInt8] = []
        while let byte = rest.first {
            var afterTag = rest
            if afterTag.popTag(open: "[", close: "]", parse: Self.parseSeconds) != nil {
                if endsAtTimestamp, !afterTag.isEmpty { break }
                rest = afterTag
            } else if rest.popTag(open: "<", close: ">", parse: Self.parseSeconds) == nil {
                bytes.append(byte)
                rest = rest.dropFirst()
            }
        }
        line.text = String(timedText: bytes)
        // A tag's value may hold brackets, as in "[ti:Tide [live]]".
        let isNestedTag =
            line.text.hasSuffix("]") && bytes.first == UInt8(ascii: "[") && Self.parseTag(bytes.dropFirst()) != nil
        return line.starts.isEmpty && (isTag || isNestedTag) ? nil : line
    }

    private static func parseSeconds(_ text: ArraySlice<UInt8>) -> Double? {
        Timestamp.parseSeconds(text, maxIntegerFields: 2)
    }

    private static func parseTag(_ text: ArraySlice<UInt8>) -> (name: String, value: String)? {
        let (name, value) = String(decoding: text.prefix(64), as: UTF8.self).cut(at: ":")
        return tagNames.contains(name.lowercased()) && text.contains(UInt8(ascii: ":"))
            ? (name.lowercased(), value) : nil
    }
}
