import Glibc
import Synchronization
import TactusCore

/// A web server on a free loopback port, which answers each request on a thread of its own.
package final class LoopbackServer: Sendable {
    package struct Request: Sendable {
        package let path: String
        /// The request line and the headers.
        package let head: String
        /// Counts from 0.
        package let number: Int
        /// The first byte that is asked for.
        package let start: Int
    }

    package struct Client: Sendable {
        let socket: FileDescriptor

        package func begin(_ status: String = "HTTP/1.0 200 OK", _ headers: String...) {
            send(Array((([status] + headers).joined(separator: "\r\n") + "\r\n\r\n").utf8))
        }

        package func send(_ bytes: [UInt8]) { _ = Glibc.send(socket.raw, bytes, bytes.count, Int32(MSG_NOSIGNAL)) }

        package func send(file: Path) {
            guard let bytes = try? Files.read(file) else { return begin("HTTP/1.0 404 Not Found") }
            begin("HTTP/1.0 200 OK", "Content-Length: \(bytes.count)")
            send(bytes)
        }

        /// As a server that can jump does. It hangs up after `limit` bytes.
        package func send(_ bytes: [UInt8], from start: Int, limit: Int = .max) {
            guard start < bytes.count else { return begin("HTTP/1.1 416 Range Not Satisfiable", "Content-Length: 0") }
            begin(
                "HTTP/1.1 206 Partial Content", "Content-Length: \(bytes.count - start)", "Connection: close",
                "Content-Range: bytes \(start)-\(bytes.count - 1)/\(bytes.count)")
            send(Array(bytes[start...].prefix(limit)))
        }

        /// With no stated length, as speech comes while it is being made.
        package func send(chunk bytes: [UInt8]) {
            begin("HTTP/1.1 200 OK", "Transfer-Encoding: chunked")
            send(Array("\(String(bytes.count, radix: 16))\r\n".utf8) + bytes + "\r\n0\r\n\r\n".utf8)
        }

        /// Says nothing more until the other end hangs up.
        package func stall() { _ = socket.waitUntilReadable(timeout: .seconds(60)) }
    }

    private final class History: Sendable {
        let paths = Mutex<[String]>([])
    }

    package let port: UInt16
    private let listener: FileDescriptor
    private let history = History()

    package init(answer: @escaping @Sendable (Request, Client) -> Void) throws {
        (listener, port) = try Self.listen()
        Thread.start("server") { [listener, history] in
            while let raw = try? systemCall("accept", { accept(listener.raw, nil, nil) }) {
                let client = Client(socket: FileDescriptor(owning: raw))
                Thread.start("client") {
                    let head = String(decoding: (try? client.socket.read(upTo: 8192)) ?? [], as: UTF8.self)
                    let path = String(head.split(separator: " ").dropFirst().first ?? "")
                    let number = history.paths.withLock { paths in
                        paths.append(path)
                        return paths.count - 1
                    }
                    let range = head.firstRange(of: "Range: bytes=")
                    let start = range.flatMap { Int(head[$0.upperBound...].prefix(while: \.isNumber)) } ?? 0
                    answer(Request(path: path, head: head, number: number, start: start), client)
                }
            }
        }
    }

    deinit { shutdown(listener.raw, Int32(SHUT_RDWR)) }

    package var address: String { "http://127.0.0.1:\(port)" }
    package var requests: [String] { history.paths.withLock { $0 } }

    /// For another program to listen on.
    package static func freePort() throws -> UInt16 { try listen().port }

    private static func listen() throws -> (socket: FileDescriptor, port: UInt16) {
        let socket = FileDescriptor(
            owning: try systemCall("make a socket") { Glibc.socket(AF_INET, Int32(SOCK_STREAM.rawValue), 0) })
        var address = sockaddr_in()
        address.sin_family = sa_family_t(AF_INET)
        address.sin_addr.s_addr = inet_addr("127.0.0.1")
        var length = socklen_t(MemoryLayout<sockaddr_in>.size)
        try withUnsafeMutableBytes(of: &address) { bytes in
            let generic = bytes.baseAddress?.assumingMemoryBound(to: sockaddr.self)
            try systemCall("bind") { bind(socket.raw, generic, length) }
            getsockname(socket.raw, generic, &length)
        }
        try systemCall("listen") { Glibc.listen(socket.raw, 16) }
        return (socket, UInt16(bigEndian: address.sin_port))
    }
}
