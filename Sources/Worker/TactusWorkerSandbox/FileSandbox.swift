import CWorkerSandbox
import Glibc
import TactusCore
import TactusWorkerProtocol

/// The Landlock rules for the files that a worker may open.
///
/// Music can be at any path, and Landlock has no deny rules. A mode that reads media is therefore allowed every sibling
/// of a hidden path and of its ancestors. A sibling that is created or mounted later is readable only by a new worker.
package struct FileSandbox {
    /// The shared libraries, certificates and kernel information that every mode may read.
    private static let systemPaths: [Path] = [
        "/usr", "/lib", "/etc/ld.so.cache", "/etc/localtime", "/etc/gai.conf", "/etc/gnutls", "/etc/ssl/certs",
        "/etc/ssl/openssl.cnf", "/dev/null", "/dev/urandom", "/proc/self", "/proc/cpuinfo", "/sys/devices/system/cpu",
    ]

    private var readable: [Path]
    private var writable: [Path]
    /// The paths that the worker must not read as media, or nil for a mode that reads no media.
    private var hidden: [Path]?
    /// The library roots within hidden paths. They are not resolved, since that would block on an unreachable share.
    private var exposedRoots: [Path] = []

    /// - Parameter writableDirectories: Existing directories in which the worker may create, write and remove files.
    package init(mode: WorkerMode, paths: WorkerPaths, writableDirectories: [Path]) {
        readable = Self.systemPaths + [CurrentProcess.environment("SSL_CERT_FILE")].compactMap { $0 }
        writable = writableDirectories
        guard mode.readsMedia else { return }

        let catalogueFiles = paths.catalogue.map(Self.prepareCatalogueFiles) ?? []
        if mode == .scan { writable += catalogueFiles } else { readable += catalogueFiles }
        readable.append("/dev/shm")
        if let stateDirectory = paths.stateDirectory {
            let names: [Path] = mode == .expand ? ["demo", "playlists", "stations.m3u8"] : ["demo", "podcasts"]
            readable += (names + (mode == .scan ? ["servers"] : [])).map { stateDirectory / $0 }
        }
        // A missing path is skipped, except for the state directory, which the kiosk may yet create.
        hidden = paths.hiddenPaths.compactMap { $0 == paths.stateDirectory ? Self.resolve($0) : try? Files.resolve($0) }
        exposedRoots = paths.findRootsInHiddenPaths()
    }

    /// Restricts the calling thread, and the threads that it starts. Does nothing if the kernel has no Landlock.
    package func enforce() throws(SystemError) {
        let ruleset = tactus_landlock_create_ruleset()
        guard ruleset >= 0 else { return }
        defer { close(ruleset) }
        for path in listReadableTrees() { path.withCString { tactus_landlock_allow(ruleset, $0, false) } }
        for path in writable.map(Self.resolve) { path.withCString { tactus_landlock_allow(ruleset, $0, true) } }
        try systemCall("enforce the Landlock ruleset") { tactus_landlock_enforce(ruleset) }
    }

    /// Whether the enforced rules deny reading `path`, and a new worker might be allowed to.
    ///
    /// - Parameter mayHaveNewPaths: Whether the parent's `WorkerPaths` may have changed since this worker started.
    package func needsRestart(toRead path: Path, mayHaveNewPaths: Bool = false) -> Bool {
        do {
            _ = try FileDescriptor(opening: path, flags: O_RDONLY | O_NONBLOCK)
            return false
        } catch {
            // Landlock restricts `open`, but not `access`.
            guard error.errorNumber == EACCES, path.withCString({ access($0, R_OK) }) == 0 else { return false }
            let file = Self.resolve(path)
            return mayHaveNewPaths || listReadableTrees().contains { file.relative(to: $0) != nil }
        }
    }

    private func listReadableTrees() -> [Path] {
        let media = hidden.map { Self.listTrees(in: "/", excluding: $0) } ?? []
        return readable.map(Self.resolve) + exposedRoots + media
    }

    /// Returns the largest trees under `directory` that contain none of `hidden`.
    private static func listTrees(in directory: Path, excluding hidden: [Path]) -> [Path] {
        guard !hidden.contains(directory) else { return [] }
        let ancestorNames = hidden.compactMap { $0.relative(to: directory)?.components.first }
        guard !ancestorNames.isEmpty else { return [directory] }
        // A directory may be searchable but not listable, as `/home` is with mode 0711.
        let names = (try? Files.list(directory)) ?? Array(Set(ancestorNames))
        return names.flatMap { listTrees(in: directory / $0, excluding: hidden) }
    }

    /// Returns the database and its write-ahead log files. A rule needs an existing file, so missing logs are created.
    private static func prepareCatalogueFiles(_ catalogue: Path) -> [Path] {
        guard Files.exists(catalogue) else { return [] }
        let logs = ["-wal", "-shm"].map { resolve(catalogue).appending(suffix: $0) }
        for log in logs where !Files.exists(log) {
            _ = try? FileDescriptor(opening: log, flags: O_WRONLY | O_CREAT, mode: 0o644)
        }
        return [catalogue] + logs
    }

    private static func resolve(_ path: Path) -> Path { (try? Files.resolve(path)) ?? path }
}
