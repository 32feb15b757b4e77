import CSystem
import Glibc
import Synchronization

/// A child process, which is killed when this object is deallocated.
package final class ChildProcess: Sendable {
    package enum Termination: Equatable, Sendable {
        case exited(Int32)
        case killed(signal: Int32)
    }

    /// The descriptor number that `extra` has in the child.
    package static let extraDescriptor: Int32 = 3

    private static let unreaped = Mutex<Set<pid_t>>([])

    package let id: pid_t
    private let termination = Mutex<Termination?>(nil)

    /// Spawns `program`, searching `PATH` if it has no slash, with `environment` added to the parent's. The child has
    /// only `extra` and the standard descriptors, for which nil means the parent's.
    package init(
        _ program: Path, arguments: [Path] = [], environment: [String: Path] = [:],
        input: FileDescriptor? = nil, output: FileDescriptor? = nil, errors: FileDescriptor? = nil,
        extra: FileDescriptor? = nil
    ) throws(SystemError) {
        var actions = posix_spawn_file_actions_t()
        posix_spawn_file_actions_init(&actions)
        defer { posix_spawn_file_actions_destroy(&actions) }
        for (descriptor, number) in [(input, STDIN_FILENO), (output, STDOUT_FILENO), (errors, STDERR_FILENO)] {
            if let descriptor { posix_spawn_file_actions_adddup2(&actions, descriptor.raw, number) }
        }
        if let extra { posix_spawn_file_actions_adddup2(&actions, extra.raw, Self.extraDescriptor) }
        tactus_spawn_close_from(&actions, Self.extraDescriptor + (extra == nil ? 0 : 1))

        var attributes = Self.attributesWithDefaultSignals()
        defer { posix_spawnattr_destroy(&attributes) }

        let words = ([program] + arguments).map { $0.withCString { strdup($0) } }
        let variables = Self.variables(adding: environment).map { $0.withCString { strdup($0) } }
        defer { for string in words + variables { free(string) } }

        var id: pid_t = 0
        let code = program.withCString {
            posix_spawnp(&id, $0, &actions, &attributes, words + [nil], variables + [nil])
        }
        guard code == 0 else { throw SystemError(code, "start \(program)") }
        self.id = id
        Self.unreaped.withLock { _ = $0.insert(id) }
    }

    deinit {
        guard poll() == nil else { return }
        send(SIGKILL)
        // A process in uninterruptible I/O on a failed drive may never exit, so a separate thread reaps it.
        Thread.start("reaper") { [id] in _ = Self.reap(id, blocking: true) }
    }

    package func send(_ signal: Int32) {
        Self.unreaped.withLock { if $0.contains(id) { kill(id, signal) } }
    }

    /// Returns how the process ended, or nil while it runs.
    package func poll() -> Termination? {
        termination.withLock {
            $0 = $0 ?? Self.reap(id, blocking: false)
            return $0
        }
    }

    /// Blocks until the process ends. Returns nil if `timeout` passes first.
    @discardableResult
    package func wait(timeout: Duration? = nil) -> Termination? {
        let deadline = timeout.map { .uptime + $0 }
        while poll() == nil, deadline.map({ .uptime < $0 }) ?? true { Thread.sleep(for: .milliseconds(2)) }
        return poll()
    }

    /// Kills every child, and waits up to a second for them. Call it only during shutdown.
    package static func killAll() {
        let children = unreaped.withLock { children in
            for id in children { kill(id, SIGKILL) }
            return children
        }
        let deadline = Duration.uptime + .seconds(1)
        for id in children {
            while reap(id, blocking: false) == nil, .uptime < deadline { Thread.sleep(for: .milliseconds(1)) }
        }
    }

    private static func reap(_ id: pid_t, blocking: Bool) -> Termination? {
        var status: Int32 = 0
        let found = try? systemCall("wait") { waitpid(id, &status, blocking ? 0 : WNOHANG) }
        guard found != 0 else { return nil }
        unreaped.withLock { _ = $0.remove(id) }
        return status & 0x7f == 0 ? .exited((status >> 8) & 0xff) : .killed(signal: status & 0x7f)
    }

    /// Returns spawn attributes that reset the signal mask and handlers, which a child would otherwise inherit.
    private static func attributesWithDefaultSignals() -> posix_spawnattr_t {
        var attributes = posix_spawnattr_t()
        posix_spawnattr_init(&attributes)
        var signals = sigset_t()
        sigemptyset(&signals)
        posix_spawnattr_setsigmask(&attributes, &signals)
        sigaddset(&signals, SIGPIPE)
        posix_spawnattr_setsigdefault(&attributes, &signals)
        posix_spawnattr_setflags(&attributes, Int16(POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF))
        return attributes
    }

    private static func variables(adding added: [String: Path]) -> [Path] {
        var variables = added.map { Path(bytes: "\($0.key)=".utf8 + $0.value.bytes) }
        var cursor = tactus_environment()
        while let entry = cursor?.pointee {
            let variable = Path(cString: entry)
            let name = String(decoding: variable.bytes.prefix { $0 != UInt8(ascii: "=") }, as: UTF8.self)
            if added[name] == nil { variables.append(variable) }
            cursor = cursor?.successor()
        }
        return variables
    }
}
