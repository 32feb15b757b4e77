import TactusControl
import TactusCore
import TactusServerLibrary
import TactusServerProtocol

extension ControlRoutes {
    /// Adds the `server` routes.
    package func addServerRoutes(library: ServerLibrary) {
        func findServer(_ request: ControlRequest) throws -> MusicServer {
            try library.servers.findElement(
                named: request.parseName(), by: \.name, kind: "server", listedBy: "tactus server list")
        }

        register("server list") { request -> [ServerReply] in
            var replies: [ServerReply] = []
            for server in library.servers.page(try request.parsePage()) {
                replies.append(try await library.makeReply(for: server))
            }
            return replies
        }
        register("server discover") { request -> [DiscoveredServerReply] in
            try await library.discoverDLNAServers().page(request.parsePage()).map { DiscoveredServerReply($0) }
        }
        // The arguments are the name, and optionally the URL, the user, the password and the word `plain`.
        register("server add") { request -> ServerReply in
            let name = try request.parseName()
            let texts = request.texts
            let server =
                switch texts.count {
                case 1: try await library.add(library.discoverDevice(named: name), named: name)
                case 2: try await library.addDLNAServer(named: name, at: texts[1])
                default:
                    try await library.addSubsonicServer(
                        named: name, at: texts[1], user: texts[2], password: texts.dropFirst(3).first ?? "",
                        allowsPlainPassword: texts.dropFirst(4).contains("plain"))
                }
            return try await library.makeReply(afterSyncOf: server)
        }
        register("server refresh") { request -> ServerReply in
            let server = try findServer(request)
            library.refresh(server)
            return try await library.makeReply(afterSyncOf: server)
        }
        register("server remove") { request -> Void in try await library.remove(findServer(request)) }
    }
}

extension ServerLibrary {
    /// Returns the DLNA server that calls itself `name`, or else the only one that has not been added.
    fileprivate func discoverDevice(named name: String) async throws -> DLNADevice {
        let devices = try await discoverDLNAServers()
        let newDevices = devices.filter { findServer(of: $0) == nil }
        if newDevices.count == 1, !devices.contains(where: { $0.name == name }) { return newDevices[0] }
        return try devices.findElement(named: name, by: \.name, kind: "DLNA server", listedBy: "tactus server discover")
    }

    fileprivate func makeReply(afterSyncOf server: MusicServer) async throws -> ServerReply {
        do { try await waitForSync(of: server) } catch let error as TactusError {
            throw TactusError("cannot read the music of '\(server.name)': \(error.message)", code: error.code)
        }
        // The sync may have found a DLNA server at a new URL.
        return try await makeReply(for: servers.first { $0.name == server.name } ?? server)
    }

    fileprivate func makeReply(for server: MusicServer) async throws -> ServerReply {
        let sync = getSync(of: server)
        var reply = ServerReply()
        reply.name = server.name
        reply.url = server.url.redacted
        reply.kind = server.user == nil ? "dlna" : "opensubsonic"
        reply.user = server.user
        reply.path = server.root.path.description
        reply.syncing = sync.isRunning
        reply.error = sync.error?.description
        reply.tracks = try await countTracks(of: server)
        return reply
    }
}

extension DiscoveredServerReply {
    fileprivate init(_ device: DLNADevice) {
        self.init()
        name = device.name
        url = device.url
    }
}
