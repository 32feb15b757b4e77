import TactusCore
import TactusMedia
import TactusServerProtocol

/// The members of a Subsonic reply that are used. A server may omit an empty list.
struct SubsonicResponse: Decodable {
    /// An id or a text. Servers that convert their XML to JSON send one that consists of digits as a number.
    struct Text: Decodable {
        let value: String

        init(from decoder: any Decoder) throws {
            let container = try decoder.singleValueContainer()
            value = try (try? container.decode(String.self)) ?? JSON(from: decoder).description
        }
    }

    struct Artist: Decodable {
        let name: Text?
    }

    struct Album: Decodable {
        let id: Text
        let artist: Text?
        let coverArt: Text?
        let songCount: Int?
        let song: [Song]?
    }

    struct Song: Decodable {
        let id: Text
        let albumId: Text?
        let coverArt: Text?
        let title: Text?
        let artist: Text?
        let album: Text?
        let genre: Text?
        let suffix: String?
        let created: String?
        let track: Int?
        let discNumber: Int?
        let year: Int?
        let duration: Double?
        let isVideo: Bool?
        // The remaining members are OpenSubsonic's.
        let displayComposer: Text?
        let artists: [Artist]?
    }

    struct Playlist: Decodable {
        let id: Text
        let name: Text?
        let changed: String?
        let songCount: Int?
        let duration: Double?
        let entry: [Song]?
    }

    /// An object that wraps one list, or the time of the last scan.
    struct Container: Decodable {
        let album: [Album]?
        let song: [Song]?
        let playlist: [Playlist]?
        let lastModified: Double?
    }

    let error: SubsonicClient.APIError?
    let indexes: Container?
    let albumList2: Container?
    let searchResult3: Container?
    let playlists: Container?
    let album: Album?
    let playlist: Playlist?
}

extension ListedTrack {
    /// - Parameter album: The song's album, whose cover is preferred so that its tracks share one thumbnail.
    init(_ song: SubsonicResponse.Song, on album: SubsonicResponse.Album?) {
        func clean(_ text: SubsonicResponse.Text?) -> String? { text?.value.trimmed.nonEmpty }
        var track = Track(
            path: Path("." + (song.suffix ?? "")), title: clean(song.title), artist: clean(song.artist),
            album: clean(song.album), duration: song.duration.flatMap { $0 > 0 ? $0 : nil })
        track.albumArtist = clean(album?.artist)
        track.genre = clean(song.genre)
        track.date = song.year.flatMap { $0 > 0 ? String($0) : nil }
        track.number = song.track.flatMap { $0 > 0 ? $0 : nil }
        track.disc = song.discNumber.flatMap { $0 > 0 ? $0 : nil }
        track[.composer] = clean(song.displayComposer)
        let artists = song.artists?.compactMap { clean($0.name) } ?? []
        if artists.count > 1 { track[.artists] = artists.joined(separator: "; ") }
        let ids = ServerTrackIDs(
            resource: song.id.value, cover: clean(album?.coverArt) ?? clean(song.coverArt), album: clean(song.albumId))
        let addedDate = song.created.flatMap { CalendarDate(parsing: String($0.prefix(10))) }
        self.init(ids: ids, track: track, addedSeconds: addedDate.map { $0.daysSince1970 * 86_400 })
    }
}
