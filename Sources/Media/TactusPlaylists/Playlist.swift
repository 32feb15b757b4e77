import TactusCore
import TactusMedia
import TactusText

/// A parsed M3U, M3U8 or PLS file. The format is detected from the content, since the extension is often wrong.
package struct Playlist: Equatable, Sendable {
    package struct Entry: Equatable, Sendable {
        /// A path or URL, as written.
        package var location: String
        package var title: String?
        package var duration: Double?
        package var span: Track.Span?
        /// The value of the `#EXTTACTUS` directive, which marks `location` as the id of a provider's track. It holds
        /// the kind, the artist and the album, percent-encoded and separated by commas.
        var providerInfo: String?

        package init(location: String) { self.location = location }
    }

    package static let fileExtensions: Set = ["m3u", "m3u8", "pls"]

    package var title: String?
    package var entries: [Entry] = []
    /// The error of the first damaged line. The other lines are still parsed.
    package private(set) var parseError: Message?
    /// The byte ranges of each entry's lines, with the location last. Set only for an M3U file parsed with
    /// `keepingLayout`.
    private(set) var layout: [[Range<Int>]]?

    /// - Parameter fileExists: Whether the text of an M3U line that starts with `#` names a file, such as `#1 Hit.mp3`.
    ///   It is called only for lines that end in an audio extension. Other such lines are comments.
    package init(
        contentsOf file: Path, textDecoder: TextDecoder = .standard, fileExists: (String) -> Bool = { _ in false }
    )
        throws(TactusError)
    {
        try self.init(
            try TextFile(file, limit: LibraryLimits.playlistBytes, textDecoder: textDecoder), fileExists: fileExists)
    }

    package init(_ file: TextFile, keepingLayout: Bool = false, fileExists: (String) -> Bool = { _ in false })
        throws(TactusError)
    {
        try file.requireText()
        let isPLS = file.prefix(20).compactMap(\.text).contains {
            $0.lowercased() == "[playlist]" || PLSField($0)?.name == "file"
        }
        layout = keepingLayout && !isPLS ? [] : nil
        if isPLS { try readPLS(file) } else { try readM3U(file, fileExists: fileExists) }
    }

    /// `parseError`, or else an error if the playlist has no entries.
    package var validationError: Message? { parseError ?? (entries.isEmpty ? "the playlist is empty" : nil) }

    /// Returns the stream entries. One without a title is given `name`.
    package func stations(named name: String) -> [Track] {
        entries.compactMap(\.track).filter { $0.provider == .radio }.map {
            Track(streamURL: $0.path, title: $0.title ?? name)
        }
    }

    /// Checks the limits, and returns the text of `line`. For a damaged line, it sets `parseError` and returns nil.
    private mutating func text(of line: TextFile.Line, ordinal: Int, entries: Int) throws(TactusError) -> String? {
        try Self.checkLimit(entries: entries)
        guard ordinal < LibraryLimits.playlistLines else {
            throw TactusError("more than the limit of \(LibraryLimits.playlistLines) lines", code: .limitExceeded)
        }
        if line.text == nil, parseError == nil { parseError = "line \(line.number) is damaged" }
        return line.text
    }

    static func checkLimit(entries: Int) throws(TactusError) {
        guard entries <= LibraryLimits.playlistEntries else {
            throw TactusError("more than the limit of \(LibraryLimits.playlistEntries) entries", code: .limitExceeded)
        }
    }

    private mutating func readM3U(_ file: TextFile, fileExists: (String) -> Bool) throws(TactusError) {
        var next = Entry(location: "")
        var ranges: [Range<Int>] = []
        for (ordinal, line) in file.enumerated() {
            guard let text = try text(of: line, ordinal: ordinal, entries: entries.count) else {
                // The preceding directives may have described the entry on the damaged line.
                next = Entry(location: "")
                ranges = []
                continue
            }
            let hasHash = text.utf8.first == UInt8(ascii: "#")
            let (directive, value) = hasHash ? text.cut(at: ":") : ("", "")
            let keyword = directive.lowercased()
            if keyword == "#playlist" {
                title = value.nonEmpty
            } else if keyword == "#extinf" || keyword == "#extvlcopt" || keyword == "#exttactus" {
                if keyword == "#extinf" { next.parseInfo(with: value) }
                if keyword == "#extvlcopt" { next.apply(option: value) }
                if keyword == "#exttactus" { next.providerInfo = value }
                if layout != nil { ranges.append(line.range) }
            } else if hasHash, keyword.hasPrefix("#ext") && !value.isEmpty || !Self.hasAudioExtension(text) {
                continue
            } else if hasHash, !fileExists(text) {
                // The entry is commented out, so its directives must not apply to the next entry.
                next = Entry(location: "")
                ranges = []
            } else if !text.isEmpty {
                next.location = text.unquoted
                entries.append(next)
                layout?.append(ranges + [line.range])
                next = Entry(location: "")
                ranges = []
            }
        }
        try Self.checkLimit(entries: entries.count)
    }

    private static func hasAudioExtension(_ line: String) -> Bool {
        MediaFileNames.audioExtensions.contains(Path(line).fileExtension)
    }

    private mutating func readPLS(_ file: TextFile) throws(TactusError) {
        var numbered: [Int: Entry] = [:]
        var earlierEntries: [Entry] = []
        for (ordinal, line) in file.enumerated() {
            let text = try text(of: line, ordinal: ordinal, entries: numbered.count + earlierEntries.count)
            guard let field = text.flatMap(PLSField.init) else { continue }
            var entry = numbered[field.number] ?? Entry(location: "")
            switch field.name {
            case "file":
                // A number repeats where two lists were concatenated.
                if !entry.location.isEmpty {
                    earlierEntries += numbered.sorted { $0.key < $1.key }.map(\.value)
                    numbered = [:]
                    entry = Entry(location: "")
                }
                entry.location = field.value.unquoted
            case "title": entry.title = field.value.nonEmpty
            default: entry.duration = parseSeconds(field.value)
            }
            numbered[field.number] = entry
        }
        entries = (earlierEntries + numbered.sorted { $0.key < $1.key }.map(\.value)).filter { !$0.location.isEmpty }
        try Self.checkLimit(entries: entries.count)
    }
}

