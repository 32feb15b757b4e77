import TactusCatalogue
import TactusCore
import TactusLocalProvider
import TactusMedia
import TactusServerProtocol
import TactusUserData
import TactusWorkerProtocol

/// The owner's music servers. It keeps a root of the local library in sync with each, so browsing and searching never
/// wait for a server. With no server it has no timer, thread or process.
@MainActor package final class ServerLibrary {
    /// Runs a `ListingRequest`, and returns the server's current URL.
    package typealias ListingRunner =
        @MainActor (ListingRequest, _ onProgress: @escaping @MainActor (Int) -> Void)
        async throws -> String

    static let maxServerCount = 8

    package private(set) var servers: [MusicServer]
    /// Emits when `servers` or the state of a sync changes.
    package let changes = Signal<Void>()

    let local: LocalProvider
    let jobs: any NetworkJobRunning
    let accounts: AccountStore
    let outbox: ReportOutbox
    let tasks = TaskScope()
    /// Resolves once the library has the servers' roots. A restored queue starts to play before that.
    let startup = Promise<Void>()
    /// The virtual path of the track that was last resolved for playback.
    var lastPlayedPath: Path?

    private let documents: DocumentCache
    private let scheduler: any Scheduler
    private let runListing: ListingRunner
    private let fileQueue = BackgroundQueue(name: "servers")
    /// The sync of each server, by name.
    private var syncs: [String: ServerSync] = [:]

    package init(
        local: LocalProvider, documents: DocumentCache, jobs: any NetworkJobRunning, scheduler: any Scheduler,
        runListing: @escaping ListingRunner
    ) {
        self.local = local
        self.documents = documents
        self.jobs = jobs
        self.scheduler = scheduler
        self.runListing = runListing
        accounts = AccountStore(stateDirectory: local.options.stateDirectory, queue: fileQueue)
        outbox = ReportOutbox(documents: documents)
        servers = Array(
            documents.load(MusicServer.document).filter { MusicServer.isValidName($0.name) }.prefix(Self.maxServerCount)
        )
    }

    /// Deletes the accounts and the listings, for a factory reset. It blocks.
    package nonisolated static func removeFiles(in stateDirectory: Path) {
        for name in (try? Files.list(stateDirectory)) ?? [] where name.bytes.starts(with: AccountStore.fileName.bytes) {
            try? Files.removeDurably(stateDirectory / name)
        }
        try? Files.removeTree(LibraryOptions.listings(in: stateDirectory))
    }

    /// Reads the documents of `store` that belong to servers, so that it records their faults.
    package nonisolated static func checkFiles(in store: UserStore) {
        store.check(MusicServer.document)
        store.check(ReportOutbox.document)
    }

    /// Lists the music of the stored servers at once, and starts a sync of each.
    package func start() {
        local.setServerRoots(servers.map(\.root))
        startup.resolve()
        for server in servers { getSync(of: server).start() }
    }

    /// Saves the reports that are being sent, which would be lost if the program exited.
    package func saveReports() { if !servers.isEmpty { outbox.save() } }

    package func getSync(of server: MusicServer) -> ServerSync {
        if let sync = syncs[server.name] { return sync }
        let sync = ServerSync(scheduler: scheduler, changes: changes) {
            [weak self, name = server.name] isForced, onProgress in
            try await self?.sync(serverNamed: name, isForced: isForced, onProgress: onProgress)
        }
        syncs[server.name] = sync
        return sync
    }

    /// Reads the lists of `server` again, even if it reports no change.
    package func refresh(_ server: MusicServer) { getSync(of: server).start(isForced: true) }

    /// Waits until the sync of `server` has ended and the catalogue has its result. Throws the sync's error.
    package func waitForSync(of server: MusicServer) async throws {
        let sync = getSync(of: server)
        while sync.isRunning { try await changes.next() }
        while local.status.isScanning { _ = try await local.statusChanges.next() }
        if let error = sync.error { throw error }
    }

    /// Returns the number of the server's tracks in the catalogue.
    package func countTracks(of server: MusicServer) async throws -> Int {
        try await local.query { [root = server.root] in try $0.catalogue.countTracks(in: root) }
    }

    /// Stores `server`, in place of one with the same name, and starts its first sync.
    func store(_ server: MusicServer, account: SubsonicAccount?) async throws {
        // The account is written first, so that a power cut cannot leave a server without one.
        try await accounts.update(adding: account, keepingThoseOf: servers)
        if !servers.contains(server) {
            try checkNewName(server.name)
            let previousServers = servers
            do { try await save(servers + [server]) } catch {
                try? await save(previousServers)
                throw error
            }
        }
        local.setServerRoots(servers.map(\.root))
        refresh(server)
    }

    /// Removes `server`, with its account, its listing and its music in the catalogue.
    package func remove(_ server: MusicServer) async throws {
        syncs.removeValue(forKey: server.name)?.stop()
        outbox.removeAll(for: server)
        defer { local.setServerRoots(servers.map(\.root)) }
        let directory = local.options.getListingDirectory(of: server.root)
        await fileQueue.runToCompletion { _ = try? Files.removeTree(directory) }
        try await save(servers.filter { $0.name != server.name })
        try await accounts.update(keepingThoseOf: servers)
    }

    /// Returns the address and the credentials of `server`.
    func getEndpoint(of server: MusicServer) async throws -> ServerEndpoint {
        if case .dlna(let deviceID) = server.kind { return .dlna(url: server.url, deviceID: deviceID) }
        guard let account = try await accounts.findAccount(of: server) else {
            throw TactusError(
                translatable("the server's password is needed"), code: .permissionDenied,
                advice: "Run 'tactus server add' again with the same name, URL and user")
        }
        return .subsonic(account)
    }

    private func save(_ newServers: [MusicServer]) async throws {
        servers = newServers
        changes.emit()
        documents.save(servers, as: MusicServer.document)
        try await documents.waitUntilSaved(MusicServer.document)
    }

    private func sync(serverNamed name: String, isForced: Bool, onProgress: @escaping @MainActor (Int) -> Void)
        async throws
    {
        guard let server = servers.first(where: { $0.name == name }) else { return }
        let directory = local.options.getListingDirectory(of: server.root)
        do {
            let request = ListingRequest(
                endpoint: try await getEndpoint(of: server), directory: directory, isForced: isForced)
            let url = try await runListing(request, onProgress)
            local.importListing(of: server.root, offlineReason: nil, isBackground: !isForced)
            if server.user == nil, url != server.url, let index = servers.firstIndex(of: server) {
                servers[index].url = url
                documents.save(servers, as: MusicServer.document)
            }
            tasks.start { [self] in await sendReports(to: server) }
        } catch {
            try Task.checkCancellation()
            // After another error, such as a full disk or an exceeded limit, the tracks still play.
            let isOffline = [.unavailable, .timedOut, .permissionDenied, .notFound].contains(TactusError(error).code)
            local.importListing(
                of: server.root, offlineReason: isOffline ? TactusError(error).message : nil, isBackground: !isForced)
            throw error
        }
    }
}
