import TactusCore
import TactusServerProtocol
import TactusText

/// Finding and adding servers. A server is stored only once it has answered.
extension ServerLibrary {
    /// Searches the local network for DLNA servers, and returns them by name.
    package func discoverDLNAServers() async throws -> [DLNADevice] {
        try await jobs.run(DiscoverDLNAServers()).sorted { ($0.name, $0.id) < ($1.name, $1.id) }
    }

    /// Adds a Subsonic server. For one that has been added with the same values, it replaces the password.
    ///
    /// - Parameters:
    ///   - name: The server's name, or nil to derive it from the host.
    ///   - allowsPlainPassword: See `SignIn.allowsPlainPassword`.
    @discardableResult
    package func addSubsonicServer(
        named name: String?, at address: String, user: String, password: String, allowsPlainPassword: Bool
    ) async throws -> MusicServer {
        let url = try MusicServer.parseSubsonicURL(address)
        let existing = servers.first { $0.url == url && $0.user == user }
        let server = MusicServer(
            name: name ?? existing?.name ?? makeUnusedName(from: URI.getHost(of: url) ?? ""), url: url,
            kind: .subsonic(user: user))
        if let existing, existing != server { throw Self.makeDuplicateError(existing) }
        if existing == nil { try checkNewName(server.name) }
        let credential = try await jobs.run(
            SignIn(url: url, user: user, password: password, allowsPlainPassword: allowsPlainPassword))
        try await store(server, account: SubsonicAccount(url: url, user: user, credential: credential))
        return server
    }

    /// Adds the DLNA server whose device description is at `address`.
    package func addDLNAServer(named name: String, at address: String) async throws -> MusicServer {
        try checkNewName(name)
        return try await add(jobs.run(DescribeDLNAServer(url: MusicServer.parseURL(address))), named: name)
    }

    /// Adds `device`. Without `name`, the name is derived from the device's own.
    @discardableResult
    package func add(_ device: DLNADevice, named name: String? = nil) async throws -> MusicServer {
        if let existing = findServer(of: device) { throw Self.makeDuplicateError(existing) }
        let server = MusicServer(
            name: name ?? makeUnusedName(from: device.name), url: device.url, kind: .dlna(deviceID: device.id))
        try await store(server, account: nil)
        return server
    }

    package func findServer(of device: DLNADevice) -> MusicServer? {
        servers.first { $0.kind == .dlna(deviceID: device.id) }
    }

    /// Throws unless another server can be added under `name`.
    func checkNewName(_ name: String) throws(TactusError) {
        guard MusicServer.isValidName(name) else {
            throw .usage(
                "a server's name has 1 to \(MusicServer.maxNameLength) characters, has no slash or leading dot, and is not 'all' or 'local'"
            )
        }
        guard !isTaken(name) else {
            throw TactusError("there is already a server named '\(name)'", code: .alreadyExists)
        }
        guard servers.count < Self.maxServerCount else {
            throw TactusError(
                translatable("there is a limit of \(Self.maxServerCount) music servers"), code: .limitExceeded)
        }
    }

    private func isTaken(_ name: String) -> Bool { servers.contains { $0.name.folded == name.folded } }

    private func makeUnusedName(from text: String) -> String {
        let scalars = text.printable.unicodeScalars.map { $0 == "/" ? "-" : $0 }.prefix(MusicServer.maxNameLength - 3)
        let candidate = String(String.UnicodeScalarView(scalars)).trimmed
        let stem = MusicServer.isValidName(candidate) ? candidate : "Server"
        return ([stem] + (2...Self.maxServerCount + 1).map { "\(stem) \($0)" }).first { !isTaken($0) } ?? stem
    }

    private static func makeDuplicateError(_ server: MusicServer) -> TactusError {
        TactusError(translatable("this server has been added already, as “\(server.name)”"), code: .alreadyExists)
    }
}
