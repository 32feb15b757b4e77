import TactusConfig
import TactusControl
import TactusControlRoutes
import TactusCore
import TactusMedia
import TactusMediaLibrary
import TactusPlayerAPI
import TactusServerLibrary
import TactusSourceForms
import TactusUserData
import TactusViewModels
import TactusWorkerProtocol

/// The feature for OpenSubsonic and DLNA servers, with their routes and their settings page. It also reports plays to
/// them.
final class ServerFeature: Feature {
    private let servers: ServerLibrary
    private let playDetector: PlayDetector
    private var lastTrackError: TactusError?

    init(
        library: MediaLibrary, player: any PlayerControlling, documents: DocumentCache, forms: FormRegistry,
        loop: EventLoop
    ) {
        let servers = ServerLibrary(
            local: library.local, documents: documents, jobs: NetworkJobClient(scheduler: loop), scheduler: loop
        ) { try await $0.run(loop: loop, onProgress: $1) }
        self.servers = servers
        playDetector = PlayDetector(scheduler: loop)
        super.init()
        library.servers = servers
        forms.addRow(to: .addMusic) { ServersForm.makeLink(library: servers) }
        servers.changes.observe(statusChanges) { $0.emit() }
        player.statusChanges.observe(self) { this, status in this.handle(status) }
        playDetector.plays.observe(self) { this, track in this.tasks.start { await servers.reportPlay(of: track) } }
    }

    override var errors: [TactusError] {
        servers.servers.compactMap { server in
            servers.getSync(of: server).error.map {
                TactusError(
                    "the music server '\(server.name)': \($0.message)", code: $0.code, advice: $0.terminalAdvice)
            }
        }
    }

    override func registerRoutes(in routes: ControlRoutes) { routes.addServerRoutes(library: servers) }

    override func start(with settings: Settings) async { servers.start() }

    override func stop() { servers.saveReports() }

    private func handle(_ status: Status) {
        guard !servers.servers.isEmpty else { return }
        let track = status.source == .queue ? status.track : nil
        playDetector.update(
            track: track, isPlaying: status.state == .playing && !status.isBuffering && status.format != nil,
            position: status.position)
        if status.trackError != nil, status.trackError != lastTrackError { servers.checkLastPlayedServer() }
        lastTrackError = status.trackError
    }
}
