import CSystem
import CWorkerSandbox
import Glibc
import TactusCore
import TactusWorkerProtocol

/// The confinement of a worker process: resource limits, a seccomp filter and a Landlock ruleset.
package enum WorkerSandbox {
    /// Confines this process. Call it before starting a thread or opening any media.
    ///
    /// - Parameter outputDirectory: The cover cache or the demo album's directory, which is created and stays writable.
    /// - Returns: The file rules, or nil in a build with a sanitizer.
    package static func enter(mode: WorkerMode, outputDirectory: Path?) throws -> FileSandbox? {
        try systemCall("give up new privileges") { tactus_forbid_new_privileges() }
        // A stopped or blocked worker cannot detect that its socket has closed, so the kernel must terminate it.
        try systemCall("tie the worker to its parent") { tactus_die_with_parent() }
        // When memory runs out, the kernel kills a scanner first, then the decoder, and never the kiosk.
        try? Files.write(Array((mode == .play ? "500" : "900").utf8), to: "/proc/self/oom_score_adj")
        // A file that crashes the decoder on every repeat of the queue must not fill the SD card with core dumps.
        try lowerLimit(RLIMIT_CORE, to: 0)
        signal(SIGPIPE, SIG_IGN)
        if CurrentProcess.environment(HostResolver.variable) != nil {
            tactus_forward_host_lookups(ChildProcess.extraDescriptor)
        }
        // A sanitizer needs terabytes of shadow memory, ptrace, and a symbolizer process.
        guard !tactus_is_sanitized() else { return nil }
        try lowerLimit(RLIMIT_DATA, to: rlim_t(Memory.workerLimit))

        if let outputDirectory { try? Files.createDirectory(outputDirectory) }
        // Downloads and SQLite need temporary files.
        let temporaryDirectory = [.play, .scan, .expand].contains(mode) ? makeTemporaryDirectory() : nil
        let directories = [outputDirectory, temporaryDirectory].compactMap { $0 }
        let fileSandbox = try FileSandbox(mode: mode, paths: .readEnvironment(), writableDirectories: directories)
        try fileSandbox.enforce()

        // The filter blocks Unix sockets: the root service, control socket and system bus accept the worker's uid.
        let code = tactus_load_seccomp_filter(mode.usesNetwork)
        // EINVAL and ECANCELED mean that there is no seccomp, as under user-mode emulation.
        guard [0, EINVAL, ECANCELED].contains(code) else { throw SystemError(code, "load the seccomp filter") }
        return fileSandbox
    }

    /// Points `TMPDIR` at a directory that this user's workers share, so that they need no other access to /tmp.
    private static func makeTemporaryDirectory() -> Path? {
        let directory = CurrentProcess.temporaryDirectory / Path("tactus-media-\(getuid())")
        try? Files.createDirectory(directory, mode: 0o700)
        // In a shared /tmp, another user may have put a directory or a symbolic link there.
        var status = stat()
        guard directory.withCString({ lstat($0, &status) }) == 0, status.st_mode & S_IFMT == S_IFDIR,
            status.st_uid == getuid()
        else { return nil }
        _ = directory.withCString { setenv("TMPDIR", $0, 1) }
        return directory
    }

    private static func lowerLimit(_ resource: __rlimit_resource, to value: rlim_t) throws(SystemError) {
        let resource = __rlimit_resource_t(resource.rawValue)
        var limit = rlimit()
        getrlimit(resource, &limit)
        limit = rlimit(rlim_cur: min(limit.rlim_cur, value), rlim_max: min(limit.rlim_max, value))
        try systemCall("limit the worker's resources") { setrlimit(resource, &limit) }
    }
}
