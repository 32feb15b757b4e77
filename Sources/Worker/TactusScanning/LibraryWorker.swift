import TactusCatalogue
import TactusCore
import TactusDecoding
import TactusMedia
import TactusWorkerProtocol

/// The entry point of the `scan`, `expand` and `fetch` modes of `tactus-media`.
package enum LibraryWorker {
    /// Receives one `LibraryJob` on standard input, runs it, and sends its replies.
    package static func serve() throws {
        let channel = WorkerChannel()
        guard let job = try channel.receive()?.decode(LibraryJob.self) else { return }
        let context = JobContext(job: job) { try channel.send(WorkerMessage(kind: 0, encoding: $0)) }
        do {
            try context.send(.finished(try run(context)))
        } catch {
            // Sending fails if the kiosk has exited.
            try? context.send(.failed(TactusError(error)))
        }
    }

    /// Returns the state of the root if the job is a scan, and otherwise nil.
    private static func run(_ context: JobContext) throws -> RootState? {
        let textDecoder = context.job.textDecoder
        switch context.job.operation {
        case .scan(let root, let changedWatches, let removesMissing):
            let scanner = try RootScanner(root, context: context, removesMissing: removesMissing)
            return try scanner.run(changedWatches: changedWatches)
        case .importListing(let root, let directory, let offlineReason, let removesMissing):
            try ListingImporter(root, listingDirectory: directory, context: context)
                .run(offlineReason: offlineReason, removesMissing: removesMissing)
            return .watched
        case .resolveTracks(let paths): try TrackResolver(context).run(paths)
        case .measureLoudness: try LoudnessAnalyzer(context).run()
        case .readExtras(let track):
            try context.prepareToOpen(track.path)
            try context.send(.extras(TrackExtras(reading: track, textDecoder: textDecoder)))
        case .readExhibit(let directory): try context.send(.exhibit(try ExhibitReader(context).read(directory)))
        case .readComments(let file):
            try context.prepareToOpen(file)
            try context.send(.comments(try TagReader(textDecoder: textDecoder).comments(in: file)))
        case .probeStation(let url):
            let name = try StreamDecoder.probeStationName(at: url.description, textDecoder: textDecoder)
            try context.send(.found(ResolvedTracks(tracks: [Track(streamURL: url, title: name)])))
        case .fetchPlaylist(let url):
            try context.prepareToOpen(url)
            try context.send(.found(ResolvedTracks(tracks: TrackList(try WebPlaylist(at: url.description).tracks))))
        }
        return nil
    }
}

/// The worker's side of `SupervisedJob`, which sends replies and traces the files that are opened.
struct JobContext {
    let job: LibraryJob
    let send: (LibraryReply) throws -> Void

    /// Calls `exclusionReason(toOpening:)`, and throws its result if `path` is excluded.
    func prepareToOpen(_ path: Path) throws {
        if let reason = try exclusionReason(toOpening: path) { throw TactusError(reason) }
    }

    /// Returns the reason if `path` is in `job.excludedFiles`, or else traces it. Call it before opening any path.
    func exclusionReason(toOpening path: Path) throws -> Message? {
        guard job.tracesEachFile else { return nil }
        let redacted = path.redacted
        if let excluded = job.excludedFiles.first(where: { $0.path == redacted }) { return excluded.reason }
        try send(.opening(path))
        return nil
    }
}
