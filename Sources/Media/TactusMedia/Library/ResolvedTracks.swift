import FoundationEssentials
import TactusCore

/// The tracks that a list of files, directories and playlists resolves to, and the errors of the entries left out.
package struct ResolvedTracks: Equatable, Sendable {
    package var tracks: TrackList
    package var errors: [FileError]
    /// The index of the playlist entry that each track came from. Filled only when one playlist was resolved.
    package var trackEntries: [Int32] = []
    /// The index of the playlist entry that each error came from, or nil for an error of the whole playlist.
    package var errorEntries: [Int32?] = []

    package init(tracks: TrackList = [], errors: [FileError] = []) {
        self.tracks = tracks
        self.errors = errors
    }

    /// Returns `range` of the combined list, in which the errors follow the tracks.
    package func page(_ range: Range<Int>) -> (tracks: [Track], errors: [FileError]) {
        let errorRange = max(0, range.lowerBound - tracks.count)..<max(0, range.upperBound - tracks.count)
        return (tracks.page(range), errors.page(errorRange))
    }
}

/// The encoding for worker messages, which stores `tracks` as `TrackList.packedBytes`.
extension ResolvedTracks: Codable {
    package init(from decoder: any Decoder) throws {
        var container = try decoder.unkeyedContainer()
        guard let tracks = TrackList(packedBytes: try container.decode(Data.self)) else {
            throw TactusError("the packed track list is malformed", code: .invalidData)
        }
        self.init(tracks: tracks, errors: try container.decode([FileError].self))
        trackEntries = try container.decode([Int32].self)
        errorEntries = try container.decode([Int32?].self)
    }

    package func encode(to encoder: any Encoder) throws {
        var container = encoder.unkeyedContainer()
        try container.encode(Data(tracks.packedBytes))
        try container.encode(errors)
        try container.encode(trackEntries)
        try container.encode(errorEntries)
    }
}

/// A file, a directory or a playlist entry that could not be used, and the reason.
package struct FileError: Hashable, Codable, Sendable, CustomStringConvertible {
    /// The location, for display only: the credentials in a URL are masked.
    package let path: Path
    package let reason: Message

    package init(_ path: Path, _ reason: Message) {
        self.path = path.redacted
        self.reason = reason
    }

    package var description: String { "\(path): \(reason)" }
}
