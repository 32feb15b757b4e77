import Glibc
import Synchronization

/// The log, which writes to standard error (the journal, under systemd) and keeps its last lines for `tactus logs`.
package enum Log {
    package enum Level: String, Sendable { case error, warning, info, debug }

    package struct Entry: Sendable {
        /// The sequence number, starting at 1.
        package let number: Int
        package let secondsSince1970: Int
        package let level: Level
        package let message: String
    }

    private static let maxEntryCount = 1000
    private static let entries = Mutex<[Entry]>([])
    private static let showsDebug = CurrentProcess.environment("TACTUS_DEBUG") != nil

    package static var recent: [Entry] { entries.withLock { $0 } }

    package static func error(_ message: String) { write(.error, message) }
    package static func warning(_ message: String) { write(.warning, message) }
    package static func info(_ message: String) { write(.info, message) }

    /// Logs `message` only if the environment variable `TACTUS_DEBUG` is set.
    package static func debug(_ message: @autoclosure () -> String) {
        if showsDebug { write(.debug, message()) }
    }

    private static func write(_ level: Level, _ message: String) {
        let message = message.prefix(2000).printable.redactingURLs
        entries.withLock {
            $0.append(
                Entry(number: ($0.last?.number ?? 0) + 1, secondsSince1970: time(nil), level: level, message: message))
            if $0.count > maxEntryCount { $0.removeFirst(maxEntryCount / 10) }
        }
        // Skips the write if stderr is full, so that the UI never blocks. The line is still in `recent`.
        var output = pollfd(fd: STDERR_FILENO, events: Int16(POLLOUT), revents: 0)
        guard poll(&output, 1, 0) == 1 else { return }
        CurrentProcess.printError(level == .info ? message : "\(level.rawValue): \(message)")
    }
}
