import TactusCore

/// A text tag. A new tag needs only a case and its `mapping`. It is then read from files, stored in the catalogue and
/// the queue, searched, and shown by `tactus probe` and to MPD clients.
///
/// The raw value is its name in JSON, in the catalogue and in the saved queue, so it must never change.
package enum Tag: String, CaseIterable, Codable, CodingKeyRepresentable, Sendable {
    case title
    case artist
    case album
    case albumArtist = "album_artist"
    case composer
    case genre
    case date
    case originalDate = "original_date"
    case artistSort = "artist_sort"
    case albumSort = "album_sort"
    case albumArtistSort = "album_artist_sort"
    case composerSort = "composer_sort"
    case releaseID = "musicbrainz_album_id"
    case work
    case movement
    case movementNumber = "movement_number"
    case conductor
    case ensemble
    case performer
    case grouping
    case label
    case location
    case artistID = "musicbrainz_artist_id"
    case albumArtistID = "musicbrainz_album_artist_id"
    case recordingID = "musicbrainz_track_id"
    case releaseTrackID = "musicbrainz_release_track_id"
    case workID = "musicbrainz_work_id"
    /// The individual artists, where `artist` is a joint credit such as "Cy Moor & Di Vale".
    case artists
    case albumArtists = "album_artists"

    /// The names of a tag in other systems, and how the library uses it.
    package struct Mapping: Sendable {
        /// The name to show to users.
        package let label: Message
        /// The name in the MPD protocol, or nil if MPD has no such tag.
        package let mpdName: String?
        /// The TagLib property names, in order of preference.
        package let properties: [String]
        /// The facet (the browse list of artists, genres, composers or years) that lists this tag's values, if any.
        package var facet: Tag?
        /// The tag whose sort form this tag holds: `artistSort` ("Satie, Erik") sorts `artist` ("Erik Satie").
        package var sorts: Tag?
        /// Whether the tag is indexed for search. An id is not, since its fragments would match as words.
        package var isSearchable = true
        /// Whether queue entries keep the tag. They omit ids that differ for each track and are never shown.
        package var isStoredInQueue = true

        fileprivate static func musicBrainz(_ label: String, _ name: String) -> Mapping {
            Mapping(
                label: Message(key: "MusicBrainz " + label), mpdName: name, properties: [name], isSearchable: false,
                isStoredInQueue: false)
        }
    }

    package var mapping: Mapping { Self.mappings[Int(ordinal)] }

    private static let mappings = allCases.map { $0.makeMapping() }

    /// The index in `allCases`. Comparing and hashing it is much faster than the default, which uses the raw value.
    private var ordinal: UInt8 { unsafeBitCast(self, to: UInt8.self) }

    package static func == (left: Tag, right: Tag) -> Bool { left.ordinal == right.ordinal }
    package func hash(into hasher: inout Hasher) { hasher.combine(ordinal) }

    private func makeMapping() -> Mapping {
        switch self {
        case .title: Mapping(label: "Title", mpdName: "Title", properties: ["TITLE"])
        case .artist: Mapping(label: translatable("Artist"), mpdName: "Artist", properties: ["ARTIST"], facet: .artist)
        case .album: Mapping(label: translatable("Album"), mpdName: "Album", properties: ["ALBUM"])
        case .albumArtist:
            Mapping(
                label: "Album artist", mpdName: "AlbumArtist",
                properties: ["ALBUMARTIST", "ALBUM ARTIST", "ALBUM_ARTIST"], facet: .artist)
        case .composer:
            Mapping(label: translatable("Composer"), mpdName: "Composer", properties: ["COMPOSER"], facet: .composer)
        case .genre: Mapping(label: translatable("Genre"), mpdName: "Genre", properties: ["GENRE"], facet: .genre)
        case .date: Mapping(label: translatable("Date"), mpdName: "Date", properties: ["DATE", "YEAR"], facet: .date)
        case .originalDate:
            Mapping(
                label: translatable("First released"), mpdName: "OriginalDate",
                properties: ["ORIGINALDATE", "ORIGINALYEAR"],
                facet: .date)
        case .artistSort:
            Mapping(label: "Artist shelved as", mpdName: "ArtistSort", properties: ["ARTISTSORT"], sorts: .artist)
        case .albumSort:
            Mapping(label: "Album shelved as", mpdName: "AlbumSort", properties: ["ALBUMSORT"], sorts: .album)
        case .albumArtistSort:
            Mapping(
                label: "Album artist shelved as", mpdName: "AlbumArtistSort", properties: ["ALBUMARTISTSORT"],
                sorts: .albumArtist)
        case .releaseID:
            Mapping(
                label: "MusicBrainz release", mpdName: "MUSICBRAINZ_ALBUMID", properties: ["MUSICBRAINZ_ALBUMID"],
                isSearchable: false)
        case .composerSort:
            Mapping(
                label: "Composer shelved as", mpdName: "ComposerSort", properties: ["COMPOSERSORT"], sorts: .composer)
        case .work: Mapping(label: translatable("Work"), mpdName: "Work", properties: ["WORK"])
        case .movement: Mapping(label: translatable("Movement"), mpdName: "Movement", properties: ["MOVEMENTNAME"])
        case .movementNumber:
            Mapping(
                label: "Movement number", mpdName: "MovementNumber", properties: ["MOVEMENTNUMBER", "MOVEMENT"],
                isSearchable: false)
        case .conductor: Mapping(label: translatable("Conductor"), mpdName: "Conductor", properties: ["CONDUCTOR"])
        case .ensemble:
            Mapping(label: translatable("Ensemble"), mpdName: "Ensemble", properties: ["ENSEMBLE", "ORCHESTRA"])
        case .performer: Mapping(label: translatable("Performer"), mpdName: "Performer", properties: ["PERFORMER"])
        case .grouping: Mapping(label: "Grouping", mpdName: "Grouping", properties: ["GROUPING", "CONTENTGROUP"])
        case .label: Mapping(label: "Label", mpdName: "Label", properties: ["LABEL", "PUBLISHER"])
        case .location: Mapping(label: "Location", mpdName: "Location", properties: ["LOCATION"])
        case .artistID: .musicBrainz("artist", "MUSICBRAINZ_ARTISTID")
        case .albumArtistID: .musicBrainz("album artist", "MUSICBRAINZ_ALBUMARTISTID")
        case .recordingID: .musicBrainz("recording", "MUSICBRAINZ_TRACKID")
        case .releaseTrackID: .musicBrainz("track", "MUSICBRAINZ_RELEASETRACKID")
        case .workID: .musicBrainz("work", "MUSICBRAINZ_WORKID")
        case .artists: Mapping(label: translatable("Artists"), mpdName: nil, properties: ["ARTISTS"], facet: .artist)
        case .albumArtists:
            Mapping(
                label: "Album artists", mpdName: nil, properties: ["ALBUMARTISTS", "ALBUM ARTISTS", "ALBUM_ARTISTS"],
                facet: .artist)
        }
    }

    /// Each tag that lists individual artists, paired with the tag that holds their joint credit.
    package static let artistLists: [(list: Tag, credit: Tag)] = [(.artists, .artist), (.albumArtists, .albumArtist)]

    /// Returns the values under which `text` appears in this tag's facet. A date appears under its year.
    package func listedNames(in text: String) -> [String] {
        guard mapping.facet == .date else { return Self.values(in: text) }
        return text.year.map { [String($0)] } ?? []
    }

    /// Splits the text of a multi-valued tag at its semicolons.
    package static func values(in joined: String) -> [String] {
        guard joined.utf8.contains(UInt8(ascii: ";")) else { return [joined] }
        return joined.utf8.split(separator: UInt8(ascii: ";")).map { Substring($0).trimmed }.filter { !$0.isEmpty }
    }
}

/// A value that has tags. The common tags are stored properties, which are faster to read than `otherTags`.
package protocol Tagged {
    var title: String? { get set }
    var artist: String? { get set }
    var album: String? { get set }
    var albumArtist: String? { get set }
    var genre: String? { get set }
    var date: String? { get set }
    var otherTags: [Tag: String] { get set }
}

extension Tagged {
    package subscript(tag: Tag) -> String? {
        get {
            switch tag {
            case .title: title
            case .artist: artist
            case .album: album
            case .albumArtist: albumArtist
            case .genre: genre
            case .date: date
            default: otherTags.isEmpty ? nil : otherTags[tag]
            }
        }
        set {
            switch tag {
            case .title: title = newValue
            case .artist: artist = newValue
            case .album: album = newValue
            case .albumArtist: albumArtist = newValue
            case .genre: genre = newValue
            case .date: date = newValue
            default: if newValue != nil || !otherTags.isEmpty { otherTags[tag] = newValue }
            }
        }
    }
}

extension String {
    /// The year in a date of any format: the first four digits of its first number of four or more digits.
    package var year: Int? { split { !$0.isNumber }.first { $0.count >= 4 }.flatMap { Int($0.prefix(4)) } }
}
