import Glibc
import TactusCore
import TactusMedia
import TactusViewModels

/// A tag in MPD's sense: a text tag, the track or disc number, or a station's name.
enum SongTag: Hashable, Sendable {
    case text(Tag)
    case track, disc, name

    /// All tags, in the order of a song's record.
    static let all: [SongTag] = {
        let first: [SongTag] = [
            .text(.artist), .text(.album), .text(.albumArtist), .text(.title), .track, .name, .text(.genre),
            .text(.date), .text(.composer), .disc,
        ]
        return first
            + Tag.allCases.filter { $0.mapping.mpdName != nil }.map(SongTag.text).filter { !first.contains($0) }
    }()

    var name: String {
        switch self {
        case .text(let tag): tag.mapping.mpdName ?? tag.rawValue
        case .track: "Track"
        case .disc: "Disc"
        case .name: "Name"
        }
    }

    private static let tagsByName = Dictionary(
        all.map { ($0.name.lowercased(), $0) } + all.map { ($0.name.lowercased() + "sort", $0) }
    ) { first, _ in first }
    /// The tags that MPD defines and the catalogue does not store.
    private static let unsupportedNames: Set = ["comment", "mood"]

    /// Returns the tag called `name`, or nil for one that MPD defines and no song has. A sort tag that the catalogue
    /// lacks, such as `TitleSort`, gives its plain tag.
    static func parse(_ name: String, errorMessage message: String) throws(MPDError) -> SongTag? {
        let name = name.lowercased()
        guard tagsByName[name] != nil || unsupportedNames.contains(name) || name.hasPrefix("musicbrainz_") else {
            throw MPDError(.argument, message)
        }
        return tagsByName[name]
    }

    /// Returns the values that the record of `song` shows, without fallbacks.
    /// - Parameter isTitled: Whether a station's title is reported as `Title`, rather than as `Name`.
    func ownValues(in song: CatalogueTrack, isTitled: Bool = false) -> [String] {
        func toList(_ value: (some CustomStringConvertible)?) -> [String] { value.map { [$0.description] } ?? [] }
        let track = song.track
        return switch self {
        case .text(.title) where track.provider == .radio: isTitled ? toList(track.title?.redacted) : []
        case .text(.title): toList(track.title)
        case .text(let tag):
            track[tag].map { tag.isMultivalued ? Tag.values(in: $0) : [$0] } ?? []
        case .name: track.provider == .radio && !isTitled ? toList(track.title?.redacted) : []
        case .track: toList(track.number)
        case .disc: toList(track.disc)
        }
    }

    /// Returns the values for filters, lists and sorting. A missing tag has those of its fallback, or else `[""]`.
    static func values(of tag: SongTag?, in song: CatalogueTrack) -> [String] {
        if let ownValues = tag?.ownValues(in: song), !ownValues.isEmpty { return ownValues }
        guard case .text(let missing) = tag, let fallback = missing.fallback else { return [""] }
        return values(of: .text(fallback), in: song)
    }
}

extension MPDSession {
    /// Writes the record of `song`. A song that is not in the catalogue has no `Last-Modified`.
    func write(_ song: CatalogueTrack, uriMapper: SongURIMapper = SongURIMapper(roots: []), isTitled: Bool = false)
        throws
    {
        try connection.write("file", uriMapper.uri(of: song.track))
        try connection.write(
            "Range",
            song.track.span.map { $0.start.formatted(decimals: 3) + "-" + ($0.end?.formatted(decimals: 3) ?? "") })
        if song.id != 0 { try connection.write("Last-Modified", formatTimestamp(song.modifiedSeconds)) }
        if let rate = song.rate, let channels = song.channels {
            try connection.write("Format", "\(rate):\(song.bits.map { String($0) } ?? "f"):\(channels)")
        }
        for tag in SongTag.all where enabledTags.contains(tag) {
            for value in tag.ownValues(in: song, isTitled: isTitled) { try connection.write(tag.name, value) }
        }
        try connection.write("Time", song.track.duration.map { Int(rounding: $0) })
        try connection.write("duration", song.track.duration?.formatted(decimals: 3))
    }
}

/// Formats a time as ISO 8601, in UTC.
func formatTimestamp(_ secondsSince1970: Int) -> String {
    var seconds = secondsSince1970
    var parts = tm()
    gmtime_r(&seconds, &parts)
    return withUnsafeTemporaryAllocation(of: CChar.self, capacity: 40) { text in
        guard let start = text.baseAddress, strftime(start, text.count, "%FT%TZ", &parts) > 0 else { return "" }
        return String(cString: start)
    }
}
