import TactusConfig
import TactusControl
import TactusControlRoutes
import TactusMedia
import TactusPlayer
import TactusReplyMapping
import TactusServices

/// The feature that applies settings to the player, registers its transport routes, and shuts it down.
final class PlaybackFeature: Feature {
    private let player: Player
    private let session: ServiceSession
    private let store: SettingsStore
    /// The last track that could not be played, with the reason.
    private var lastSkip: FileError?

    init(player: Player, session: ServiceSession, store: SettingsStore) {
        self.player = player
        self.session = session
        self.store = store
        super.init()
        player.saveCrossfade = { try await store.set(Settings.keys.audioCrossfade.row, to: $0 == 0 ? "off" : "\($0)s") }
        player.events.observe(self) { this, event in
            if case .skipped(let track, let error) = event { this.lastSkip = FileError(track.path, error.message) }
        }
    }

    override func registerRoutes(in routes: ControlRoutes) { routes.addPlayerRoutes(session: session) }

    override func update(_ status: inout StatusReply) { status.lastSkipped = lastSkip.map(FileErrorReply.init) }

    override func start(with settings: Settings) async {
        // Some settings are stored for each sound card, so the store must know which card `auto` selected.
        store.setAutomaticOutput(player.automaticCard)
        player.statusChanges.observe(self) { $0.store.setAutomaticOutput($0.player.automaticCard) }
    }

    override func apply(_ settings: Settings) { player.apply(settings) }

    override func stop() { player.shutDown() }
}
