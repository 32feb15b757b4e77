import TactusCore

/// The decoded key of a local `MediaID` that can be stored.
///
/// It holds no row id, so it survives a rescan and a rebuilt catalogue. It holds enough tags for the local provider to
/// find the music again after a move.
package enum LocalReference: Hashable, Sendable {
    case track(TrackReference)
    case album(AlbumReference)
    /// An audiobook, identified by its first part.
    case book(TrackReference)
    /// A directory, and a `sample` track `depth` levels beneath it that locates the directory after a move.
    case directory(Track.Key, sample: TrackReference, depth: Int)
    /// A playlist file among the music, or a saved playlist if `key` is nil.
    case playlist(name: String, key: Track.Key?)

    /// Decodes `id`. Returns nil if it belongs to another provider or is malformed.
    package init?(_ id: MediaID) {
        guard id.provider == .local else { return nil }
        let fields = id.localFields
        let values = Array(fields.dropFirst())
        switch (fields[0], values.count) {
        case ("track", 7): self = .track(TrackReference(fields: values))
        case ("album", 4): self = .album(AlbumReference(fields: values))
        case ("audiobook", 7): self = .book(TrackReference(fields: values))
        case ("directory", 10):
            let sample = TrackReference(fields: Array(values[3...]))
            self = .directory(Track.Key(fields: values), sample: sample, depth: Int(values[2].description) ?? 0)
        case ("list", 1): self = .playlist(name: values[0].description, key: nil)
        case ("list", 3): self = .playlist(name: values[2].description, key: Track.Key(fields: values))
        default: return nil
        }
    }

    package var id: MediaID {
        let parts: [[Path]] =
            switch self {
            case .track(let track): [["track"], track.fields]
            case .album(let album): [["album"], album.fields]
            case .book(let part): [["audiobook"], part.fields]
            case .directory(let key, let sample, let depth): [["directory"], key.fields, ["\(depth)"], sample.fields]
            case .playlist(let name, let key): [["list"], key?.fields ?? [], [Path(name)]]
            }
        return MediaID(localFields: parts.flatMap { $0 })
    }
}

/// The location of a local track, and the tags that identify it if the file moves.
package struct TrackReference: Hashable, Decodable, Sendable {
    package let key: Track.Key
    /// The start in seconds, which distinguishes the tracks of a CUE image.
    package let spanStart: Double?
    package let title: String?
    package let artist: String?
    package let album: String?
    package let duration: Double?

    /// Returns nil if `track` is outside the library.
    package init?(_ track: Track) {
        guard let key = track.key else { return nil }
        self.key = key
        spanStart = track.span?.start
        title = track.title
        artist = track.artist
        album = track.album
        duration = track.duration
    }

    fileprivate init(fields: [Path]) {
        func parseSeconds(_ field: Path) -> Double? { Double(field.description).flatMap { $0.isFinite ? $0 : nil } }
        key = Track.Key(fields: fields)
        spanStart = parseSeconds(fields[2])
        title = fields[3].description.nonEmpty
        artist = fields[4].description.nonEmpty
        album = fields[5].description.nonEmpty
        duration = parseSeconds(fields[6])
    }

    fileprivate var fields: [Path] {
        let texts: [String?] = [spanStart?.description, title, artist, album, duration?.description]
        return key.fields + texts.map { Path($0 ?? "") }
    }
}

/// The key of a local album, and the tags that identify it if its directory moves.
package struct AlbumReference: Hashable, Decodable, Sendable {
    /// The album's volume, and the catalogue's key for its directory and title.
    package let key: Track.Key
    package let title: String
    package let artist: String?

    package init(key: Track.Key, title: String, artist: String? = nil) {
        self.key = key
        self.title = title
        self.artist = artist
    }

    init(fields: [Path]) {
        self.init(key: Track.Key(fields: fields), title: fields[2].description, artist: fields[3].description.nonEmpty)
    }

    var fields: [Path] { key.fields + [Path(title), Path(artist ?? "")] }
}

/// One audiobook of a local album. Most such albums hold exactly one.
package struct BookReference: Hashable, Sendable {
    package let album: AlbumReference
    package let key: Track.Key

    package init(album: AlbumReference, key: Track.Key) {
        self.album = album
        self.key = key
    }
}

extension Track.Key {
    /// Creates a key from `fields[0]`, the volume, and `fields[1]`, the relative path.
    init(fields: [Path]) { self.init(volume: fields[0].description, relativePath: fields[1]) }

    var fields: [Path] { [Path(volume), relativePath] }
}
