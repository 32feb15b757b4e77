import ProviderTestSupport
import TactusAccess
import TactusAutomation
import TactusCatalogue
import TactusConfig
import TactusControl
import TactusControlRoutes
import TactusCore
import TactusLocalProvider
import TactusMedia
import TactusMediaLibrary
import TactusPreviews
import TactusRootUI
import TactusServices
import TactusSettingsForms
import TactusUIComponents
import TactusUserData
import TactusViewModels
import TactusWeb
import TactusWorkerProtocol
import TestSupport

/// The touchscreen, the web API and the control socket over one service layer.
///
/// The library is real. It has the local albums "Birds" and "Salt", and an `UnreliableProvider`. The player is a fake.
@MainActor
final class FrontEndFixture {
    let music: TemporaryDirectory
    let loop: EventLoop
    let clock = ManualClock()
    let player = PreviewPlayer()
    let remote: UnreliableProvider
    let library: MediaLibrary
    let rfid: RFIDController
    let clients: PairedClientStore
    let screen: ScreenFixture
    let root: RootController

    private let state: TemporaryDirectory
    private let server: ControlServer

    init() async throws {
        music = try TemporaryDirectory()
        state = try TemporaryDirectory()
        loop = try EventLoop()
        try music.song("Wren/1.flac", title: "Nest", artist: "Wren", album: "Birds")
        for (number, title) in zip(1..., ["Open Water", "Slack Tide", "Low Tide"]) {
            try music.song("Tern/\(number).flac", title: title, artist: "Tern", album: "Salt", track: number)
        }
        var libraryOptions = LibraryOptions(stateDirectory: state.path)
        libraryOptions.worker = Fixtures.mediaWorker
        library = MediaLibrary(local: LocalProvider(options: libraryOptions, loop: loop))
        remote = UnreliableProvider(scheduler: clock, latency: .milliseconds(500))
        library.register(remote)
        library.local.add(LibraryRoot(music.path))
        try await loop.waitUntil(timeout: .seconds(90)) { [library] in !library.status.isScanning }

        var options = ScreenOptions()
        options.settings.uiHint = false
        let policies = AccessPolicyStore(settings: options.settings, library: library)
        let services = MediaServices(player: player, library: library, policies: policies, preserver: nil)
        let owner = services.session(for: .owner)
        let visitor = services.session(for: .visitor)
        let documents = DocumentCache(store: nil)
        rfid = RFIDController(settings: options.settings, player: visitor.queue, library: library, documents: documents)
        clients = PairedClientStore(documents: documents, scheduler: clock)

        screen = ScreenFixture(panel: KnownPanel.all[0].panel, covers: NoCovers(), services: services, clock: clock)
        let dependencies = SettingsDependencies(
            settings: screen.settings, session: owner, automation: screen.automation, rfid: rfid,
            pairedClients: clients, pinLockout: PINLockout(documents: documents, scheduler: clock),
            system: screen.system.controls, scheduler: clock)
        let context = ScreenContext(
            session: visitor, covers: screen.covers, window: screen.window, hud: screen.hud, options: options)
        root = RootController(context: context, window: screen.window, dependencies: dependencies)

        server = try ControlServer(path: state.path / "control")
        let routes = ControlRoutes()
        routes.addLibraryRoutes(session: owner, provider: library.local)
        routes.addRFIDRoutes(rfid: rfid, library: library) { [rfid] in try await rfid.present($0) }
        let sources = SettingsSources(file: state.path / "tactus.conf", stateDirectory: state.path)
        let webDependencies = WebDependencies(
            services: services, covers: WorkerCoverProvider(loop: loop, options: .init(cacheDirectory: nil)),
            maxBackupSize: 0, settings: SettingsStore(sources: sources, clock: clock), clients: clients,
            host: FakeWebHost(SettingsMenu(dependencies)))
        let api = WebAPI(dependencies: webDependencies, clock: clock)
        routes.register("api") { try await api.handle($0) }
        server.serve(routes, on: loop)
    }

    var queuedTitles: [String] { player.queue.map(\.track.displayTitle) }

    func connect() throws -> Connection { Connection(try UnixSocket.connect(to: state.path / "control"), loop: loop) }

    /// Runs the event loop until `condition` holds. The manual clock advances only while `remote` is being waited for.
    func waitUntil(file: String = #fileID, line: Int = #line, _ condition: @MainActor () -> Bool) async throws {
        try await loop.waitUntil(file: file, line: line) {
            if remote.pendingRequestCount > 0 { clock.advance(by: remote.latency) }
            return condition()
        }
    }

    /// Lays out the screen and answers its requests, until it makes no more.
    func settleScreen(waitsForRemote: Bool = true) async throws {
        var idleCount = 0
        try await loop.waitUntil {
            screen.window.settle()
            _ = screen.window.describeViews()
            let isRemoteBusy = waitsForRemote && remote.pendingRequestCount > 0
            clock.advance(by: isRemoteBusy ? remote.latency : .zero)
            let isBusy = isRemoteBusy || library.local.pendingQueryCount + library.local.pendingJobCount > 0
            idleCount = isBusy ? 0 : idleCount + 1
            return idleCount == 3
        }
    }
}

/// A host for the web API that has no system behind it.
private final class FakeWebHost: WebHost {
    private let menu: SettingsMenu

    init(_ menu: SettingsMenu) { self.menu = menu }

    var status: StatusReply { StatusReply() }
    var servedHosts: [String] { [] }
    func makeSettingsForm() -> any Form { menu.makeRootForm() }
    func makeTagForm(for item: LibraryItem) -> any Form { menu.makeTagForm(for: item) }
    func prepareUpdateUpload(size: Int64) throws -> Path { throw TactusError("the fixture takes no update") }
    func inspectUpdate(_ file: Path) {}
    func choices(for row: SettingRow) -> [SettingRow.Choice]? { nil }
    func resolveURLs(_ urls: [Path]) async throws -> [Path] { urls }
    func makeBackup() async throws -> [UInt8] { [] }
    func restore(_ archive: [UInt8]) async throws {}
}

/// A cover provider that has no covers, since drawing them is slow.
private final class NoCovers: CoverProviding {
    func cover(for art: CoverArt, size: PixelSize) async throws -> Picture? { nil }
}
