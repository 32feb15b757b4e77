import TactusCore
import TactusMedia
import TactusServerProtocol

/// A generator of unique virtual paths for one server's tracks and playlists.
///
/// A track's path is `Artist/Album/01 Title.flac`. It derives from the tags and not from the server's ids, so that a
/// saved queue, playlist or card still plays after the server rebuilds its database.
struct VirtualPaths {
    private static let maxNameLength = 80

    /// The number of times that each path has been requested, by the hash of the path.
    private var useCounts: [UInt64: Int] = [:]
    /// The directory of each album that has an id. Editions with the same title get separate directories.
    private var albumDirectories: [String: Path] = [:]

    /// Returns `listed` with its path, which so far is only the file name extension.
    mutating func assignPath(to listed: ListedTrack) -> ListedTrack {
        var result = listed
        let track = listed.track
        let disc = track.disc.flatMap { $0 > 1 ? "\($0)-" : nil } ?? ""
        let number = track.number.map { $0 < 10 ? "0\($0) " : "\($0) " } ?? ""
        let stem = makeDirectory(for: listed) / Self.makeName(disc + number + (track.title ?? ""))
        let fileExtension = track.path.description.dropFirst().lowercased()
        let isAudioExtension = MediaFileNames.audioExtensions.contains(fileExtension)
        result.track.path = makeUnique(stem, suffix: isAudioExtension ? "." + fileExtension : ".audio")
        return result
    }

    mutating func makePlaylistName(_ title: String) -> Path { makeUnique(Self.makeName(title), suffix: ".m3u8") }

    private mutating func makeDirectory(for listed: ListedTrack) -> Path {
        let track = listed.track
        let directory = Self.makeName(track.albumArtist ?? track.artist) / Self.makeName(track.album)
        guard let albumID = listed.ids.album else { return directory }
        let albumDirectory = albumDirectories[albumID] ?? makeUnique(directory, suffix: "")
        albumDirectories[albumID] = albumDirectory
        return albumDirectory
    }

    /// Returns `stem` and `suffix`, with a number between them if that path is taken.
    private mutating func makeUnique(_ stem: Path, suffix: String) -> Path {
        let path = stem.appending(suffix: suffix)
        let count = useCounts[path.bytes.stableHash, default: 0] + 1
        useCounts[path.bytes.stableHash] = count
        return count == 1 ? path : makeUnique(stem.appending(suffix: " (\(count))"), suffix: suffix)
    }

    /// Returns `text` as one path component that is neither hidden nor `..`.
    private static func makeName(_ text: String?) -> Path {
        let scalars = (text ?? "").printable.unicodeScalars.map { $0 == "/" ? "-" : $0 }.drop { $0 == "." || $0 == " " }
        return Path(String(String.UnicodeScalarView(scalars.prefix(maxNameLength))).trimmed.nonEmpty ?? "Unknown")
    }
}
