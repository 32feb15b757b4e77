import TactusCore
import TactusFeedProtocol
import TactusMedia
import TactusUserData
import TactusWorkerProtocol
import TestSupport

@testable import TactusPodcastProvider

/// A podcast provider on a manual clock, whose server and downloads are simulated.
@MainActor final class PodcastFixture: NetworkJobRunning {
    static let url = "https://feeds.example/show.xml?token=secret"

    let directory: TemporaryDirectory
    let clock = ManualClock()
    let loop: EventLoop
    var positions = ResumePositionStore()
    /// The numbers of the episodes in the feed, newest first.
    var episodeNumbers = [3, 2, 1]
    var serverError: TactusError?
    /// The result of every download, or nil for a successful one.
    var downloadResult: FileDownload.Event?
    /// The size of every download.
    var downloadSize: Int64 = 1000
    /// Whether the server states the size of a download.
    var statesLength = true
    private(set) var requests: [FetchFeed] = []
    private(set) lazy var provider = makeProvider()

    init() throws {
        directory = try TemporaryDirectory()
        loop = try EventLoop()
    }

    var library: PodcastLibrary { provider.library }

    /// Replaces the provider with one that reads the same state directory.
    func restart() { provider = makeProvider() }

    func run<Job: NetworkJob>(_ job: Job) async throws -> Job.Reply {
        if job is FetchChapters {
            if let serverError { throw serverError }
            return try WorkerMessage(kind: 0, encoding: [Chapter(title: "Opening", start: 0)]).decode(Job.Reply.self)
        }
        guard let request = job as? FetchFeed else { throw TactusError("unexpected job") }
        requests.append(request)
        if let serverError { throw serverError }
        var feed = Feed()
        feed.title = "Bedtime Stories"
        feed.episodes = episodeNumbers.map {
            var episode = Feed.Episode(guid: "\($0)", title: "Story \($0)", audioURL: "https://cdn.example/\($0).mp3")
            episode.duration = 600
            episode.chaptersURL = "https://cdn.example/\($0).json"
            episode.published = $0 * 86400
            return episode
        }
        let validators = FetchFeed.Validators(entityTag: "\(episodeNumbers)")
        let response = FetchFeed.Response(feed: feed, url: request.url, scope: .internet, validators: validators)
        let reply: FetchFeed.Reply = request.validators == validators ? nil : response
        return try WorkerMessage(kind: 0, encoding: reply).decode(Job.Reply.self)
    }

    func listItems(of podcast: Podcast) async throws -> [LibraryItem] {
        try await provider.browse(.node(podcast.id), in: 0..<100)
    }

    func findTrack(_ number: Int, of podcast: Podcast) async throws -> Track {
        guard let track = try await listItems(of: podcast).first(where: { $0.title == "Story \(number)" })?.track else {
            throw TactusError("there is no episode \(number)")
        }
        return track
    }

    /// Downloads an episode, and waits for the outcome.
    func download(_ track: Track) async throws {
        try await provider.perform(.setDownloaded(true), on: track.id)
        try await loop.waitUntil { !library.downloads.isBusy }
    }

    private func makeProvider() -> PodcastProvider {
        let downloads = EpisodeDownloads(
            stateDirectory: directory.path, getResumePositions: { [unowned self] in positions },
            getCurrentTrack: { nil },
            download: { [unowned self] request in
                if let downloadResult { return downloadResult }
                if statesLength, downloadSize > request.maxSize { return .tooLarge(size: downloadSize) }
                if downloadSize > request.maxUnstatedSize ?? 0 { return .failed(FileDownload.noRoomError) }
                try Files.write([UInt8](repeating: 0, count: Int(downloadSize)), to: request.file)
                return .finished(validator: nil)
            })
        downloads.sizeLimit = 2500
        let library = PodcastLibrary(
            stateDirectory: directory.path, documents: DocumentCache(store: UserStore(stateDirectory: directory.path)),
            jobs: self, downloads: downloads, scheduler: clock, getResumePositions: { [unowned self] in positions })
        library.getWallTime = { [clock] in clock.now.seconds }
        library.updatePeriodicRefresh()
        return PodcastProvider(library: library) { [unowned self] in
            positions.recordPosition($0, position: 0, isHeard: $1)
        }
    }
}
