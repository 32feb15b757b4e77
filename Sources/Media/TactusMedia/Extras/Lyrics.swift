import TactusCore

/// The words of a song, from plain text or from LRC, in which a line starts with its times: `[01:23.45]`.
package struct Lyrics: Equatable, Sendable {
    package struct Line: Equatable, Sendable {
        /// The start in seconds. Either every line has one, in ascending order, or no line has.
        package var start: Double?
        /// The text, which is empty for a break between verses.
        package var text: String

        package init(start: Double? = nil, text: String) {
            self.start = start
            self.text = text
        }
    }

    package private(set) var lines: [Line] = []
    /// Whether lines past `LibraryLimits.lyricsLines` or `LibraryLimits.lyricsBytes` were left out.
    package private(set) var isTruncated = false

    package init() {}

    /// Copies `allLines` until `LibraryLimits.lyricsLines` or `LibraryLimits.lyricsBytes` is reached.
    package init(limiting allLines: some Sequence<Line>) {
        var byteCount = 0
        for line in allLines {
            byteCount += line.text.utf8.count
            isTruncated = lines.count == LibraryLimits.lyricsLines || byteCount > LibraryLimits.lyricsBytes
            if isTruncated { break }
            lines.append(line)
        }
    }

    package var isTimed: Bool { lines.first?.start != nil }

    /// Returns the indexes of the lines that are sung at `seconds`: several where a translation shares the timestamp.
    /// The range is empty before the first line, and its upper bound is always the next line.
    package func lineIndexes(at seconds: Double) -> Range<Int> {
        let end = lines.partitioningIndex { $0.start ?? .infinity > seconds }
        guard let start = lines[..<end].last?.start else { return 0..<0 }
        return lines[..<end].partitioningIndex { $0.start ?? .infinity >= start }..<end
    }

    /// Returns the lines within `span` of a CUE image, with their times relative to its start.
    package func clipped(to span: Track.Span) -> Lyrics {
        var part = self
        part.lines = lines.compactMap { line in
            guard let start = line.start else { return line }
            return start >= span.start && start < span.end ?? .infinity
                ? Line(start: start - span.start, text: line.text) : nil
        }
        return part
    }
}

/// The encoding stores each distinct text once, so that a line with many timestamps stays small.
extension Lyrics: Codable {
    private struct Encoded: Codable {
        var texts: [String] = []
        var textIndexes: [Int] = []
        /// The start of each line. Empty if the lyrics are not timed.
        var starts: [Double]
        var isTruncated: Bool
    }

    package init(from decoder: any Decoder) throws {
        let encoded = try Encoded(from: decoder)
        guard encoded.textIndexes.allSatisfy(encoded.texts.indices.contains),
            encoded.starts.isEmpty || encoded.starts.count == encoded.textIndexes.count
        else { throw TactusError("textIndexes of the lyrics do not match their texts and starts", code: .invalidData) }
        self.init(
            limiting: encoded.textIndexes.enumerated().lazy.map { index, textIndex in
                Line(start: encoded.starts.isEmpty ? nil : encoded.starts[index], text: encoded.texts[textIndex])
            })
        isTruncated = isTruncated || encoded.isTruncated
    }

    package func encode(to encoder: any Encoder) throws {
        var encoded = Encoded(starts: lines.compactMap(\.start), isTruncated: isTruncated)
        var indexesByText: [String: Int] = [:]
        for line in lines {
            let index = indexesByText[line.text] ?? encoded.texts.count
            if index == encoded.texts.count {
                indexesByText[line.text] = index
                encoded.texts.append(line.text)
            }
            encoded.textIndexes.append(index)
        }
        try encoded.encode(to: encoder)
    }
}
