import CDRM
import Glibc
import TactusCore

/// The kiosk's virtual terminal, whose text output and keyboard are disabled until this object is deallocated.
package final class Console {
    private static let releaseSignal = SIGUSR1
    private static let acquireSignal = SIGUSR2

    /// Whether this virtual terminal is active. It is false while the user has switched to another.
    package private(set) var isShowing = true
    /// Called when `isShowing` may have changed. If it is false, the handler must release the display synchronously.
    var onSwitch: () -> Void = {}

    private let terminal: FileDescriptor
    private let number: Int
    private let keyboardMode: Int32
    private var switches: Subscription?
    /// The child process that restores the terminal after a crash, which it detects by EOF on `lifeline`.
    private var guardian: (process: pid_t, lifeline: FileDescriptor)?

    /// Opens the process's terminal if that is a virtual terminal, and otherwise the active one, which requires root.
    package init(loop: EventLoop) throws(SystemError) {
        let (terminal, number) = try Self.open()
        self.terminal = terminal
        self.number = number
        var mode: Int32 = 0
        try terminal.control(KDGKBMODE, &mode, "read the console's keyboard mode")
        keyboardMode = mode == K_OFF ? K_UNICODE : mode
        try terminal.control(VT_ACTIVATE, value: number, "switch consoles")

        let (watched, lifeline) = try FileDescriptor.pipe()
        let process = tactus_console_guard(terminal.raw, keyboardMode, watched.raw)
        withExtendedLifetime(watched) {}
        if process > 0 { guardian = (process, lifeline) }

        switches = try loop.watch(signals: [Self.releaseSignal, Self.acquireSignal]) { [weak self] in
            self?.handle($0)
        }
        var switching = vt_mode()
        switching.mode = CChar(VT_PROCESS)
        switching.relsig = Int16(Self.releaseSignal)
        switching.acqsig = Int16(Self.acquireSignal)
        try terminal.control(KDSETMODE, value: Int(KD_GRAPHICS), "hide the console's text")
        try terminal.control(KDSKBMODE, value: Int(K_OFF), "turn off the console's keyboard")
        try terminal.control(VT_SETMODE, &switching, "follow console switches")
    }

    deinit {
        tactus_console_restore(terminal.raw, keyboardMode)
        guard let guardian else { return }
        kill(guardian.process, SIGKILL)
        waitpid(guardian.process, nil, 0)
    }

    /// Blocks the terminal-switching signals. Call it before any library starts a thread, since they would kill the
    /// process there.
    package static func reserveSignals() {
        var signals = sigset_t()
        sigemptyset(&signals)
        for signal in [releaseSignal, acquireSignal] { sigaddset(&signals, signal) }
        pthread_sigmask(SIG_BLOCK, &signals, nil)
    }

    /// Whether the process is a shell's foreground job here, which Ctrl+C should end. A service is a session leader.
    package var hasShell: Bool { tcgetpgrp(terminal.raw) == getpgrp() && getsid(0) != getpid() }

    /// Switches to the virtual terminal `number`. The kernel does not handle Ctrl+Alt+F2 while its keyboard is
    /// disabled.
    package func activate(_ number: Int) { try? terminal.control(VT_ACTIVATE, value: number, "switch consoles") }

    /// Handles a switch signal. Signals may be spurious or reordered, so `isShowing` is read from `VT_GETSTATE`.
    private func handle(_ signal: Int32) {
        if signal == Self.releaseSignal {
            isShowing = false
            onSwitch()
            try? terminal.control(VT_RELDISP, value: 1, "allow a console switch")
        }
        var state = vt_stat()
        try? terminal.control(VT_GETSTATE, &state, "ask which console shows")
        isShowing = state.v_active == number
        onSwitch()
    }

    private static func open() throws(SystemError) -> (FileDescriptor, number: Int) {
        // Virtual consoles are the devices with major number 4 and minor numbers 1 to 63.
        var input = stat()
        if fstat(STDIN_FILENO, &input) == 0, input.st_mode & S_IFMT == S_IFCHR, (0x401...0x43f).contains(input.st_rdev)
        {
            return (.standardInput, Int(input.st_rdev & 0xff))
        }
        let showing = Files.text("/sys/class/tty/tty0/active") ?? "tty1"
        return (
            try FileDescriptor(opening: "/dev/\(showing)", flags: O_RDWR | O_NOCTTY), Int(showing.dropFirst(3)) ?? 1
        )
    }
}
