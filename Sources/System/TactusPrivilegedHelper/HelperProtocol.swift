import FoundationEssentials
import TactusCore

/// The wire format between the player and the root helper. A request and a reply are each one line of JSON. The raw
/// contents of a file follow the request's line, and the client then shuts down its side of the socket.
enum HelperProtocol {
    private struct Header: Codable {
        let version: Int
        let request: PrivilegedRequest
        /// The number of bytes after the line, which detects a truncated file.
        let size: Int
    }

    private static let maxFileSize = 32 << 20
    private static let maxLineLength = 16 << 10
    private static let version = 1

    static func encode(_ request: PrivilegedRequest) throws -> [UInt8] {
        guard case .saveToDrive(let drive, let name, let contents) = request else {
            return try encodeLine(Header(version: version, request: request, size: 0))
        }
        guard contents.count <= maxFileSize else {
            throw TactusError("the file is larger than \(maxFileSize >> 20) MB", code: .limitExceeded)
        }
        let emptyRequest = PrivilegedRequest.saveToDrive(drive: drive, name: name, contents: [])
        return try encodeLine(Header(version: version, request: emptyRequest, size: contents.count)) + contents
    }

    /// Decodes a request. No error quotes `bytes`, which may contain a password.
    static func decode(request bytes: [UInt8]) throws(TactusError) -> PrivilegedRequest {
        guard let end = bytes.prefix(maxLineLength).firstIndex(of: UInt8(ascii: "\n")) else {
            throw .usage("the request has no newline in its first \(maxLineLength) bytes")
        }
        guard let header = try? JSONDecoder().decode(Header.self, from: Data(bytes[..<end])) else {
            throw .usage("cannot decode the request header (\(end) bytes)")
        }
        guard header.version == version else {
            throw .usage("unsupported protocol version \(header.version), expected \(version)")
        }
        let contents = bytes[(end + 1)...]
        guard header.size == contents.count else {
            throw .usage("the request has \(contents.count) bytes of contents, expected \(header.size)")
        }
        guard case .saveToDrive(let drive, let name, _) = header.request else { return header.request }
        return .saveToDrive(drive: drive, name: name, contents: Array(contents))
    }

    static func encodeLine(_ value: some Encodable) throws -> [UInt8] {
        Array(try JSONEncoder().encode(value)) + [UInt8(ascii: "\n")]
    }

    static func decode(reply bytes: [UInt8]) throws(TactusError) -> PrivilegedReply {
        guard let reply = try? JSONDecoder().decode(PrivilegedReply.self, from: Data(bytes)) else {
            throw TactusError(
                "cannot decode the root helper's reply (\(bytes.count) bytes)", code: .invalidData,
                screenMessage: translatable("the system gave no answer"), advice: "See: journalctl -u 'tactus-admin@*'")
        }
        return reply
    }

    /// Reads from `socket` until the peer shuts down its side.
    static func read(from socket: FileDescriptor, timeout: Duration) throws -> [UInt8] {
        let deadline = Duration.uptime + timeout
        var bytes: [UInt8] = []
        while bytes.count <= maxLineLength + maxFileSize {
            guard socket.waitUntilReadable(timeout: deadline - .uptime) else {
                throw TactusError(
                    "timed out after \(timeout.components.seconds) s reading from the root helper's socket",
                    code: .timedOut,
                    screenMessage: translatable("the system took too long"))
            }
            let chunk = try socket.read(upTo: 1 << 16)
            if chunk.isEmpty { return bytes }
            bytes += chunk
        }
        throw TactusError.usage("the request exceeds \(maxLineLength + maxFileSize) bytes")
    }
}
