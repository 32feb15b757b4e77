import TactusAccess
import TactusConfig
import TactusControl
import TactusCore
import TactusLocalProvider
import TactusServices
import TactusWorkerProtocol

/// The server of the Music Player Daemon protocol.
///
/// Each client has an `MPDSession` on its own thread, which parses commands, queries the catalogue and writes replies.
/// A session enters the main actor only to use the services, so a slow client or a long reply cannot delay a frame.
@MainActor package final class MPDServer {
    /// The version in the greeting. docs/remote.md lists the commands that are left out.
    nonisolated static let protocolVersion = "0.23.5"

    /// The reason why the server is not listening, although `mpd.listen` is set.
    package private(set) var error: TactusError?

    /// The port on which other machines can reach the server.
    package var publicPort: Int? { listener?.socket.publicPort }

    let player: QueueService
    let library: LibraryService
    let localLibrary: @MainActor () -> LocalLibraryAccess
    let covers: WorkerCoverProvider
    let tracker: MPDChangeTracker
    var providers: ProviderBrowser { ProviderBrowser(library: library) }
    /// The ids of the queued streams whose title a client set. The title of any other stream is its station's name.
    var clientTitledEntryIDs: Set<Int> = []
    /// The totals that `stats` last computed, and the library revision for which they hold.
    var cachedTotals: (revision: Int, artists: Int, seconds: Double)?

    private let loop: EventLoop
    private var policy: AccessPolicy
    private var settings = Settings()
    private var listener: (socket: ListeningSocket, acceptor: Listener)?
    private(set) var clients: [MPDClientHandle] = []

    /// Creates a server that does not listen until `apply` gives it an address.
    ///
    /// - Parameters:
    ///   - session: The services of the caller `.guest`.
    ///   - localLibrary: Returns the handle through which a client's thread reads the catalogue and saved playlists.
    package init(
        session: ServiceSession, localLibrary: @escaping @MainActor () -> LocalLibraryAccess,
        covers: WorkerCoverProvider, loop: EventLoop
    ) {
        player = session.queue
        library = session.library
        policy = session.policy
        self.localLibrary = localLibrary
        self.covers = covers
        self.loop = loop
        tracker = MPDChangeTracker(player: player, library: library)
        tracker.changes.observe(self) { $0.notifyClients(of: $1) }
        session.policyChanges.observe(self) { $0.apply($1) }
    }

    deinit { for client in clients { client.close() } }

    /// Throws if `settings` have an invalid address, or a public one without a password. It opens no socket.
    package nonisolated static func check(_ settings: Settings) throws(TactusError) {
        if let address = settings.mpdListen {
            try ListeningSocket.check(address, localOnlyReason: settings.mpdLocalOnlyReason)
        }
    }

    /// Starts or stops listening. A change of the address or the password disconnects every client.
    package func apply(_ newSettings: Settings) {
        if newSettings.mpdListen != settings.mpdListen || newSettings.mpdPassword != settings.mpdPassword
            || newSettings.mpdWaivePassword != settings.mpdWaivePassword
        {
            stop()
        }
        settings = newSettings
        error = nil
        guard let address = settings.mpdListen, listener == nil else { return }
        do {
            let socket = try ListeningSocket(address, localOnlyReason: settings.mpdLocalOnlyReason)
            listener = (socket, try Listener(socket.descriptor, loop: loop) { [weak self] in self?.accept($0) })
        } catch let cause {
            let advice = cause is SystemError ? ". Stop whatever has it, or change mpd.listen" : ""
            let listenError = TactusError(
                "MPD clients cannot connect: \(String(describing: cause))\(advice).", code: .unavailable)
            error = listenError
            Log.error(listenError.description)
        }
    }

    /// Stops listening, and disconnects every client.
    package func stop() {
        listener = nil
        for client in clients { client.close() }
        clients = []
    }

    func notifyClients(of subsystems: Set<IdleSubsystem>) {
        for client in clients { client.notify(subsystems) }
    }

    private func apply(_ newPolicy: AccessPolicy) {
        // The error may name a track that the new policy hides.
        if newPolicy.scope(of: .guest) != policy.scope(of: .guest) { tracker.playbackError = nil }
        policy = newPolicy
        for client in clients { client.policy = newPolicy }
    }

    private func accept(_ socket: FileDescriptor) {
        guard clients.count < MPDLimits.maxClientCount,
            let client = try? MPDClientHandle(socket: socket, server: self, policy: policy)
        else { return }
        clients.append(client)
        Thread.start("mpd-client") { [weak self, password = settings.mpdPassword] in
            MPDSession(client: client, password: password).serve()
            Task { @MainActor [weak self] in self?.remove(client) }
        }
    }

    private func remove(_ client: MPDClientHandle) {
        clients.removeAll { $0 === client }
        if !client.channels.isEmpty { notifyClients(of: [.subscription]) }
    }
}

extension Settings {
    /// The reason to reject a public address, or nil if one is allowed.
    fileprivate var mpdLocalOnlyReason: String? {
        guard self.mpdPassword.isEmpty, !self.mpdWaivePassword else { return nil }
        return
            "would let anyone on the network control the player. Set mpd.password, or mpd.allow_no_password if you mean that"
    }
}
