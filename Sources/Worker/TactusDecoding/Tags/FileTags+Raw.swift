import Glibc
import TactusCore
import TactusMedia

extension FileTags {
    /// The maximum length of one value, in characters. Data beyond this and the following limits is dropped.
    static let textLimit = 4096
    /// The maximum length of a CUE sheet or of lyrics, in characters.
    static let longTextLimit = 256 << 10
    /// The maximum number of values for one key.
    static let valueLimit = 32
    /// The maximum number of keys in one tag, with `RawTags.Extra.everyTag`.
    static let commentLimit = 200
    static let chapterLimit = 10_000

    private static let tagsByProperty = Dictionary(
        uniqueKeysWithValues: Tag.allCases.flatMap { tag in tag.mapping.properties.map { ($0, tag) } })
    /// The TagLib property names that `RawTags` stores by default.
    static let keys = Set(Tag.allCases.flatMap(\.mapping.properties)).union([
        "TRACKNUMBER", "TRACK", "DISCNUMBER", "DISC", "COMPILATION", "CUESHEET", "R128_TRACK_GAIN", "R128_ALBUM_GAIN",
        "REPLAYGAIN_TRACK_GAIN", "REPLAYGAIN_TRACK_PEAK", "REPLAYGAIN_ALBUM_GAIN", "REPLAYGAIN_ALBUM_PEAK",
        RawTags.overDriveKey,
    ])

    init(_ raw: RawTags) {
        func text(_ keys: [String]) -> String? {
            for key in keys {
                if case let values = raw.values(key), !values.isEmpty { return values.joined(separator: "; ") }
            }
            return nil
        }
        /// Parses the leading number of a value such as "3", "03" or "3/12".
        func count(_ keys: String...) -> Int? {
            let digits = text(keys)?.prefix { $0.isNumber }
            return digits.flatMap { Int($0) }.flatMap { (1...999_999).contains($0) ? $0 : nil }
        }
        self.init()
        // Iterating over the file's keys is faster than over all known tags.
        for key in raw.tags.lazy.flatMap(\.keys) {
            if let tag = Self.tagsByProperty[key], self[tag] == nil { self[tag] = text(tag.mapping.properties) }
        }
        if let contentGroup = text(["CONTENTGROUP"]) { readWork(fromContentGroup: contentGroup) }
        for (list, credit) in Tag.artistLists { splitNames(in: list, creditedIn: credit) }
        track = count("TRACKNUMBER", "TRACK")
        disc = count("DISCNUMBER", "DISC")
        // The sides of a vinyl set are lettered consecutively, so each counts as a disc.
        if track == nil, let position = text(["TRACKNUMBER", "TRACK"]).flatMap(Self.parseVinylPosition) {
            disc = position.side
            track = position.number
        }
        cueSheet = raw.values("CUESHEET").first
        if raw.extra == .lyrics { lyrics = raw.tags.flatMap { $0["LYRICS"] ?? [] } }
        isCompilation = ["1", "true", "yes"].contains(text(["COMPILATION"])?.lowercased())
        hasCover = raw.hasPicture
        replayGain = ReplayGain(raw)
        chapters = raw.chapters.filter { $0.start.isFinite && $0.start >= 0 }.sorted { $0.start < $1.start }
            .prefix(Self.chapterLimit)
            .map { Chapter(title: String($0.title.trimmed.unicodeScalars.prefix(Self.textLimit)), start: $0.start) }
        duration = raw.duration
        rate = raw.rate
        channels = raw.channels
        bits = raw.bits
    }

    /// Parses a vinyl position such as "A1", "b-02" or "B2/4". Side A is 1, and a letter alone means track 1.
    private static func parseVinylPosition(_ text: String) -> (side: Int, number: Int)? {
        guard let letter = text.uppercased().first?.asciiValue, (65...90).contains(letter) else { return nil }
        let rest = text.dropFirst().prefix { $0 != "/" }.drop { " -.".contains($0) }
        return (rest.isEmpty ? 1 : rest.count <= 2 ? UInt8(rest) : nil).map { (Int(letter) - 64, Int($0)) }
    }
}

extension FileTags.ReplayGain {
    fileprivate init(_ raw: RawTags) {
        self.init { raw.values($0).first }
        guard raw.outputGain != 0 else { return }
        // The Opus header's gain is an album gain for -23 LUFS, 5 dB below ReplayGain's reference. Opus states no
        // peak, so it is assumed to be full scale before that gain.
        albumGain = albumGain ?? (raw.values("REPLAYGAIN_TRACK_GAIN").isEmpty ? 5 : nil)
        let peak = min(1, pow(10, raw.outputGain / 20))
        trackPeak = trackPeak ?? peak
        albumPeak = albumPeak ?? peak
    }
}
