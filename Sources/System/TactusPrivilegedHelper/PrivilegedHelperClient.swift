import CSystem
import Glibc
import TactusCore

/// The client of the root helper, `tactus-admin@.service`.
package enum PrivilegedHelperClient {
    private static let socket: Path = "/run/tactus-admin"

    /// Whether the helper is installed and this user may connect, which only root and the packaged service may.
    package static var isAvailable: Bool { Files.isWritable(socket) }

    /// Denies other processes of this user, such as the media workers, access to this one's memory and descriptors.
    /// They could otherwise reach the helper through it, on a kernel without Landlock.
    package static func protectProcess() { if isAvailable { _ = tactus_disable_dumping() } }

    /// Sends `request`, and blocks until the helper replies.
    @discardableResult
    package static func perform(_ request: PrivilegedRequest) throws -> PrivilegedReply {
        guard isAvailable else {
            throw TactusError(translatable("this needs the installed Tactus service"), code: .unavailable)
        }
        let connection = try UnixSocket.connect(to: socket, timeout: .seconds(60))
        try connection.write(HelperProtocol.encode(request))
        shutdown(connection.raw, Int32(SHUT_WR))
        let reply = try HelperProtocol.decode(reply: HelperProtocol.read(from: connection, timeout: .seconds(300)))
        if let error = reply.error { throw error }
        return reply
    }
}
