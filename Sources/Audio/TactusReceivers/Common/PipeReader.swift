import Glibc
import TactusCore

/// A thread that reads a receiver's pipe until this object is released.
final class PipeReader {
    enum ReadResult {
        case bytes([UInt8])
        /// No data arrived within the timeout that the handler returned.
        case timeout
        /// The writer closed the pipe or exited.
        case end
    }

    private let stopWakeup: Wakeup

    /// Starts a thread called `name` that reads the pipe `first`.
    ///
    /// - Parameters:
    ///   - next: Returns the pipe to read after an end of file, or `nil` to stop.
    ///   - handler: Runs on the reader's thread. Returns the timeout for the next read, or `nil` for none.
    init(
        _ first: FileDescriptor, named name: String, next: @escaping @Sendable () -> FileDescriptor? = { nil },
        handler: @escaping @Sendable (ReadResult) -> Duration?
    ) throws(SystemError) {
        stopWakeup = try Wakeup()
        first.makeNonBlocking()
        Thread.start(name) { [stopWakeup] in
            var current: FileDescriptor? = first
            var timeout: Duration?
            while let pipe = current {
                var entries = [pipe, stopWakeup.descriptor].map {
                    pollfd(fd: $0.raw, events: Int16(POLLIN), revents: 0)
                }
                let ready = poll(&entries, 2, timeout?.pollTimeout ?? -1)
                if entries[1].revents != 0 { return }
                if ready == 0 { timeout = handler(.timeout) }
                guard ready > 0, let bytes = try? pipe.read(upTo: 1 << 15) else { continue }
                if bytes.isEmpty { current = next() }
                timeout = handler(bytes.isEmpty ? .end : .bytes(bytes))
            }
        }
    }

    /// Reads the named pipe at `path`, and reopens it whenever its writer closes it.
    convenience init(fifo path: Path, named name: String, handler: @escaping @Sendable (ReadResult) -> Duration?)
        throws(SystemError)
    {
        let flags = O_RDONLY | O_NONBLOCK
        try self.init(
            try FileDescriptor(opening: path, flags: flags), named: name,
            next: { try? FileDescriptor(opening: path, flags: flags) }, handler: handler)
    }

    deinit { stopWakeup.signal() }
}
