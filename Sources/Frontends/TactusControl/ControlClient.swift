import Glibc
import TactusCore

/// One reply, as a client receives it.
package struct ControlReply<Result> {
    package let result: Result?
    package let attachment: [UInt8]
    /// Whether more replies to the same request follow.
    package let continues: Bool
}

extension ControlReply: Sendable where Result: Sendable {}

/// A blocking connection to a running kiosk.
package final class ControlClient {
    /// The time to wait for a reply: `TACTUS_TIMEOUT` seconds, or 10.
    package static let defaultTimeout = Duration.seconds(
        CurrentProcess.environment("TACTUS_TIMEOUT").flatMap { Int($0.description) }?.clamped(to: 1...86400) ?? 10)

    package let path: Path
    private let socket: FileDescriptor
    private var received: [UInt8] = []

    /// Connects to the first of `ControlSocket.candidates(explicitPath:)` on which a kiosk listens.
    ///
    /// - Throws: An error with the code `kioskNotRunning` if there is none.
    package init(socket explicitPath: Path? = nil) throws(TactusError) {
        let candidates = ControlSocket.candidates(explicitPath: explicitPath)
        for candidate in candidates {
            guard let connected = try Self.connect(to: candidate) else { continue }
            path = candidate
            socket = connected
            return
        }
        let pathList = candidates.map(\.description).joined(separator: " or ")
        throw TactusError(
            "the kiosk is not running: nothing listens on \(pathList)", code: .kioskNotRunning,
            advice: "Start it with 'tactus run' or 'sudo systemctl start tactus'.")
    }

    /// Adopts `socket`, which another process has connected. `path` is used only in error messages.
    package init(connected socket: FileDescriptor, to path: Path) {
        self.socket = socket
        self.path = path
    }

    /// Restricts the connection to `scope` permanently, and returns its socket for use by another process.
    package func restricted(to scope: ControlScope) throws(TactusError) -> FileDescriptor {
        try call(["restrict", Path(scope.rawValue)])
        return socket
    }

    /// Sends the request `words`, and returns its result as untyped JSON.
    @discardableResult
    package func call(_ words: [Path], timeout: Duration = defaultTimeout) throws(TactusError) -> JSON {
        try exchange(words, for: JSON.self, timeout: timeout).result ?? .null
    }

    /// Sends the request `words`, and returns its result, which must not be null.
    package func query<Result: Decodable>(
        _ words: [Path], for type: Result.Type = Result.self, timeout: Duration = defaultTimeout
    ) throws(TactusError) -> Result {
        guard let result = try exchange(words, for: type, timeout: timeout).result else { throw invalidPeerError }
        return result
    }

    /// Sends the request `words`, and returns its first reply, including any attachment.
    package func exchange<Result: Decodable>(
        _ words: [Path], for type: Result.Type = JSON.self, timeout: Duration = defaultTimeout
    ) throws(TactusError) -> ControlReply<Result> {
        try send(words)
        return try receive(timeout: timeout)
    }

    /// Sends the request `words`, and calls `handle` with each result until the last one, or until it returns false.
    package func watch<Result: Decodable>(
        _ words: [Path], for type: Result.Type, _ handle: (Result) throws -> Bool
    ) throws {
        var reply = try exchange(words, for: type)
        while try reply.result.map(handle) ?? true, reply.continues { reply = try receive(timeout: nil) }
    }

    /// Returns the next reply to the open request, or nil if none begins to arrive within `timeout`.
    package func nextReply<Result: Decodable>(for type: Result.Type, timeout: Duration) throws(TactusError)
        -> ControlReply<Result>?
    {
        received.isEmpty && !socket.waitUntilReadable(timeout: timeout)
            ? nil : try receive(timeout: Self.defaultTimeout)
    }

    /// Sends part of the body of an accepted request on a bulk connection.
    package func send(bytes: [UInt8]) throws(SystemError) { try socket.write(bytes) }

    /// Sends the request `words` without waiting for a reply.
    package func send(_ words: [Path]) throws(TactusError) {
        let line = ControlProtocol.encodeLine(for: words)
        guard line.count <= ControlProtocol.maxRequestSize else {
            throw .usage(
                "the command is over the limit of \(ControlProtocol.maxRequestSize) bytes. Name a folder instead.")
        }
        do {
            try socket.write(line)
        } catch {
            // On any other error the kiosk has closed the connection, and `receive` reports the cause.
            if error.wouldBlock { throw Self.makeTimeoutError(path) }
        }
    }

    private func receive<Result: Decodable>(timeout: Duration?) throws(TactusError) -> ControlReply<Result> {
        var scannedCount = 0
        while !received[scannedCount...].contains(ControlProtocol.newline) {
            scannedCount = received.count
            try receiveMore(timeout: timeout)
        }
        let line = received.prefix { $0 != ControlProtocol.newline }
        received.removeFirst(line.count + 1)
        guard let header = ReplyHeader<Result>.read(jsonText: line) else { throw invalidPeerError }
        guard header.ok else {
            // A kiosk of version 0.2 or earlier sends no code.
            let code = header.code ?? (header.exit == 2 ? .usage : .failed)
            throw TactusError(Message(verbatim: header.error ?? "the kiosk refused"), code: code)
        }
        let length = max(0, header.bytes ?? 0)
        while received.count < length { try receiveMore(timeout: timeout) }
        defer { received.removeFirst(length) }
        return ControlReply(
            result: header.result, attachment: Array(received[..<length]), continues: header.more == true)
    }

    private func receiveMore(timeout: Duration?) throws(TactusError) {
        guard received.count <= ControlProtocol.maxReplySize else { throw invalidPeerError }
        guard socket.waitUntilReadable(timeout: timeout) else { throw Self.makeTimeoutError(path) }
        guard let bytes = try? socket.read(upTo: 1 << 18), !bytes.isEmpty else {
            throw TactusError("the kiosk has stopped: it closed \(path).", code: .kioskNotRunning)
        }
        received += bytes
    }

    private var invalidPeerError: TactusError {
        TactusError("what listens on \(path) is not a Tactus kiosk. Check --socket.")
    }

    private static func makeTimeoutError(_ path: Path) -> TactusError {
        TactusError(
            "timed out: the kiosk on \(path) is running but does not answer, so it may be hung", code: .timedOut,
            advice: "Restart it ('sudo systemctl restart tactus').")
    }

    /// Returns a socket that is connected to `path`, or nil if nothing listens there.
    private static func connect(to path: Path) throws(TactusError) -> FileDescriptor? {
        do {
            return try UnixSocket.connect(to: path, timeout: defaultTimeout)
        } catch {
            if error.wouldBlock { throw makeTimeoutError(path) }
            if error.isDenied {
                throw TactusError("\(error). Join its group ('sudo adduser $USER tactus'), then log in again.")
            }
            if [ENOENT, ENOTDIR, ECONNREFUSED].contains(error.errorNumber) { return nil }
            throw .usage("\(error). Check --socket and TACTUS_SOCKET.")
        }
    }
}
