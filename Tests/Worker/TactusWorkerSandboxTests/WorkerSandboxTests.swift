import CWorkerSandbox
import Glibc
import Synchronization
import TactusCore
import TactusWorkerProtocol
import TactusWorkerSandbox
import TestSupport
import Testing

/// Whether seccomp filters load. User-mode emulation rejects them, and a sanitized worker has no sandbox.
let hasSeccomp = !Fixtures.isSanitized && runOnNewThread { tactus_load_seccomp_filter(false) } == 0
let hasLandlock = !Fixtures.isSanitized && close(tactus_landlock_create_ruleset()) == 0

/// Returns the result of `body` on a thread of its own. A filter or a ruleset restricts only that thread.
private func runOnNewThread<Value: Sendable>(_ body: @escaping @Sendable () throws -> Value) -> Value? {
    let outcome = ThreadOutcome<Value>()
    Thread.start("sandboxed") {
        let result = Result { try body() }
        outcome.result.withLock { $0 = result }
    }
    _ = waitUntil { outcome.result.withLock { $0 != nil } }
    return try? outcome.result.withLock { $0 }?.get()
}

private final class ThreadOutcome<Value: Sendable>: Sendable {
    let result = Mutex<Result<Value, any Error>?>(nil)
}

@Suite struct WorkerSandboxTests {
    private let directory: TemporaryDirectory

    init() throws { directory = try TemporaryDirectory() }

    @Test(.enabled(if: hasSeccomp, "needs seccomp, and no sanitizer"), arguments: [true, false])
    func theFilterAllowsOnlyOutgoingIP(allowsNetwork: Bool) throws {
        let path = directory.path / "service"
        let listener = try UnixSocket.listen(at: path)
        let server = try LoopbackServer { _, _ in }
        let child = try ChildProcess("sleep", arguments: ["600"])
        let allowed = runOnNewThread {
            try systemCall("load the filter") { -tactus_load_seccomp_filter(allowsNetwork) }
            var pair: [Int32] = [0, 0]
            let results: [String: Bool] = [
                "unix": (try? UnixSocket.connect(to: path)) != nil,
                "datagram pair": socketpair(AF_UNIX, Int32(SOCK_DGRAM.rawValue), 0, &pair) == 0,
                "tcp": (try? LoopbackPort.connect(to: Int(server.port))) != nil,
                "listen": (try? LoopbackServer.freePort()) != nil,
                "spawn": (try? ChildProcess("true")) != nil,
                "exec": execv("/nonexistent", CommandLine.unsafeArgv) == -1 && errno == ENOENT,
                "signal to other": kill(child.id, 0) == 0, "signal to self": kill(getpid(), 0) == 0,
                "chmod": path.withCString { chmod($0, 0o600) } == 0,
                "thread": runOnNewThread { true } == true,
            ]
            return Set(results.filter(\.value).keys)
        }
        #expect(allowed == (allowsNetwork ? ["signal to self", "thread", "tcp"] : ["signal to self", "thread"]))
        #expect(!listener.waitUntilReadable(timeout: .zero))
        #expect(throws: Never.self) { try UnixSocket.connect(to: path) }
    }

    @Test(
        .enabled(if: hasLandlock, "needs Landlock, and no sanitizer"),
        arguments: [
            (.play, "music/a state/demo/a state/root/a state/db", ""),
            (.expand, "music/a state/demo/a state/root/a state/db state/playlists/a", ""),
            (.scan, "music/a state/demo/a state/root/a state/db", "state/db"),
            (.remoteCovers, "state/covers/a", "state/covers/a"), (.fetch, "", ""),
        ] as [(WorkerMode, String, String)])
    func eachModeOpensOnlyItsFiles(mode: WorkerMode, readable: String, writable: String) throws {
        let root = directory.path
        let names = [
            "music/a", "state/demo/a", "state/root/a", "state/db", "state/playlists/a", "state/covers/a",
            "state/tokens",
            "tactus.conf",
        ]
        for path in names.map({ root / Path($0) }) {
            try Files.createDirectory(path.parent)
            try Files.write([1], to: path)
        }
        // A link beside the state directory must not expose it.
        try #require(symlink("state", (root / "link").description) == 0)
        let opened = runOnNewThread {
            var paths = WorkerPaths()
            paths.stateDirectory = root / "state"
            paths.configFile = root / "tactus.conf"
            paths.libraryRoots = [root, root / "state/root"]
            paths.catalogue = root / "state/db"
            // Landlock needs either no_new_privs, which the filter sets, or a capability.
            _ = tactus_load_seccomp_filter(false)
            let directories = mode == .remoteCovers ? [root / "state/covers"] : []
            try FileSandbox(mode: mode, paths: paths, writableDirectories: directories).enforce()
            return [O_RDONLY, O_WRONLY].map { flags in
                let openable = (names + ["link/tokens"]).filter {
                    (try? FileDescriptor(opening: root / Path($0), flags: flags)) != nil
                }
                return openable.joined(separator: " ")
            }
        }
        #expect(opened == [readable, writable])
    }

    @Test(.enabled(if: hasLandlock, "needs Landlock, and no sanitizer"))
    func onlyAFileThatNewRulesWouldAllowNeedsARestart() throws {
        let root = directory.path
        try Files.createDirectory(root / "state")
        for name: Path in ["old", "state/tokens"] { try Files.write([1], to: root / name) }
        var paths = WorkerPaths()
        paths.stateDirectory = root / "state"
        let (socket, writerSocket) = try UnixSocket.pair()
        Thread.start("writer") {
            _ = try? writerSocket.read(upTo: 1)
            try? Files.write([1], to: root / "new")
            try? writerSocket.write([1])
        }
        let results = runOnNewThread { [paths] in
            _ = tactus_load_seccomp_filter(false)
            let sandbox = FileSandbox(mode: .scan, paths: paths, writableDirectories: [])
            try sandbox.enforce()
            try socket.write([1])
            _ = try socket.read(upTo: 1)
            return ["old", "new", "state/tokens", "missing"].filter { sandbox.needsRestart(toRead: root / Path($0)) }
        }
        #expect(results == ["new"])
    }

    @Test func onlyRootsWithinHiddenPathsNeedRules() {
        var paths = WorkerPaths()
        paths.stateDirectory = "/var/lib/tactus"
        paths.libraryRoots = ["/srv/music", "/boot/firmware/music", "/var/lib", "/var/lib/tactus/uploads", "/bootleg"]
        #expect(paths.findRootsInHiddenPaths() == ["/boot/firmware/music", "/var/lib/tactus/uploads"])
    }
}
