import TactusCore

/// A blocking message connection, for the worker itself and for threads that may wait for a worker.
package final class WorkerChannel {
    private static let closedError = TactusError("the media worker's connection closed", code: .workerCrashed)

    package let socket: FileDescriptor
    private var received: [UInt8] = []

    /// - Parameter socket: In a worker, its standard input.
    package init(_ socket: FileDescriptor = .standardInput) { self.socket = socket }

    package func send(_ message: WorkerMessage) throws(TactusError) {
        do { try socket.write(message.wireBytes) } catch { throw Self.closedError }
    }

    /// Returns the next message, or nil if none arrives within `timeout`. Throws if the peer has closed the socket.
    package func receive(timeout: Duration? = nil) throws(TactusError) -> WorkerMessage? {
        while true {
            if let message = try WorkerMessage.take(from: &received) { return message }
            guard socket.waitUntilReadable(timeout: timeout) else { return nil }
            guard let bytes = try? socket.read(upTo: 1 << 16), !bytes.isEmpty else {
                throw Self.closedError
            }
            received += bytes
        }
    }
}
