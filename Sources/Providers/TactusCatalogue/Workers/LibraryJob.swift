import TactusCore
import TactusMedia
import TactusText

/// The request to a library worker, which runs one job and exits.
package struct LibraryJob: Codable, Sendable {
    package enum Operation: Codable, Sendable {
        /// Updates the catalogue for one root.
        /// - `changedWatches`: the inotify watches of the directories to read, or nil to read all directories.
        /// - `removesMissing`: whether music that cannot be reached is deleted, rather than marked offline.
        case scan(LibraryRoot, changedWatches: Set<Int32>?, removesMissing: Bool)
        /// Updates the catalogue for the root of a music server, from the `ListingFile`s in `directory`.
        /// - `offlineReason`: why the server cannot be reached, or nil if it can.
        /// - `removesMissing`: whether the root is emptied if there is no listing.
        case importListing(LibraryRoot, directory: Path, offlineReason: Message?, removesMissing: Bool)
        /// Converts files, directories, playlists, CUE sheets and stream URLs to tracks.
        case resolveTracks([Path])
        case measureLoudness
        case readExtras(Track)
        case readExhibit(Path)
        case readComments(Path)
        case fetchPlaylist(Path)
        /// Decodes the first samples of a stream, and replies with its station.
        case probeStation(Path)
    }

    /// The reason in `excludedFiles` for a file that crashed a worker.
    package static let crashReason: Message = "the media worker crashed while reading it"

    package var operation: Operation
    package var roots: [LibraryRoot]
    package var catalogue: Path?
    package var textDecoder = TextDecoder.standard
    /// The directories of the saved playlists. Only those playlists may name the tracks of other providers.
    package var savedPlaylistDirectories: [Path] = []
    /// Whether the worker sends `.opening` before it opens each file and directory, to attribute a crash or a hang.
    package var tracesEachFile = false
    /// The files that crashed or hung an earlier worker, and must not be opened.
    package var excludedFiles: [FileError] = []
}

/// A message from a library worker. The last one is `finished` or `failed`.
package enum LibraryReply: Codable, Sendable {
    case opening(Path)
    case progress(ScanProgress)
    /// One batch of the result.
    case found(ResolvedTracks)
    case extras(TrackExtras)
    case exhibit(Exhibit)
    case comments([FileComment])
    /// The job succeeded. Only a scan has a root state.
    case finished(RootState?)
    case failed(TactusError)
}

/// The state of a root after a scan, which decides when it is scanned again.
package enum RootState: Codable, Sendable {
    /// Every change is reported: by inotify, or for a music server by its next sync.
    case watched
    /// inotify misses changes: the root is on a network share, exceeds the limit of watches, or is partly offline.
    case unwatched
    case offline
}
