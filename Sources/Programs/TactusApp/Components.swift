import TactusAccess
import TactusAudioEngine
import TactusAutomation
import TactusBackup
import TactusCatalogue
import TactusConfig
import TactusControlRoutes
import TactusCore
import TactusDiagnostics
import TactusKiosk
import TactusLocalProvider
import TactusMediaLibrary
import TactusMounts
import TactusPlayer
import TactusPrivilegedHelper
import TactusServices
import TactusUIComponents
import TactusUpdates
import TactusUserData
import TactusViewModels
import TactusWorkerProtocol

/// The composition root: the objects that features share, created in dependency order. No feature receives this value.
@MainActor
struct Components {
    let options: LaunchOptions
    let loop: EventLoop
    /// The clock of `--clock manual`, or `nil` for real time.
    let manualClock: ManualClock?
    let recovery: RestoreTransaction.Recovery
    /// The state of the card image's slots at launch, or `nil` on any other system.
    let slots: SystemSlots?
    let store: SettingsStore
    let kiosk: Kiosk
    let player: Player
    let local: LocalProvider
    let library: MediaLibrary
    let covers: WorkerCoverProvider
    let documents: DocumentCache
    let automation: AutomationCoordinator
    let policies: AccessPolicyStore
    let services: MediaServices
    let rfid: RFIDController
    let pairedClients: PairedClientStore
    let drives: DriveWatcher
    let hud: PlayerHUD
    let restorer: StateRestorer
    let urlResolver: RedactedURLResolver
    let status: StatusCenter
    /// The rows that features add to the settings.
    let forms = FormRegistry()

    /// The scheduler of the screen, which follows `--clock manual`.
    var screenClock: any Scheduler { manualClock ?? loop }

    init(_ options: LaunchOptions, loop: EventLoop) throws {
        self.options = options
        self.loop = loop
        manualClock = options.usesManualClock ? ManualClock() : nil
        let stateDirectory = options.sources.stateDirectory
        // An interrupted restore must be rolled back before anything reads the state directory.
        recovery = RestoreTransaction(stateDirectory: stateDirectory).recover()
        slots = try UpdateFeature.prepareState(in: stateDirectory)
        store = SettingsStore(sources: options.sources, clock: loop)
        let settings = store.settings
        Worker.protect(options, settings: settings)

        kiosk = Kiosk(
            options: .init(settings: settings, stateDirectory: stateDirectory), loop: loop, clock: manualClock)
        player = try Player(
            settings: settings, stateDirectory: stateDirectory, deviceArgument: options.audioDevice,
            isFromBackup: recovery.followsRestore, runtime: ThreadedRuntime(loop: loop))
        var libraryOptions = LibraryOptions(stateDirectory: stateDirectory)
        libraryOptions.settings = settings
        local = LocalProvider(options: libraryOptions, loop: loop)
        library = MediaLibrary(local: local)
        for provider in Self.makeProviders(settings: store) { library.register(provider) }
        covers = WorkerCoverProvider(loop: loop, options: .init(settings: settings, stateDirectory: stateDirectory))
        drives = try DriveWatcher(loop: loop)
        player.loudnessDatabase = LibraryOptions.catalogue(in: stateDirectory)
        player.locateFile = local.path(for:)
        player.resolveTrack = library.resolvePlayback(of:)
        player.relocateStation = library.relocate(_:)
        player.loadChapters = { [library] in (try? await library.extras(of: $0).chapters) ?? [] }
        player.shareMonitor = drives
        local.resumePositions = { [player] in player.bookmarks }

        documents = DocumentCache(store: local.access.userStore)
        automation = AutomationCoordinator(
            settings: settings, player: player, library: library, documents: documents,
            clocks: AutomationClocks(loop: loop, manualClock: manualClock))
        policies = AccessPolicyStore(settings: settings, library: library)
        services = MediaServices(player: player, library: library, policies: policies, preserver: automation.queueStash)
        let visitorQueue = services.session(for: .visitor).queue
        rfid = RFIDController(settings: settings, player: visitorQueue, library: library, documents: documents)
        pairedClients = PairedClientStore(documents: documents, scheduler: manualClock ?? loop)
        hud = PlayerHUD(window: kiosk.window, player: visitorQueue)
        restorer = StateRestorer(store: store, player: player, files: local.storage.userStore.files, loop: loop)
        urlResolver = RedactedURLResolver(player: player, provider: local, store: store, rfid: rfid)
        status = StatusCenter(player: player)
    }
}

extension AutomationClocks {
    /// Creates the clocks. With `manualClock`, the time of day follows that clock and counts as synchronised.
    @MainActor
    fileprivate init(loop: EventLoop, manualClock: ManualClock?) {
        let day = DayClock(scheduler: manualClock ?? loop)
        if let manualClock {
            var startTime = WallClock.now
            day.wallTime = { startTime + manualClock.now.seconds }
            day.isTrusted = { true }
            day.setSystemTime = { startTime = Double($0) - manualClock.now.seconds }
        } else if PrivilegedHelperClient.isAvailable {
            day.setSystemTime = { try await PrivilegedHelperClient.send(.setTime(seconds: $0)) }
        }
        self.init(screen: manualClock ?? loop, real: loop, day: day)
    }
}
