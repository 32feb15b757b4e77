import CSystem
import Glibc

/// Functions that create Unix domain sockets.
package enum UnixSocket {
    private static let streamType = Int32(SOCK_STREAM.rawValue | SOCK_CLOEXEC.rawValue)

    package static func pair() throws(SystemError) -> (FileDescriptor, FileDescriptor) {
        var ends: [Int32] = [0, 0]
        try systemCall("make a socket pair") { socketpair(AF_UNIX, streamType, 0, &ends) }
        return (FileDescriptor(owning: ends[0]), FileDescriptor(owning: ends[1]))
    }

    /// Connects to `path`. `timeout` limits `connect` and each later write, which block if the server has hung.
    package static func connect(to path: Path, timeout: Duration = .seconds(10)) throws(SystemError) -> FileDescriptor {
        let socket = try make(streamType)
        var limit = timeval(tv_sec: Int(timeout.seconds.rounded(.up)), tv_usec: 0)
        setsockopt(socket.raw, SOL_SOCKET, SO_SNDTIMEO, &limit, socklen_t(MemoryLayout<timeval>.size))
        try call("connect to \(path)", at: path) { Glibc.connect(socket.raw, $0, $1) }
        return socket
    }

    /// Listens at `path` with mode 0660, replacing a stale socket. Throws `EADDRINUSE` if a process is listening there,
    /// and `EEXIST` if `path` is not a socket.
    package static func listen(at path: Path) throws(SystemError) -> FileDescriptor {
        let action = "listen on \(path)"
        if let existing = try? Files.info(path) {
            guard existing.kind == .socket else { throw SystemError(EEXIST, action) }
            guard isStale(path) else { throw SystemError(EADDRINUSE, action) }
            try Files.remove(path)
        }
        let socket = try make(streamType | Int32(SOCK_NONBLOCK.rawValue))
        try call(action, at: path) { bind(socket.raw, $0, $1) }
        // `chmod` precedes `listen`, so no client can connect under the default mode.
        try systemCall(action) { path.withCString { chmod($0, 0o660) } }
        try systemCall(action) { Glibc.listen(socket.raw, 512) }
        return socket
    }

    /// Sends one datagram without waiting. A leading `@` names an abstract socket.
    package static func send(datagram: [UInt8], to path: Path) throws(SystemError) {
        let socket = try make(Int32(SOCK_DGRAM.rawValue | SOCK_CLOEXEC.rawValue | SOCK_NONBLOCK.rawValue))
        let name = path.bytes.first == UInt8(ascii: "@") ? Path(bytes: [0] + path.bytes.dropFirst()) : path
        try call("reach \(path)", at: name) { Glibc.connect(socket.raw, $0, $1) }
        try socket.write(datagram)
    }

    private static func isStale(_ path: Path) -> Bool {
        do {
            _ = try connect(to: path, timeout: .seconds(1))
            return false
        } catch {
            return error.errorNumber == ECONNREFUSED
        }
    }

    private static func make(_ type: Int32) throws(SystemError) -> FileDescriptor {
        FileDescriptor(owning: try systemCall("make a socket") { socket(AF_UNIX, type, 0) })
    }

    private static func call(
        _ action: String, at path: Path, _ body: (UnsafePointer<sockaddr>, socklen_t) -> Int32
    ) throws(SystemError) {
        var address = sockaddr_un()
        address.sun_family = sa_family_t(AF_UNIX)
        guard path.bytes.count < MemoryLayout.size(ofValue: address.sun_path) else {
            throw SystemError(ENAMETOOLONG, action)
        }
        withUnsafeMutableBytes(of: &address.sun_path) { $0.copyBytes(from: path.bytes) }
        let length = socklen_t(MemoryLayout<sa_family_t>.size + path.bytes.count)
        try systemCall(action) {
            withUnsafePointer(to: address) { $0.withMemoryRebound(to: sockaddr.self, capacity: 1) { body($0, length) } }
        }
    }
}
