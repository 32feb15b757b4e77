import Glibc
import TactusCore

/// A TCP port on loopback that refuses connections for as long as this is kept, and is then free for a server.
package final class LoopbackPort {
    package let number: Int
    private let socket: FileDescriptor

    /// It lies below the range from which the system hands out ports, so that nothing takes it by chance.
    package init() throws {
        for number in (20_000..<32_000).shuffled() {
            guard let socket = try? Self.socket(port: number, bind) else { continue }
            self.number = number
            self.socket = socket
            return
        }
        throw TactusError("no port is free")
    }

    package static func connect(to port: Int) throws -> FileDescriptor { try socket(port: port, Glibc.connect) }

    private static func socket(port: Int, _ attach: (Int32, UnsafePointer<sockaddr>?, socklen_t) -> Int32) throws
        -> FileDescriptor
    {
        let socket = FileDescriptor(
            owning: Glibc.socket(AF_INET, Int32(SOCK_STREAM.rawValue | SOCK_CLOEXEC.rawValue), 0))
        var address = sockaddr_in()
        (address.sin_family, address.sin_port) = (sa_family_t(AF_INET), UInt16(port).bigEndian)
        address.sin_addr.s_addr = inet_addr("127.0.0.1")
        try systemCall("use port \(port)") {
            withUnsafeBytes(of: address) {
                attach(socket.raw, $0.baseAddress?.assumingMemoryBound(to: sockaddr.self), socklen_t($0.count))
            }
        }
        return socket
    }
}
