import CSystem
import Glibc

/// The owner of a file descriptor, which it closes when it is deallocated.
package final class FileDescriptor: Sendable {
    package static let standardInput = FileDescriptor(owning: 0)
    package static let standardOutput = FileDescriptor(owning: 1)
    package static let standardError = FileDescriptor(owning: 2)

    package let raw: Int32

    package init(owning raw: Int32) { self.raw = raw }

    package convenience init(opening path: Path, flags: Int32 = O_RDONLY, mode: mode_t = 0o644) throws(SystemError) {
        self.init(owning: try systemCall("open \(path)") { path.withCString { open($0, flags | O_CLOEXEC, mode) } })
    }

    deinit { close(raw) }

    package static func pipe() throws(SystemError) -> (reader: FileDescriptor, writer: FileDescriptor) {
        var ends: [Int32] = [0, 0]
        try systemCall("make a pipe") { tactus_pipe(&ends) }
        return (FileDescriptor(owning: ends[0]), FileDescriptor(owning: ends[1]))
    }

    package var isTerminal: Bool { isatty(raw) == 1 }

    package func makeNonBlocking() { _ = fcntl(raw, F_SETFL, fcntl(raw, F_GETFL) | O_NONBLOCK) }

    /// Reads into `buffer` and returns the byte count, which is 0 at the end of the file.
    package func read(into buffer: UnsafeMutableRawBufferPointer) throws(SystemError) -> Int {
        try systemCall("read") { Glibc.read(raw, buffer.baseAddress, buffer.count) }
    }

    /// Reads at most `limit` bytes. The result is empty at the end of the file.
    package func read(upTo limit: Int) throws(SystemError) -> [UInt8] {
        var failure: SystemError?
        let bytes = [UInt8](unsafeUninitializedCapacity: limit) { buffer, count in
            do throws(SystemError) {
                count = try read(into: UnsafeMutableRawBufferPointer(start: buffer.baseAddress, count: limit))
            } catch {
                failure = error
            }
        }
        if let failure { throw failure }
        return bytes
    }

    /// Performs one write, which may be partial, and returns the number of bytes written.
    package func writeSome(_ bytes: ArraySlice<UInt8>) throws(SystemError) -> Int {
        try systemCall("write") {
            bytes.withUnsafeBytes {
                // On a socket, `send` reports a closed peer as an error where `write` would raise SIGPIPE.
                let sent = send(raw, $0.baseAddress, $0.count, Int32(MSG_NOSIGNAL))
                return sent == -1 && errno == ENOTSOCK ? Glibc.write(raw, $0.baseAddress, $0.count) : sent
            }
        }
    }

    package func write(_ bytes: [UInt8]) throws(SystemError) {
        var rest = bytes[...]
        while !rest.isEmpty { rest = rest.dropFirst(try writeSome(rest)) }
    }

    /// Blocks until the descriptor is readable. Returns false if `timeout` passes first.
    package func waitUntilReadable(timeout: Duration?) -> Bool {
        var entry = pollfd(fd: raw, events: Int16(POLLIN), revents: 0)
        let milliseconds = timeout?.pollTimeout ?? -1
        return (try? systemCall("wait") { poll(&entry, 1, milliseconds) }) != 0
    }
}
