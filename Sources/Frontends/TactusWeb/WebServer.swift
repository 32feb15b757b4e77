import TactusAccess
import TactusControl
import TactusCore

/// The supervisor of the web remote. It starts and restarts `tactus-web`, and supplies its control connections.
@MainActor
package final class WebServer {
    private static let restartDelayRange = Duration.seconds(2)...Duration.seconds(60)

    /// The directory in which uploaded music is stored.
    package var uploadDirectory: Path? { didSet { updateUploadAccess() } }

    private let api: WebAPI
    private let clients: PairedClientStore
    private let hostName: String
    private let controlSocket: Path
    private let loop: EventLoop
    private let dependencies: WebDependencies
    private lazy var uploads = makeUploadReceiver()
    private var uploadExpiry: Timer?
    /// The listening socket, or nil once the server has been stopped.
    private var listener: ListeningSocket?
    private var process: ChildProcess?
    private var lastStartTime = Duration.zero
    private var restartDelay = WebServer.restartDelayRange.lowerBound

    /// Listens at `address`, and starts `tactus-web`, which also accepts requests for `hostName`.
    package init(
        address: String, hostName: String, dependencies: WebDependencies, controlSocket: Path, loop: EventLoop
    ) throws {
        self.hostName = hostName
        self.controlSocket = controlSocket
        self.loop = loop
        self.dependencies = dependencies
        clients = dependencies.clients
        listener = try ListeningSocket(address)
        api = WebAPI(dependencies: dependencies, clock: loop)
        clients.changes.observe(self) { $0.updateUploadAccess() }
        updateUploadAccess()
        try startProcess()
    }

    /// Releases the port, terminates `tactus-web` and rejects the uploads in progress.
    package func stop() {
        // The exiting process also has the socket open, so without `stop` the next server could not bind the port.
        listener.take()?.stop()
        process = nil
        updateUploadAccess()
        scheduleUploadExpiry(after: .zero)
    }

    /// Handles a request that `tactus-web` has forwarded.
    package func handle(_ request: ControlRequest) async throws -> AttachedReply<WebReply> {
        try await api.handle(request)
    }

    private func startProcess() throws {
        guard let listener else { return }
        lastStartTime = loop.now
        let (brokerSocket, childSocket) = try UnixSocket.pair()
        process = try ChildProcess(
            CurrentProcess.findExecutable("tactus-web"), arguments: ["serve", Path(hostName)], input: childSocket,
            output: listener.descriptor)
        Thread.start("web-broker") { [weak self, controlSocket, uploads] in
            ConnectionBroker.serve(brokerSocket, with: .web, of: controlSocket, bulk: uploads.connect)
            Task { @MainActor [weak self] in self?.scheduleRestart() }
        }
    }

    /// Restarts `tactus-web` after a delay, which doubles each time unless the process ran for the maximum delay.
    private func scheduleRestart() {
        guard listener != nil else { return }
        Log.warning("the web remote has stopped, and is started again")
        process = nil
        let delayRange = Self.restartDelayRange
        if loop.now - lastStartTime > delayRange.upperBound { restartDelay = delayRange.lowerBound }
        loop.schedule(after: restartDelay) { [weak self] in
            do { try self?.startProcess() } catch { self?.scheduleRestart() }
        }
        restartDelay = min(restartDelay * 2, delayRange.upperBound)
    }

    private func makeUploadReceiver() -> UploadReceiver {
        let host = dependencies.host
        let hooks = UploadReceiver.Hooks(
            authenticate: { [authenticator = api.authenticator] in try authenticator.authenticate($0) },
            restoreBackup: { try await host.restore($0) },
            prepareUpdate: { try await host.prepareUpdateUpload(size: $0) },
            inspectUpdate: { try await host.inspectUpdate($0) },
            scheduleExpiry: { [weak self] in self?.scheduleUploadExpiry(after: ResumableUploads.lifetime) })
        return UploadReceiver(maxBackupSize: dependencies.maxBackupSize, hooks: hooks)
    }

    /// Discards the incomplete uploads after `delay`, unless this is called again first.
    private func scheduleUploadExpiry(after delay: Duration) {
        uploadExpiry?.cancel()
        uploadExpiry = loop.schedule(after: delay) { [uploads] in
            Thread.start("upload-expiry") { uploads.resumableUploads.removeAll() }
        }
    }

    private func updateUploadAccess() {
        let access = UploadReceiver.Access(clients: listener == nil ? [] : clients.all, directory: uploadDirectory)
        uploads.access.withLock { $0 = access }
    }
}
