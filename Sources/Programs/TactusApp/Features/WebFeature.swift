import TactusAccess
import TactusBackup
import TactusConfig
import TactusControl
import TactusControlRoutes
import TactusCore
import TactusHost
import TactusLocalProvider
import TactusMedia
import TactusServices
import TactusSettingsForms
import TactusUpdates
import TactusViewModels
import TactusWeb
import TactusWorkerProtocol

/// The feature that runs the web remote's server while `web.listen` is set.
final class WebFeature: Feature, WebHost {
    private let options: LaunchOptions
    private let services: MediaServices
    private let covers: WorkerCoverProvider
    private let store: SettingsStore
    private let clients: PairedClientStore
    private let local: LocalProvider
    private let backup: BackupFeature
    private let systemInfo: SystemInfoCache
    private let urlResolver: RedactedURLResolver
    private let settingsMenu: SettingsMenu
    private let updater: any UpdateControlling
    private let statusCenter: StatusCenter
    private let loop: EventLoop
    private var server: WebServer?
    /// The values of `web.listen` and `web.host` that were last applied.
    private var endpoint: (address: String?, hostName: String) = (nil, "")
    /// The reason why the server is not running although `web.listen` is set.
    private var startError: TactusError?
    /// The upload directory, if this feature added it as a library root.
    private var uploadRoot: Path?

    init(
        _ options: LaunchOptions, services: MediaServices, covers: WorkerCoverProvider, store: SettingsStore,
        clients: PairedClientStore, local: LocalProvider, backup: BackupFeature, systemInfo: SystemInfoCache,
        urlResolver: RedactedURLResolver, settingsMenu: SettingsMenu, updater: any UpdateControlling,
        statusCenter: StatusCenter, loop: EventLoop
    ) {
        self.options = options
        self.services = services
        self.covers = covers
        self.store = store
        self.clients = clients
        self.local = local
        self.backup = backup
        self.systemInfo = systemInfo
        self.urlResolver = urlResolver
        self.settingsMenu = settingsMenu
        self.updater = updater
        self.statusCenter = statusCenter
        self.loop = loop
        super.init()
        local.statusChanges.observe(self) { $0.updateUploadDirectory() }
    }

    override var errors: [TactusError] { startError.map { [$0] } ?? [] }

    override func registerRoutes(in routes: ControlRoutes) {
        routes.register("api", scope: .web) { [self] request -> AttachedReply<WebReply> in
            guard let server else { throw TactusError("the web remote is off.", code: .unavailable) }
            return try await server.handle(request)
        }
        routes.addPairingRoutes(clients: clients) { [self] in
            guard server != nil, let url = store.settings.makeWebURL(at: NetworkAddress.current.addresses.first) else {
                throw startError
                    ?? TactusError(
                        "the web remote is off, or the device is on no network", code: .unavailable,
                        advice: "See web.listen")
            }
            return url
        }
    }

    override func apply(_ settings: Settings) {
        if endpoint != (settings.webListen, settings.webHost) { server.take()?.stop() }
        endpoint = (settings.webListen, settings.webHost)
        startError = nil
        if server == nil, let address = endpoint.address { startServer(at: address) }
        updateUploadDirectory()
        updateUploadRoot()
    }

    private var configuredUploadDirectory: Path? { store.settings.webUploadDirectory.map { Path($0).normalized } }

    private func startServer(at address: String) {
        let dependencies = WebDependencies(
            services: services, covers: covers, maxBackupSize: Backup.sizeLimit, settings: store, clients: clients,
            host: self)
        do {
            server = try WebServer(
                address: address, hostName: endpoint.hostName, dependencies: dependencies,
                controlSocket: options.socket, loop: loop)
        } catch {
            let error = TactusError(
                "the web remote cannot be served: \(TactusError(error).description)", advice: "Check web.listen.")
            Log.error(error.description)
            startError = error
        }
    }

    private func updateUploadDirectory() {
        server?.uploadDirectory =
            configuredUploadDirectory ?? local.findMusicDirectory(stateDirectory: options.sources.stateDirectory)
    }

    /// Adds `web.upload_folder` as a library root if no other root contains it, so that uploads are scanned.
    private func updateUploadRoot() {
        let directory = server == nil ? nil : configuredUploadDirectory
        guard directory != uploadRoot else { return }
        if let old = uploadRoot.take(), !store.settings.libraryRoots.contains(old) { local.removeRoot(at: old) }
        guard let directory, local.status.roots.locate(directory) == nil else { return }
        uploadRoot = directory
        local.add(LibraryRoot(directory))
    }

    // MARK: WebHost

    var status: StatusReply { statusCenter.makeStatus() }

    var servedHosts: [String] {
        guard let port = endpoint.address?.split(separator: ":").last else { return [] }
        let name = DeviceName.current.hostName.lowercased().prefix { $0 != "." }
        // Without an address of the device, `makeWebURL` gives a URL only if `web.listen` names one address.
        let boundHost = store.settings.makeWebURL(at: nil).map { String($0.trimmingPrefix("http://").dropLast()) }
        let addressHosts = boundHost.map { [$0] } ?? NetworkAddress.current.addresses.map { "\($0):\(port)" }
        return ["\(name).local:\(port)"] + addressHosts + ["\(name):\(port)"]
    }

    func makeSettingsForm() -> any Form { settingsMenu.makeRootForm() }

    func makeTagForm(for item: LibraryItem) -> any Form { settingsMenu.makeTagForm(for: item) }

    func prepareUpdateUpload(size: Int64) async throws -> Path { try await updater.prepareUpload(size: size) }

    func inspectUpdate(_ file: Path) async throws { try await updater.inspect(file) }

    func choices(for row: SettingRow) -> [SettingRow.Choice]? {
        row.name == Settings.keys.audioDevice.name ? systemInfo.outputChoices : nil
    }

    func resolveURLs(_ urls: [Path]) async throws -> [Path] { try await urlResolver.resolve(urls) }

    func makeBackup() async throws -> [UInt8] { try await backup.makeBackup() }

    func restore(_ archive: [UInt8]) async throws { try await backup.restorer.restore(archive) }
}
