import TactusCore

/// The binary encoding of a track in a `TrackList`, as two records: `shared` holds the fields that are usually equal
/// across an album, and `own` holds the rest.
struct PackedTrack {
    private(set) var shared: [UInt8] = []
    private(set) var own: [UInt8] = []

    init(_ track: Track) {
        let (directory, name) = Self.split(track.path)
        // The key nearly always ends with `name`, and the title is often a substring of it, so `name` is stored once.
        let keyDirectory = track.key.flatMap { key in
            let (directory, keyName) = Self.split(key.relativePath)
            return keyName == name ? Track.Key(volume: key.volume, relativePath: Path(bytes: directory)) : nil
        }
        let hasOwnArtist = track.albumArtist != nil && track.artist != track.albumArtist
        shared.reserveCapacity(256)
        shared.append(field: Array(directory))
        shared.append(field: keyDirectory?.binaryForm)
        shared.append(field: track.book?.binaryForm)
        shared.append(field: track.disc?.binaryForm)
        for text in [hasOwnArtist ? nil : track.artist, track.album, track.albumArtist, track.genre, track.date] {
            shared.append(field: text?.binaryForm)
        }
        let otherTags =
            track.otherTags.isEmpty || !track.isLocalFile
            ? track.otherTags : track.otherTags.filter(\.key.mapping.isStoredInQueue)
        shared.append(field: otherTags.isEmpty ? nil : otherTags.binaryForm)
        shared.append(field: track.origin?.binaryForm)

        let title = track.title?.binaryForm
        let titleStart = title.flatMap { Self.start(of: $0, in: name) }
        own.reserveCapacity(128)
        own.append(field: Array(name))
        own.append(number: titleStart.map { $0 + 1 } ?? 0)
        if let title, titleStart != nil { own.append(number: title.count) } else { own.append(field: title) }
        own.append(field: keyDirectory == nil ? track.key?.binaryForm : nil)
        own.append(field: hasOwnArtist ? track.artist?.binaryForm : nil)
        own.append(field: track.number?.binaryForm)
        own.append(field: track.duration?.binaryForm)
        own.append(field: track.span?.binaryForm)
    }

    /// Decodes the `shared` record. The path and the key of the result are those of the track's directory.
    static func album(from shared: ArraySlice<UInt8>) -> Track {
        var rest = shared
        var track = Track(path: rest.takeField() ?? "")
        track.key = rest.takeField()
        track.book = rest.takeField()
        track.disc = rest.takeField()
        track.artist = rest.takeField()
        track.album = rest.takeField()
        track.albumArtist = rest.takeField()
        track.genre = rest.takeField()
        track.date = rest.takeField()
        track.otherTags = rest.takeField() ?? [:]
        track.origin = rest.takeField()
        return track
    }

    /// Decodes the `own` record, and combines it with the result of `album(from:)`.
    static func track(from own: ArraySlice<UInt8>, of album: Track) -> Track {
        var rest = own
        var track = album
        let name = (rest.takeField() as Path?)?.bytes ?? []
        track.path = Path(bytes: album.path.bytes + name)
        if let start = rest.takeNumber(), start > 0 {
            track.title = String(binaryForm: name.dropFirst(start - 1).prefix(rest.takeNumber() ?? 0))
        } else {
            track.title = rest.takeField()
        }
        track.key =
            rest.takeField()
            ?? album.key.map { Track.Key(volume: $0.volume, relativePath: Path(bytes: $0.relativePath.bytes + name)) }
        track.artist = rest.takeField() ?? album.artist
        track.number = rest.takeField()
        track.duration = rest.takeField()
        track.span = rest.takeField()
        return track
    }

    private static func split(_ path: Path) -> (directory: ArraySlice<UInt8>, name: ArraySlice<UInt8>) {
        let start = path.bytes.lastIndex(of: UInt8(ascii: "/")).map { $0 + 1 } ?? 0
        return (path.bytes[..<start], path.bytes[start...])
    }

    /// Returns the offset of `title` in the file `name`, if the name ends with it before the extension.
    private static func start(of title: [UInt8], in name: ArraySlice<UInt8>) -> Int? {
        let stem = name[..<(name.lastIndex(of: UInt8(ascii: ".")) ?? name.endIndex)]
        return stem.suffix(title.count).elementsEqual(title) ? stem.count - title.count : nil
    }
}
