import TactusCore

/// The JSON encoding. Decoding also accepts two formats of release 0.2: `{title, playable, place}` in RFID bindings and
/// alarms, and a top-level `LegacyPlayable` in the favourites and the history.
extension SavedMediaReference: Codable {
    private enum CodingKeys: String, CodingKey {
        case title, id, subtitle, stationName, playable
        case location = "place"
    }

    package init(from decoder: any Decoder) throws {
        let container = try decoder.container(keyedBy: CodingKeys.self)
        guard let title = try container.decodeIfPresent(String.self, forKey: .title) else {
            self = try LegacyPlayable(from: decoder).reference
            return
        }
        let legacy = try container.decodeIfPresent(LegacyPlayable.self, forKey: .playable)?.reference
        let location = try container.decodeIfPresent(Path.self, forKey: .location) ?? legacy?.location
        let id = try container.decodeIfPresent(MediaID.self, forKey: .id) ?? legacy?.id
        self.init(title: title, id: id ?? location.flatMap(MediaID.init(location:)), location: location)
        subtitle = try container.decodeIfPresent(String.self, forKey: .subtitle)
        stationName = try container.decodeIfPresent(String.self, forKey: .stationName) ?? legacy?.stationName
    }

    package func encode(to encoder: any Encoder) throws {
        var container = encoder.container(keyedBy: CodingKeys.self)
        try container.encode(title, forKey: .title)
        try container.encodeIfPresent(id, forKey: .id)
        try container.encodeIfPresent(location, forKey: .location)
        try container.encodeIfPresent(subtitle, forKey: .subtitle)
        try container.encodeIfPresent(stationName, forKey: .stationName)
    }
}

/// The stored reference of release 0.2. The names of its cases and labels are JSON keys.
private enum LegacyPlayable: Decodable {
    case track(TrackReference)
    case album(AlbumReference)
    case book(TrackReference)
    case folder(Track.Key, sample: TrackReference, depth: Int)
    case playlist(name: String, key: Track.Key?)
    case station(address: Path, title: String?)

    var reference: SavedMediaReference {
        func makeReference(_ local: LocalReference, title: String?) -> SavedMediaReference {
            SavedMediaReference(title: title ?? "", id: local.id)
        }
        return switch self {
        case .track(let track): makeReference(.track(track), title: track.title)
        case .album(let album): makeReference(.album(album), title: album.title)
        case .book(let part): makeReference(.book(part), title: part.album)
        case .folder(let key, let sample, let depth):
            makeReference(.directory(key, sample: sample, depth: depth), title: key.relativePath.name.description)
        case .playlist(let name, let key): makeReference(.playlist(name: name, key: key), title: name)
        case .station(let url, let title): SavedMediaReference(Track(streamURL: url, title: title))
        }
    }
}
