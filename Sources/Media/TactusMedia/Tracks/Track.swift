import TactusCore

/// An item that can be queued: a file, a part of a file, a radio station, or a track of another provider.
/// Times are in seconds.
package struct Track: Tagged, Hashable, Sendable {
    /// A time range within a file, as a CUE sheet defines it.
    package struct Span: Hashable, Codable, Sendable {
        package var start: Double
        /// The end, or nil if the span runs to the end of the file.
        package var end: Double?

        package init(start: Double, end: Double?) {
            self.start = start
            self.end = end
        }
    }

    /// The location of a file or a directory, independent of where its volume is mounted.
    package struct Key: Hashable, Codable, Sendable {
        package var volume: String
        package var relativePath: Path

        package init(volume: String, relativePath: Path) {
            self.volume = volume
            self.relativePath = relativePath
        }
    }

    /// The provider and the kind of a track that is not a local file.
    package struct Origin: Hashable, Codable, Sendable {
        let provider: ProviderID
        let kind: MediaKind
    }

    /// The absolute path of a local file, the URL of a station, or the text form of `id` for any other provider.
    package var path: Path
    /// The provider and the kind, or nil for a local file.
    package var origin: Origin?
    package var span: Span?
    /// The location within a root, or nil for a track outside the library's roots.
    package var key: Key?
    /// The key of the audiobook or episode that the track belongs to. Its resume position is stored under this key.
    package var book: Key?

    package var title: String?
    package var artist: String?
    package var album: String?
    package var albumArtist: String?
    package var genre: String?
    package var date: String?
    package var otherTags: [Tag: String] = [:]
    package var number: Int?
    package var disc: Int?
    package var duration: Double?

    /// Creates a track for the local file at `path`.
    package init(path: Path, title: String? = nil, artist: String? = nil, album: String? = nil, duration: Double? = nil)
    {
        self.path = path
        self.title = title
        self.artist = artist
        self.album = album
        self.duration = duration
    }

    /// Creates a track for the radio station at `streamURL`.
    package init(streamURL: Path, title: String? = nil) {
        self.init(path: streamURL, title: title)
        origin = Origin(provider: .radio, kind: .liveStream)
    }

    /// Creates a track for a user-supplied `location`, which `MediaID.init(location:)` assigns to a provider.
    package init(location: Path, title: String? = nil) {
        self.init(path: location, title: title)
        origin = MediaID(location: location).map {
            Origin(provider: $0.provider, kind: $0.provider == .radio ? .liveStream : .music)
        }
    }

    /// Creates a track of a provider other than the local and radio providers.
    package init(
        id: MediaID, kind: MediaKind = .music, title: String? = nil, artist: String? = nil, album: String? = nil,
        duration: Double? = nil
    ) {
        self.init(path: Path(id.description), title: title, artist: artist, album: album, duration: duration)
        origin = Origin(provider: id.provider, kind: kind)
        if kind.resumes { book = Key(volume: id.provider.rawValue, relativePath: Path(id.key)) }
    }

    package var provider: ProviderID { origin?.provider ?? .local }
    /// Whether the track belongs to the local provider, as those of music servers do. See also `isOnDisk`.
    package var isLocalFile: Bool { origin == nil }

    package var kind: MediaKind {
        let declaredKind = origin?.kind ?? .music
        return declaredKind == .music && book != nil ? .audiobook : declaredKind
    }

    /// The track's id. Each access encodes it, so use `isSame(as:)` to compare tracks.
    package var id: MediaID {
        switch provider {
        case .local: TrackReference(self).map { LocalReference.track($0).id } ?? MediaID(localFields: ["file", path])
        case .radio: MediaID(stationURL: path)
        default: MediaID(path.description)
        }
    }

    /// The title, or else the file name or the URL. Credentials are masked, since a station's title may be its URL.
    package var displayTitle: String {
        isLocalFile ? title ?? path.stem.description : (title ?? path.description).redacted
    }

    /// Returns whether `other` has the same path and span, regardless of its tags.
    package func isSame(as other: Track?) -> Bool { path == other?.path && span == other?.span }
}

extension Track: Codable {
    /// Derives a missing `origin` from the path, since older files stored stations without one.
    package init(from decoder: any Decoder) throws {
        let container = try decoder.container(keyedBy: CodingKeys.self)
        func decode<Value: Decodable>(_ key: CodingKeys) throws -> Value? {
            try container.decodeIfPresent(Value.self, forKey: key)
        }
        self.init(location: try container.decode(Path.self, forKey: .path), title: try decode(.title))
        origin = try decode(.origin) ?? origin
        span = try decode(.span)
        key = try decode(.key)
        book = try decode(.book)
        artist = try decode(.artist)
        album = try decode(.album)
        albumArtist = try decode(.albumArtist)
        genre = try decode(.genre)
        date = try decode(.date)
        otherTags = try decode(.otherTags) ?? [:]
        number = try decode(.number)
        disc = try decode(.disc)
        duration = try decode(.duration)
    }
}

/// A chapter mark within a file.
package struct Chapter: Hashable, Codable, Sendable {
    package var title: String
    /// The offset from the start of the file, in seconds.
    package var start: Double

    package init(title: String, start: Double) {
        self.title = title
        self.start = start
    }
}
