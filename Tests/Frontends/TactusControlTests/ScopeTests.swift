import CSeccomp
import CSystem
import Synchronization
import TactusControl
import TactusCore
import TestSupport
import Testing

@MainActor @Suite struct ScopeTests {
    /// The seccomp filter applies to one thread, which stands in for the process that faces the network.
    @Test(.enabled(if: !tactus_is_sanitized())) func aConfinedClientHasItsScopeAndNothingElse() async throws {
        let directory = try TemporaryDirectory()
        let loop = try EventLoop()
        let socket = directory.path / "control"
        let secret = try directory.write("2580".utf8, to: "settings.conf")
        let routes = ControlRoutes()
        routes.register("screenshot", scope: .screen) { _ -> Void in }
        routes.register("config get") { _ -> Void in }
        let server = try ControlServer(path: socket)
        server.serve(routes, on: loop)

        let (parent, child) = try UnixSocket.pair()
        Thread.start("broker") { ConnectionBroker.serve(parent, with: .screen, of: socket) }
        let successes = ResultBox()
        Thread.start("confined") {
            let code = tactus_confine_to_descriptors()
            let client = try? BrokeredConnections(parent: child).connect()
            let attempts: [String: () throws -> Any?] = [
                "screenshot": { try client?.call(["screenshot"]) },
                "owner's request": { try client?.call(["config", "get"]) },
                "another scope": { try client?.call(["restrict", "screen"]) },
                "own connection": { try ControlClient(socket: socket) }, "file": { try Files.read(secret) },
            ]
            let succeeded = attempts.filter { (try? $0.value()) != nil }.map(\.key)
            successes.names.withLock { $0 = code == 0 ? succeeded : ["no filter: \(code)"] }
        }
        try await loop.waitUntil { successes.names.withLock { $0 != nil } }
        #expect(successes.names.withLock { $0 } == ["screenshot"])
        withExtendedLifetime((server, directory)) {}
    }

    /// The names of the attempts that succeeded, which the confined thread sets once.
    private final class ResultBox: Sendable {
        let names = Mutex<[String]?>(nil)
    }
}
