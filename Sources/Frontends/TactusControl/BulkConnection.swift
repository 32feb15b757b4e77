import TactusCore

/// The kiosk's end of a connection for one upload: a request, an interim reply, the body and a final reply. Every call
/// blocks.
package final class BulkConnection: Sendable {
    private static let maxRequestSize = 1 << 16
    private static let timeout = Duration.seconds(60)

    private let socket: FileDescriptor

    package init(_ socket: FileDescriptor) { self.socket = socket }

    package func readRequest() throws -> [Path] {
        var line: [UInt8] = []
        while line.last != ControlProtocol.newline, line.count < Self.maxRequestSize { line += try read(upTo: 4096) }
        return ControlProtocol.decodeWords(in: line.dropLast())
    }

    package func read(upTo limit: Int) throws -> [UInt8] {
        let bytes = socket.waitUntilReadable(timeout: Self.timeout) ? try socket.read(upTo: limit) : []
        guard !bytes.isEmpty else {
            throw TactusError("the upload was cut off: its connection closed, or was idle for \(Self.timeout)")
        }
        return bytes
    }

    /// Blocks until the peer closes the connection, which it does after it has forwarded the last reply, or until
    /// `timeout` passes.
    package func waitUntilClosed(timeout: Duration) { _ = socket.waitUntilReadable(timeout: timeout) }

    package func reply(_ reply: WebReply) { try? socket.write(WireReply(reply).bytes) }
}
