import TactusCore
import TactusMedia
import TactusPlaylists
import TactusText

extension Captions {
    /// Parses `file` as WebVTT or SRT. Throws if it has no usable cue.
    package init(_ file: TextFile) throws(TactusError) {
        let parser = CaptionParser(file)
        let parseError: Message? = parser.malformedLineNumber.map {
            "line \($0) has no times such as 00:01:02.500 --> 00:01:04.000"
        }
        guard !parser.cues.isEmpty else {
            throw TactusError(parseError ?? "there are no captions in it", code: .invalidData)
        }
        self.init(cues: parser.cues, parseError: parseError)
    }
}

/// The parser for WebVTT and SRT. Its time and memory are proportional to the size of the file.
private struct CaptionParser {
    /// The kind of blank space between a line and the previous line of text.
    private enum Separator { case none, whitespaceLine, emptyLine }

    /// The cue whose text lines are being collected.
    private struct OpenCue {
        let start: Double
        let end: Double
        var lines: [(text: String, separator: Separator)] = []
    }

    /// The `-->` of a timing line, and the variants that editors' autocorrection produces.
    private static let arrows = ["-->", "->", "—>", "–>", "→"].map { Array($0.utf8) }
    /// The tags of SRT files, some of which were converted from WebVTT. Other text in angle brackets is shown.
    private static let srtTagNames: Set = ["b", "i", "u", "s", "em", "strong", "font", "span", "br", "c", "v", "lang"]

    /// The cues in file order. Each has text, and ends after it starts.
    private(set) var cues: [Captions.Cue] = []
    private(set) var malformedLineNumber: Int?
    private let isWebVTT: Bool
    private var openCue: OpenCue?

    init(_ file: TextFile) {
        isWebVTT = file.first { $0.text?.isEmpty == false }?.text?.hasPrefix("WEBVTT") == true
        var previousNumber = 0
        var separator = Separator.none
        var isInComment = false
        for line in file {
            if line.number > previousNumber + 1 { separator = .emptyLine }
            previousNumber = line.number
            guard let text = line.text?.nonEmpty else {
                if separator == .none { separator = .whitespaceLine }
                continue
            }
            defer { separator = .none }
            // In WebVTT only an empty line ends a cue. In SRT the text runs up to the next cue's number.
            if separator != .none {
                isInComment = ["NOTE", "STYLE", "REGION"].contains(text.prefix { !$0.isWhitespace })
                if isInComment || isWebVTT && separator == .emptyLine { closeCue() }
            }
            let (isTimingLine, times) = Self.parseTimingLine(Array(text.utf8))
            if times != nil || isTimingLine && !isInComment {
                removeIdentifier(separatorAfter: separator)
                closeCue()
                isInComment = false
                openCue = times.map { OpenCue(start: $0.start, end: $0.end) }
                if times == nil { malformedLineNumber = malformedLineNumber ?? line.number }
            } else {
                openCue?.lines.append((text, separator))
            }
        }
        closeCue()
    }

    /// Parses the start and end in `line`. `isTimingLine` is false for text that only contains an arrow, such as "1 ->
    /// 2". It is true, with nil `times`, for a malformed timing line.
    private static func parseTimingLine(_ line: [UInt8]) -> (isTimingLine: Bool, times: (start: Double, end: Double)?) {
        let startText = line.prefix { $0.isDigit || ":., \t".utf8.contains($0) }
        let rest = line[startText.endIndex...]
        guard let arrow = arrows.first(where: { rest.starts(with: $0) }) else {
            return (line.first?.isDigit == true && line.contains(UInt8(ascii: ":")) && line.contains(arrows[0]), nil)
        }
        let endText = rest.dropFirst(arrow.count).prefix { $0.isDigit || ":., \t".utf8.contains($0) }
        guard let start = Timestamp.parseSeconds(startText), let end = Timestamp.parseSeconds(endText) else {
            return (arrow == arrows[0] && (startText + endText).contains(UInt8(ascii: ":")), nil)
        }
        return (true, (start, end))
    }

