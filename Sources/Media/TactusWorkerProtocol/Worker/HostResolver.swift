import Glibc
import TactusCore

/// A thread that resolves host names for a worker, which cannot open the Unix sockets of NSS modules such as mdns.
///
/// A request is a line with the name. A reply is a line with `getaddrinfo`'s result code and each numeric address.
package enum HostResolver {
    /// The environment variable that is set for a worker whose `ChildProcess.extraDescriptor` is a resolver socket.
    package static let variable = "TACTUS_RESOLVER"

    /// Starts the thread, and returns the worker's end of its socket. The thread exits when that end is closed.
    package static func start() throws(SystemError) -> FileDescriptor {
        let (server, client) = try UnixSocket.pair()
        Thread.start("resolver") { try? serveRequests(on: server) }
        return client
    }

    private static func serveRequests(on socket: FileDescriptor) throws(SystemError) {
        var request: [UInt8] = []
        while request.count <= NI_MAXHOST, case let bytes = try socket.read(upTo: 256), !bytes.isEmpty {
            request += bytes
            guard request.last == UInt8(ascii: "\n") else { continue }
            let reply = resolve(host: Path(bytes: request.dropLast())).joined(separator: " ") + "\n"
            try socket.write(Array(reply.utf8))
            request = []
        }
    }

    private static func resolve(host: Path) -> [String] {
        var hints = addrinfo()
        hints.ai_socktype = Int32(SOCK_STREAM.rawValue)
        var list: UnsafeMutablePointer<addrinfo>?
        let code = host.withCString { getaddrinfo($0, nil, &hints, &list) }
        guard code == 0, let list else { return [String(code)] }
        defer { freeaddrinfo(list) }
        let addresses = sequence(first: list.pointee) { $0.ai_next?.pointee }.compactMap { entry -> String? in
            var text = [CChar](repeating: 0, count: Int(NI_MAXHOST))
            let code = getnameinfo(
                entry.ai_addr, entry.ai_addrlen, &text, socklen_t(text.count), nil, 0, NI_NUMERICHOST)
            return code == 0 ? Path(cString: text).description : nil
        }
        return ["0"] + addresses
    }
}
