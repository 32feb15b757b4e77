import TactusConfig
import TactusControl
import TactusControlRoutes
import TactusCore
import TactusLocalProvider
import TactusMedia
import TactusMediaLibrary
import TactusPlayer
import TactusPlayerAPI
import TactusReplyMapping
import TactusServices
import TactusWorkerProtocol

/// The feature for the library's settings, routes and play history. It also refreshes the queue's tags after a scan.
final class LibraryFeature: Feature {
    /// The number of queue entries, from the current one, whose tags are compared after a scan.
    private static let maxRefreshedEntryCount = 5000

    private let options: LaunchOptions
    private let local: LocalProvider
    private let library: MediaLibrary
    private let covers: WorkerCoverProvider
    private let player: Player
    private let session: ServiceSession
    private var scannedRevision: Int
    private var lastRecorded: (path: Path, span: Track.Span?)?

    init(
        _ options: LaunchOptions, local: LocalProvider, library: MediaLibrary, covers: WorkerCoverProvider,
        player: Player, session: ServiceSession
    ) {
        self.options = options
        self.local = local
        self.library = library
        self.covers = covers
        self.player = player
        self.session = session
        scannedRevision = local.status.revision
        super.init()
        local.statusChanges.observe(self) { this, status in this.handle(libraryStatus: status) }
    }

    override func registerRoutes(in routes: ControlRoutes) {
        routes.addLibraryRoutes(session: session, provider: local)
    }

    override func update(_ status: inout StatusReply) { status.library = LibraryStatusReply(local.status) }

    override func start(with settings: Settings) async {
        handle(playerStatus: player.status)
        player.statusChanges.observe(self) { this, status in this.handle(playerStatus: status) }
    }

    override func apply(_ settings: Settings) {
        Worker.protect(options, settings: settings)
        local.apply(settings)
        covers.options = .init(settings: settings, stateDirectory: options.sources.stateDirectory)
    }

    override func flush(timeout: Duration) { library.finishSaving(timeout: timeout) }

    private func handle(libraryStatus status: LibraryStatus) {
        if status.revision != scannedRevision, !status.isScanning {
            scannedRevision = status.revision
            player.libraryDidChange()
            tasks.start { [self] in await refreshQueuedTags() }
        }
        statusChanges.emit()
    }

    private func handle(playerStatus status: Status) {
        local.measuresLoudness = status.replayGain != .off
        // A track enters the history once its audio starts. The queue's entry is recorded, since for a station it has
        // the station's name, while the status has the current song's title.
        guard status.state == .playing, status.format != nil, let current = status.track,
            lastRecorded?.path != current.path || lastRecorded?.span != current.span, let index = status.playingIndex
        else { return }
        lastRecorded = (current.path, current.span)
        var track = player.queue.tracks[index]
        track.path = current.path
        library.recordPlay(of: track)
    }

    /// Copies the works and artists that a scan has found to the queue, which stores its own copy of the tags.
    private func refreshQueuedTags() async {
        let entries = player.queue
        guard !entries.isEmpty else { return }
        let start = max(0, min(player.status.queueIndex ?? 0, entries.count - Self.maxRefreshedEntryCount))
        player.updateQueuedTracks(
            await local.findUpdatedTags(of: entries.tracks, in: start..<start + Self.maxRefreshedEntryCount))
    }
}

extension Worker {
    /// Hides the state directory and the configuration file from workers, except for the music inside them.
    static func protect(_ options: LaunchOptions, settings: Settings) {
        let uploadDirectories: [Path] = settings.webUploadDirectory.map { [Path($0).normalized] } ?? []
        protect(
            stateDirectory: options.sources.stateDirectory, configFile: options.sources.file,
            libraryRoots: settings.libraryRoots + options.paths + uploadDirectories)
    }
}

extension WorkerCoverProvider.Options {
    init(settings: Settings, stateDirectory: Path) {
        let limit = Int64(settings.libraryCoverCache) << 20
        let directory = (CurrentProcess.environment("CACHE_DIRECTORY") ?? stateDirectory) / "covers"
        self.init(cacheDirectory: limit == 0 ? nil : directory, cacheLimit: limit)
    }
}
