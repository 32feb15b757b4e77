import Glibc
import TactusCore

/// The server of the control socket, on the UI thread. No client can block it, or make it hold unbounded memory.
@MainActor
package final class ControlServer {
    package static let maxClientCount = 256

    private let path: Path
    private var socket: FileDescriptor?
    private var listener: Listener?
    private var sessions: [ControlSession] = []

    /// Listens at `path`. Clients that connect are not answered until `serve(_:on:)` is called.
    package init(path: Path) throws(TactusError) {
        socket = try Self.listen(at: path)
        self.path = path
    }

    deinit { if socket != nil { try? Files.remove(path) } }

    package func serve(_ routes: ControlRoutes, on loop: EventLoop) {
        guard let socket else { return }
        do {
            listener = try Listener(socket, loop: loop) { [weak self] in
                self?.addSession(Connection($0, loop: loop), routes: routes, loop: loop)
            }
        } catch {
            Log.error("the control socket will not answer: \(error)")
        }
    }

    /// Stops listening, disconnects the clients and removes the socket file.
    package func close() {
        guard socket != nil else { return }
        try? Files.remove(path)
        socket = nil
        listener = nil
        for session in sessions { session.close() }
    }

    private func addSession(_ connection: Connection, routes: ControlRoutes, loop: EventLoop) {
        // The longest-idle client is evicted, so that idle clients cannot lock the owner out.
        if sessions.count >= Self.maxClientCount { sessions.min { $0.lastActivity < $1.lastActivity }?.close() }
        let session = ControlSession(connection, routes: routes, loop: loop)
        session.closures.observe(self) { this, closed in this.sessions.removeAll { $0 === closed } }
        sessions.append(session)
    }

    private static func listen(at path: Path) throws(TactusError) -> FileDescriptor {
        do {
            return try UnixSocket.listen(at: path)
        } catch {
            switch error.errorNumber {
            case EADDRINUSE:
                throw TactusError("another kiosk is already running on \(path). Stop it, or choose another --socket.")
            case EEXIST: throw .usage("\(path) exists and is not a socket. Choose another --socket.")
            default: throw .usage("\(error). Choose another path with --socket.")
            }
        }
    }
}
