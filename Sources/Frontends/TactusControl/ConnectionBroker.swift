import CSystem
import Synchronization
import TactusCore

/// The supplier of control connections to a child process that serves the network and cannot open the socket.
///
/// The child requests each connection with one byte. It receives a descriptor that is already restricted to a scope,
/// or else an error message.
package enum ConnectionBroker {
    /// Answers the requests that arrive on `child`, and returns when the child has closed it.
    ///
    /// - Parameter bulk: Makes a connection for an upload, which is too large for the control socket.
    package static func serve(
        _ child: FileDescriptor, with scope: ControlScope, of socket: Path, bulk: (() throws -> FileDescriptor)? = nil
    ) {
        while let request = try? child.read(upTo: 1), !request.isEmpty {
            let result = Result {
                try (request == [bulkRequest] ? bulk?() : nil) ?? ControlClient(socket: socket).restricted(to: scope)
            }
            let text = Array((result.error.map { "\($0)" } ?? socket.description).utf8.prefix(maxMessageSize))
            withExtendedLifetime(result) {
                _ = tactus_send_with(child.raw, text, text.count, (try? result.get())?.raw ?? -1)
            }
        }
    }
}

/// The child's side of `ConnectionBroker`. It is thread-safe.
package final class BrokeredConnections: Sendable {
    private let parent: Mutex<FileDescriptor>

    package init(parent: FileDescriptor = .standardInput) { self.parent = Mutex(parent) }

    package func connect(forBulk: Bool = false) throws -> ControlClient {
        let (text, descriptor) = try parent.withLock { parent in
            try parent.write([forBulk ? bulkRequest : 1])
            var bytes = [UInt8](repeating: 0, count: maxMessageSize)
            var descriptor = Int32(-1)
            let count = try systemCall("reach the kiosk") {
                tactus_receive_with(parent.raw, &bytes, maxMessageSize, &descriptor)
            }
            return (String(decoding: bytes[..<count], as: UTF8.self), descriptor)
        }
        guard descriptor >= 0 else { throw TactusError(Message(verbatim: text), code: .kioskNotRunning) }
        return ControlClient(connected: FileDescriptor(owning: descriptor), to: Path(text))
    }
}

private let maxMessageSize = 4096
private let bulkRequest: UInt8 = 2
