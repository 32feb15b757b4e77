import TactusCore

/// An `sd_notify` client that reports readiness and pings the watchdog. Does nothing outside systemd.
@MainActor
package final class SystemdNotifier {
    private let loop: EventLoop
    private nonisolated static let socket = CurrentProcess.environment("NOTIFY_SOCKET")
    private let watchdogMicroseconds = CurrentProcess.environment("WATCHDOG_USEC").flatMap { Int($0.description) }

    package init(loop: EventLoop) { self.loop = loop }

    package func notifyReady() {
        Self.send("READY=1")
        pingWatchdog()
    }

    package func notifyStopping() { Self.send("STOPPING=1") }

    /// Pings the watchdog periodically from the event loop, so that a blocked loop causes a restart.
    private func pingWatchdog() {
        guard let watchdogMicroseconds, watchdogMicroseconds > 0 else { return }
        Self.send("WATCHDOG=1")
        loop.schedule(after: .microseconds(watchdogMicroseconds / 3)) { [weak self] in self?.pingWatchdog() }
    }

    /// Sends the state `message`, such as `READY=1`, to `$NOTIFY_SOCKET`.
    package nonisolated static func send(_ message: String) {
        if let socket { try? UnixSocket.send(datagram: Array(message.utf8), to: socket) }
    }
}