    /// Removes the open cue's last line if it is the number or the name of the next cue.
    ///
    /// - Parameter separatorAfter: The separator between that line and the next cue's timing line.
    private mutating func removeIdentifier(separatorAfter: Separator) {
        guard let lineCount = openCue?.lines.count, let last = openCue?.lines.last else { return }
        let isNumber = last.text.utf8.allSatisfy(\.isDigit)
        let isIdentifier =
            switch last.separator {
            case .none: isNumber && separatorAfter == .none && lineCount > 1
            case .whitespaceLine: isNumber || separatorAfter == .none && lineCount > 1
            case .emptyLine: isNumber || separatorAfter == .none
            }
        if isIdentifier { openCue?.lines.removeLast() }
    }

    /// Appends the open cue to `cues`. Its lines are joined, except where a new speaker begins.
    private mutating func closeCue() {
        guard let cue = openCue.take(), cue.end > cue.start else { return }
        var text = ""
        for (markup, _) in cue.lines where text.utf8.count < LibraryLimits.timedTextBytes {
            let line = removeMarkup(from: markup)
            guard let first = line.first else { continue }
            if !text.isEmpty, markup.hasPrefix("<v") || "-–—>[♪".contains(first) || line.startsWithLabel {
                text += "\n" + line
            } else {
                text.appendWrappedLine(line)
            }
        }
        if !text.isEmpty { cues.append(Captions.Cue(start: cue.start, end: cue.end, text: text)) }
    }

    /// Returns `line` without `<i>`, `<v Guide>`, `{\an8}` and ruby annotations. The `<` in "3 < 5" is kept.
    private func removeMarkup(from line: String) -> String {
        var bytes: [UInt8] = []
        var rest = Array(line.utf8)[...]
        var isInAnnotation = false
        while let byte = rest.first {
            if let name = rest.popTag(open: "<", close: ">", parse: parseTagName) {
                if name == "br" { bytes.append(0x20) }
                isInAnnotation = name == "rt" || name == "rp" || isInAnnotation && !name.hasPrefix("/r")
            } else if !isWebVTT, rest.starts(with: #"\N"#.utf8) || rest.starts(with: #"\h"#.utf8) {
                bytes.append(0x20)
                rest = rest.dropFirst(2)
            } else if rest.popTag(open: "{", close: "}", parse: { Self.isStyleOverride($0) ? true : nil }) == nil {
                if !isInAnnotation { bytes.append(byte) }
                rest = rest.dropFirst()
            }
        }
        let text = String(timedText: bytes)
        return bytes.contains(UInt8(ascii: "&")) ? text.decodingEntities.printable.trimmed : text
    }

    /// Returns the lower-case tag name (with `/` for an end tag), "" for a timestamp, or nil if `content` is no tag.
    private func parseTagName(_ content: ArraySlice<UInt8>) -> String? {
        if Timestamp.parseSeconds(content) != nil { return "" }
        let slash = content.first == UInt8(ascii: "/") ? "/" : ""
        let letters = content.dropFirst(slash.utf8.count).prefix { (0x61...0x7A).contains($0 | 0x20) }
        let name = String(decoding: letters, as: UTF8.self).lowercased()
        return (isWebVTT ? !name.isEmpty : Self.srtTagNames.contains(name)) ? slash + name : nil
    }

    /// Returns whether `content` is a style code: `\an8` (SubStation Alpha), `y:i` (MicroDVD), or `i` or `/i` (SRT).
    private static func isStyleOverride(_ content: ArraySlice<UInt8>) -> Bool {
        let name = content.drop { $0 == UInt8(ascii: "/") }
        return content.first == UInt8(ascii: "\\") || content.starts(with: "y:".utf8) || content.starts(with: "Y:".utf8)
            || name.count == 1 && name.allSatisfy { "biu".utf8.contains($0) }
    }
}