extension Playlist.Entry {
    /// Parses the value of an `#EXTINF` directive, such as `123 tvg-name="a, b",Title`.
    fileprivate mutating func parseInfo(with text: String) {
        var isQuoted = false
        let comma = text.firstIndex {
            if $0 == "\"" { isQuoted.toggle() }
            return $0 == "," && !isQuoted
        }
        duration = parseSeconds(text.prefix { $0 != "," && $0 != " " })
        title = comma.flatMap { text[$0...].dropFirst().trimmed.nonEmpty }
    }

    /// Parses the value of an `#EXTVLCOPT` directive, with which VLC selects a time range.
    fileprivate mutating func apply(option: String) {
        let (name, value) = option.cut(at: "=")
        if name == "start-time" { span = Track.Span(start: parseSeconds(value) ?? 0, end: span?.end) }
        if name == "stop-time" { span = Track.Span(start: span?.start ?? 0, end: parseSeconds(value)) }
    }
}

private func parseSeconds(_ text: some StringProtocol) -> Double? {
    Double(text).flatMap { $0 > 0 && $0 < 1e9 ? $0 : nil }
}

/// A line of a PLS file: `File1=…`, `Title1=…` or `Length1=…`.
private struct PLSField {
    let name: String
    let number: Int
    let value: String

    init?(_ line: String) {
        let (key, value) = line.cut(at: "=")
        name = key.prefix(while: \.isLetter).lowercased()
        guard ["file", "title", "length"].contains(name), key.utf8.count < line.utf8.count,
            let number = Int(key.drop(while: \.isLetter).trimmed)
        else { return nil }
        self.number = number
        self.value = value
    }
}
