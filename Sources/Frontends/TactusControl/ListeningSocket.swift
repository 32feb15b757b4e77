import Glibc
import TactusCore

/// A non-blocking TCP or Unix socket that listens for connections.
package final class ListeningSocket {
    package let descriptor: FileDescriptor
    /// The TCP port, or nil if only this machine can reach the socket.
    package private(set) var publicPort: Int?
    private let file: Path?

    /// Listens at `address`, which is `HOST:PORT` or an absolute path.
    ///
    /// - Parameter localOnlyReason: If not nil, an address that other machines can reach is rejected with this reason.
    package init(_ address: String, localOnlyReason: String? = nil) throws {
        guard !address.hasPrefix("/") else {
            descriptor = try UnixSocket.listen(at: Path(address))
            file = Path(address)
            return
        }
        file = nil
        let addressInfo = try Self.parse(address, localOnlyReason: localOnlyReason)
        defer { freeaddrinfo(addressInfo) }
        let info = addressInfo.pointee
        let action = "listen on \(address)"
        let type = info.ai_socktype | Int32(SOCK_CLOEXEC.rawValue | SOCK_NONBLOCK.rawValue)
        let socket = FileDescriptor(owning: try systemCall(action) { Glibc.socket(info.ai_family, type, 0) })
        socket.set(SO_REUSEADDR, to: Int32(1))
        // Accepted sockets inherit these options. Keep-alive closes the connection of an unreachable client.
        socket.set(SO_KEEPALIVE, to: Int32(1))
        socket.set(TCP_KEEPIDLE, level: Int32(IPPROTO_TCP), to: Int32(60))
        socket.set(TCP_KEEPINTVL, level: Int32(IPPROTO_TCP), to: Int32(10))
        socket.set(TCP_NODELAY, level: Int32(IPPROTO_TCP), to: Int32(1))
        try systemCall(action) { bind(socket.raw, info.ai_addr, info.ai_addrlen) }
        try systemCall(action) { listen(socket.raw, 64) }
        descriptor = socket
        publicPort = Self.isLoopback(info) ? nil : address.split(separator: ":").last.flatMap { Int($0) }
    }

    deinit {
        if let file { try? Files.remove(file) }
    }

    /// The TCP port that is bound. The kernel chooses it if the address has the port 0.
    package var boundPort: UInt16 {
        var address = sockaddr()
        var length = socklen_t(MemoryLayout<sockaddr>.size)
        getsockname(descriptor.raw, &address, &length)
        return withUnsafeBytes(of: address.sa_data) { UInt16(bigEndian: $0.loadUnaligned(as: UInt16.self)) }
    }

    /// Stops listening and releases the port, even while another process has the socket open.
    package func stop() { shutdown(descriptor.raw, Int32(SHUT_RDWR)) }

    /// Throws the usage error that `init` would throw for `address`, without binding it.
    package static func check(_ address: String, localOnlyReason: String? = nil) throws(TactusError) {
        if !address.hasPrefix("/") { freeaddrinfo(try parse(address, localOnlyReason: localOnlyReason)) }
    }

    /// Parses a numeric address. Host names are not resolved, since that could block. The caller must free the result.
    private static func parse(_ address: String, localOnlyReason: String?) throws(TactusError) -> UnsafeMutablePointer<
        addrinfo
    > {
        let colon = address.lastIndex(of: ":") ?? address.endIndex
        let name = String(address[..<colon].filter { $0 != "[" && $0 != "]" })
        let port = String(address[colon...].dropFirst())
        let host = ["localhost": "127.0.0.1", "any": "0.0.0.0", "*": "0.0.0.0"][name] ?? name
        var hints = addrinfo()
        hints.ai_flags = AI_NUMERICHOST | AI_NUMERICSERV
        hints.ai_socktype = Int32(SOCK_STREAM.rawValue)
        var addressInfo: UnsafeMutablePointer<addrinfo>?
        guard UInt16(port) != nil, getaddrinfo(host, port, &hints, &addressInfo) == 0, let addressInfo else {
            throw .usage(
                "\(address) is not an address to listen on. Write it like 127.0.0.1:6600, 0.0.0.0:6600 or [::]:6600")
        }
        guard let localOnlyReason, !isLoopback(addressInfo.pointee) else { return addressInfo }
        freeaddrinfo(addressInfo)
        throw .usage("\(address) \(localOnlyReason)")
    }

    private static func isLoopback(_ info: addrinfo) -> Bool {
        let bytes = UnsafeRawBufferPointer(start: info.ai_addr, count: Int(info.ai_addrlen))
        // The address is at offset 4 in `sockaddr_in`, and at offset 8 in `sockaddr_in6`.
        return info.ai_family == AF_INET
            ? bytes[4] == 127 : bytes[8..<24].elementsEqual(repeatElement(0, count: 15) + [1])
    }
}

extension FileDescriptor {
    fileprivate func set(_ option: Int32, level: Int32 = SOL_SOCKET, to value: some BitwiseCopyable) {
        withUnsafeBytes(of: value) { _ = setsockopt(raw, level, option, $0.baseAddress, socklen_t($0.count)) }
    }
}
