import TactusCore
import TactusMedia

/// A blocking client for the worker jobs that read files on request. Each call starts a worker process.
package struct LibraryWorkerClient: Sendable {
    private let options: LibraryOptions
    private let roots: [LibraryRoot]
    private let catalogue: Path?

    /// - Parameter catalogue: The catalogue file, from which the worker takes tags that are up to date.
    package init(options: LibraryOptions, roots: [LibraryRoot], catalogue: Path?) {
        self.options = options
        self.roots = roots
        self.catalogue = catalogue
    }

    /// Converts the files, directories, playlists, CUE sheets and stream URLs in `paths` to tracks. If the worker
    /// fails, the result has its error for each path.
    package func resolveTracks(at paths: [Path], savedPlaylistDirectories: [Path] = []) -> ResolvedTracks {
        var job = makeJob(.resolveTracks(paths))
        job.savedPlaylistDirectories = savedPlaylistDirectories
        var result = ResolvedTracks()
        do {
            try SupervisedJob(options: options).run(job) { reply in
                // A nil `reply` means that the worker restarted and will resend every batch.
                if reply == nil { result = ResolvedTracks() }
                guard case .found(let batch) = reply,
                    result.tracks.count + result.errors.count < 2 * LibraryLimits.tracks
                else { return }
                result.tracks.append(contentsOf: batch.tracks)
                result.trackEntries += batch.trackEntries
                result.errors += batch.errors
                result.errorEntries += batch.errorEntries
            }
        } catch {
            return ResolvedTracks(errors: paths.map { FileError($0, error.message) })
        }
        return result
    }

    /// Downloads the M3U or PLS playlist at `url`, and returns its entries.
    package func fetchPlaylist(at url: Path) throws(TactusError) -> TrackList {
        if case .found(let result) = try request(.fetchPlaylist(url)) { result.tracks } else { [] }
    }

    /// Returns the name that the station at `url` broadcasts, if any. Throws if its stream does not play.
    package func probeStation(at url: Path) throws(TactusError) -> String? {
        if case .found(let result) = try request(.probeStation(url)) { result.tracks.first?.title } else { nil }
    }

    /// Returns every tag of `file`, under the name that the file uses.
    package func readComments(in file: Path) throws(TactusError) -> [FileComment] {
        if case .comments(let comments) = try request(.readComments(file)) { comments } else { [] }
    }

    /// Returns the lyrics, captions and chapters of `track`.
    package func readExtras(of track: Track) throws(TactusError) -> TrackExtras {
        if case .extras(let extras) = try request(.readExtras(track)) { extras } else { TrackExtras() }
    }

    package func readExhibit(in directory: Path) throws(TactusError) -> Exhibit {
        if case .exhibit(let exhibit) = try request(.readExhibit(directory)) { exhibit } else { Exhibit() }
    }

    /// Runs an `operation` whose result is one reply, and returns that reply.
    private func request(_ operation: LibraryJob.Operation) throws(TactusError) -> LibraryReply? {
        var lastReply: LibraryReply?
        try SupervisedJob(options: options).run(makeJob(operation)) { lastReply = $0 }
        return lastReply
    }

    /// Creates a job with `tracesEachFile` set, since otherwise finding a file that hangs takes a second timeout.
    private func makeJob(_ operation: LibraryJob.Operation) -> LibraryJob {
        LibraryJob(
            operation: operation, roots: roots, catalogue: catalogue, textDecoder: options.settings.textDecoder,
            tracesEachFile: true)
    }
}
