import TactusCore
import TactusMedia
import TactusText

/// A parsed CUE sheet, which gives the start and the tags of each track in one or more audio files.
package struct CueSheet: Equatable, Sendable {
    /// One `TRACK` of the sheet.
    package struct Entry: Equatable, Sendable {
        package var number: Int
        /// The name, as written, of the file that holds the track's `INDEX 01`. Its pregap may be in the previous file.
        package var file = ""
        /// The offset into `file` in seconds, or nil if the sheet gives no usable index.
        package var start: Double?
        package var title: String?
        package var artist: String?
        package var composer: String?
        package var album: String?
        package var albumArtist: String?
        package var genre: String?
        package var date: String?
        var isAudio = true
        /// Whether the track has an `INDEX 01`. If not, `start` is the start of its pregap.
        var hasMainIndex = false
        /// The ReplayGain remarks of the track and of the album, by name.
        var gains: [String: String] = [:]

        package var replayGain: FileTags.ReplayGain { FileTags.ReplayGain { gains[$0] } }

        /// Applies a command that describes this track. `keyword` is in lower case.
        fileprivate mutating func read(keyword: String, value: String) {
            switch keyword {
            case "title": title = CueSheet.parseString(value)
            case "performer": artist = CueSheet.parseString(value)
            case "songwriter", "composer": composer = CueSheet.parseString(value)
            case "genre": genre = CueSheet.parseString(value)
            case "date": date = CueSheet.parseString(value)
            case _ where CueSheet.gainRemarks.contains(keyword): gains[keyword.uppercased()] = value.unquoted
            default: break
            }
        }
    }

    private static let gainRemarks: Set = [
        "replaygain_track_gain", "replaygain_track_peak", "replaygain_album_gain", "replaygain_album_peak",
    ]

    package private(set) var entries: [Entry] = []
    package private(set) var disc: Int?

    package init(contentsOf file: Path, textDecoder: TextDecoder = .standard) throws(TactusError) {
        try self.init(try TextFile(file, limit: LibraryLimits.cueSheetBytes, textDecoder: textDecoder))
    }

    package init(_ file: TextFile) throws(TactusError) {
        try file.requireText()
        // The tags that album-level commands give to each following track.
        var defaults = Entry(number: 0)
        // Commands outside a track. A following `TRACK` applies them to the album, an `INDEX` to the last track.
        var pending: [(keyword: String, value: String)] = []
        var isInTrack = false
        for line in file.lazy.compactMap(\.text) {
            let (keyword, rest) = Self.firstWord(of: line)
            let last = entries.count - 1
            switch keyword {
            case "file":
                defaults.file = Self.fileName(in: rest)
                // A track that has only a pregap so far continues in the next file.
                isInTrack = false
            case "track":
                for command in pending { defaults.read(keyword: command.keyword, value: command.value) }
                if pending.contains(where: { $0.keyword == "title" }) { defaults.album = defaults.title.take() }
                defaults.albumArtist = defaults.artist
                pending = []
                let (number, kind) = Self.firstWord(of: rest)
                var entry = defaults
                entry.number = Int(number).flatMap { (0...9999).contains($0) ? $0 : nil } ?? entries.count + 1
                entry.isAudio = kind.isEmpty || kind.lowercased().hasPrefix("audio")
                // Some rippers repeat the `TRACK` line when a track's pregap is in the previous file.
                let isRepeated =
                    entries.last.map {
                        $0.number == entry.number && $0.isAudio && !$0.hasMainIndex && $0.file != entry.file
                    } == true
                if !isRepeated { entries.append(entry) }
                isInTrack = true
            case "index" where last >= 0:
                for command in pending { entries[last].read(keyword: command.keyword, value: command.value) }
                pending = []
                isInTrack = true
                let (index, time) = Self.firstWord(of: rest)
                guard Int(index) == 1 || (Int(index) == 0 && entries[last].start == nil) else { break }
                entries[last].file = defaults.file
                entries[last].start = Self.parseSeconds(time)
                entries[last].hasMainIndex = Int(index) == 1
            case "title", "performer", "songwriter", "composer", "rem":
                let (name, value) = keyword == "rem" ? Self.firstWord(of: rest) : (keyword, rest)
                if keyword == "rem", name == "title" || name == "performer" { break }
                if name == "discnumber" {
                    disc = Int(value.unquoted.prefix(while: \.isNumber)).flatMap { (1...999).contains($0) ? $0 : nil }
                }
                if isInTrack {
                    entries[last].read(keyword: name, value: value)
                } else {
                    pending.append((name, value))
                }
            default: break
            }
            guard entries.count <= LibraryLimits.cueSheetTracks else {
                throw TactusError("more than the limit of \(LibraryLimits.cueSheetTracks) tracks", code: .limitExceeded)
            }
        }
        entries.removeAll { !$0.isAudio }
        guard !entries.isEmpty else { throw TactusError("a CUE sheet with no audio tracks", code: .invalidData) }
        // The first genre and the first date in the sheet are the defaults for every track.
        let genre = entries.lazy.compactMap(\.genre).first
        let date = entries.lazy.compactMap(\.date).first
        for index in entries.indices {
            entries[index].genre = entries[index].genre ?? genre
            entries[index].date = entries[index].date ?? date
        }
    }

    /// Returns `text` without its quotes, or nil if the result is empty. The closing quote may be missing.
    private static func parseString(_ text: String) -> String? {
        let isUnclosed = text.first == "\"" && !text.dropFirst().contains("\"")
        return (isUnclosed ? text.dropFirst().trimmed : text.unquoted).nonEmpty
    }

    private static func firstWord(of text: String) -> (lowercased: String, rest: String) {
        let word = text.prefix { !$0.isWhitespace }
        return (word.lowercased(), text[word.endIndex...].trimmed)
    }

    /// Parses the arguments of a `FILE` command, `"name" WAVE`. The quotes and the type are optional.
    private static func fileName(in text: String) -> String {
        guard let space = text.lastIndex(where: \.isWhitespace),
            text[space...].dropFirst().allSatisfy({ $0.isLetter || $0.isNumber })
        else { return text.unquoted }
        return text[..<space].trimmed.unquoted
    }

    /// Parses `MM:SS:FF`, with 75 frames per second. It also accepts `MM:SS`, decimal seconds and `HH:MM:SS:FF`.
    private static func parseSeconds(_ time: String) -> Double? {
        let parts = time.split(separator: ":").map { UInt32($0.trimmed).map(Double.init) }
        guard (3...4).contains(parts.count), case let numbers = parts.compactMap({ $0 }), numbers.count == parts.count
        else { return Timestamp.parseSeconds(time.utf8) }
        return numbers.dropLast().reduce(0) { $0 * 60 + $1 } + numbers[numbers.count - 1] / 75
    }
}
