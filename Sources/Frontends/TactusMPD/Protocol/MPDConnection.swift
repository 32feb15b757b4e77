import Glibc
import TactusCore

/// Buffered line input and output on a client's socket. Each call may block for up to `timeout`.
final class MPDConnection {
    private let socket: FileDescriptor
    private let timeout: Duration
    private var input: ArraySlice<UInt8> = []
    private var output: [UInt8] = []

    init(_ socket: FileDescriptor, timeout: Duration) {
        self.socket = socket
        self.timeout = timeout
        socket.makeNonBlocking()
    }

    /// Whether a whole line is buffered, so that `readLine` will not block.
    var hasLine: Bool { input.contains(0x0A) }

    /// Returns the next line, without its line ending and trailing spaces.
    func readLine() throws -> [UInt8] {
        let deadline = Duration.uptime + timeout
        while true {
            if let end = input.prefix(MPDLimits.maxLineBytes).firstIndex(of: 0x0A) {
                var line = input[..<end]
                input = input[(end + 1)...]
                while let last = line.last, last <= 0x20 { line.removeLast() }
                return Array(line)
            }
            guard input.count < MPDLimits.maxLineBytes else {
                throw closeWithError("Line too long: the limit is \(MPDLimits.maxLineBytes) bytes")
            }
            try flush()
            guard socket.waitUntilReadable(timeout: deadline - .uptime), let bytes = try? socket.read(upTo: 1 << 14),
                !bytes.isEmpty
            else { throw ConnectionClosed() }
            input = (Array(input) + bytes)[...]
        }
    }

    /// Blocks without a timeout until the client or `other` is readable. Returns whether the client is.
    func waitForClient(or other: FileDescriptor) throws -> Bool {
        guard input.isEmpty else { return true }
        try flush()
        var entries = [socket, other].map { pollfd(fd: $0.raw, events: Int16(POLLIN), revents: 0) }
        try systemCall("wait") { poll(&entries, 2, -1) }
        return entries[0].revents != 0
    }

    /// Writes `text` as one line, with each line break in it replaced by a space.
    func write(line text: String) throws {
        let isPlain = text.utf8.allSatisfy { $0.isPlain }
        output +=
            (isPlain ? text : String(String.UnicodeScalarView(text.unicodeScalars.map { $0.isLineBreak ? " " : $0 })))
            .utf8
        output.append(0x0A)
        if output.count >= MPDLimits.outputBufferBytes { try flush() }
    }

    /// Writes a line without creating a `String`. `key` includes its colon and space.
    func write(_ key: [UInt8], _ value: UnsafeRawBufferPointer) throws {
        guard value.allSatisfy({ $0.isPlain }) else {
            return try write(line: String(decoding: key + value, as: UTF8.self))
        }
        output += key
        output += value
        output.append(0x0A)
        if output.count >= MPDLimits.outputBufferBytes { try flush() }
    }

    /// Writes the line `key: value`, or nothing if `value` is nil.
    func write(_ key: String, _ value: (some CustomStringConvertible)?) throws {
        if let value { try write(line: key + ": " + value.description) }
    }

    func write(binary bytes: ArraySlice<UInt8>) throws {
        try write("binary", bytes.count)
        output += bytes
        try write(line: "")
    }

    func flush() throws {
        defer { output.removeAll(keepingCapacity: true) }
        var rest = output[...]
        var entry = pollfd(fd: socket.raw, events: Int16(POLLOUT), revents: 0)
        while !rest.isEmpty {
            do {
                rest = rest.dropFirst(try socket.writeSome(rest))
            } catch {
                guard error.wouldBlock, poll(&entry, 1, timeout.pollTimeout) == 1 else { throw ConnectionClosed() }
            }
        }
    }

    /// Writes an `ACK` with `reason`, and returns the error that ends the session.
    func closeWithError(_ reason: String) -> ConnectionClosed {
        try? write(line: MPDError(.argument, reason).line(index: 0, command: ""))
        return ConnectionClosed()
    }
}

extension UInt8 {
    /// Whether this byte cannot be part of a line break. Each non-ASCII line break starts with 0xC2 or 0xE2.
    fileprivate var isPlain: Bool { self >= 0x20 && self != 0x7F && self != 0xC2 && self != 0xE2 }
}

extension Unicode.Scalar {
    /// Whether this is a control character, or a separator at which some clients split lines.
    var isLineBreak: Bool { value < 0x20 || (0x7F...0x9F).contains(value) || value == 0x2028 || value == 0x2029 }
}
