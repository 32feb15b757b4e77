import Synchronization
import TactusCore

/// A mode of `tactus-media`, which is its first argument and decides its sandbox.
package enum WorkerMode: String, Sendable {
    case play, probe, demo
    /// Cover decoding: `covers` reads local files, and `remoteCovers` fetches URLs.
    case covers, remoteCovers
    /// Library jobs: `scan` writes the catalogue, `expand` only reads, and `fetch` downloads a URL.
    case scan, expand, fetch
    /// The download of a large file into a directory.
    case download
    /// The download of a music server's list of tracks into a directory.
    case listing
    /// The requests of providers to their servers, each of which is a `NetworkJob`.
    case network

    package var usesNetwork: Bool { [.play, .remoteCovers, .fetch, .download, .listing, .network].contains(self) }
    package var readsMedia: Bool { ![.remoteCovers, .fetch, .download, .listing, .network, .demo].contains(self) }
}

/// The paths from which a worker derives its file sandbox. They reach it as JSON in an environment variable.
package struct WorkerPaths: Codable, Sendable {
    fileprivate static let variable = "TACTUS_WORKER_PATHS"

    package var stateDirectory: Path?
    package var configFile: Path?
    package var libraryRoots: [Path] = []
    package var catalogue: Path?

    package init() {}

    /// The paths that a worker may not read as media. They need not exist.
    package var hiddenPaths: [Path] {
        // The `/media` paths are second mounts of the state directory, on the OS image and with an overlay root.
        let systemPaths: [Path] = [
            "/boot", "/dev", "/etc", "/proc", "/sys", "/media/tactus-data", "/media/root-ro", "/media/root-rw",
        ]
        let homeNames: [Path] = [".config", ".gnupg", ".ssh"]
        let homePaths = CurrentProcess.environment("HOME").map { home in homeNames.map { home / $0 } } ?? []
        return systemPaths + homePaths + [stateDirectory, configFile].compactMap { $0 }
    }

    /// Returns the library roots that lie within a hidden path. Roots are compared as text and never accessed.
    package func findRootsInHiddenPaths() -> [Path] {
        let hidden = hiddenPaths + [stateDirectory.flatMap { try? Files.resolve($0) }].compactMap { $0 }
        return libraryRoots.filter { root in hidden.contains { root.relative(to: $0) != nil } }
    }

    /// Decodes the paths that the parent process passed in the environment variable.
    package static func readEnvironment() throws(TactusError) -> WorkerPaths {
        guard let json = CurrentProcess.environment(variable) else { return WorkerPaths() }
        return try WorkerMessage(kind: 0, payload: json.bytes).decode(Self.self)
    }
}

/// A running `tactus-media` process. It is killed when this value is released, or when the thread that started it ends.
package struct Worker: Sendable {
    package static var defaultProgram: Path {
        CurrentProcess.environment("TACTUS_MEDIA") ?? CurrentProcess.findExecutable("tactus-media")
    }

    private static let sharedPaths = Mutex(WorkerPaths())

    package let process: ChildProcess
    /// The parent's end of the socket that is the worker's standard input.
    package let socket: FileDescriptor

    /// - Parameter catalogue: The database that the worker may read, and in `scan` mode write.
    package init(
        program: Path, mode: WorkerMode, arguments: [Path] = [], catalogue: Path? = nil,
        environment: [String: Path] = [:], output: FileDescriptor = .standardError
    ) throws(TactusError) {
        var paths = Self.sharedPaths.withLock { $0 }
        paths.catalogue = catalogue
        var environment = environment
        environment[WorkerPaths.variable] = Path(bytes: WorkerMessage(kind: 0, encoding: paths).payload)
        environment[HostResolver.variable] = mode.usesNetwork ? "1" : ""
        do {
            let (parentEnd, workerEnd) = try UnixSocket.pair()
            process = try ChildProcess(
                program, arguments: [Path(mode.rawValue)] + arguments, environment: environment, input: workerEnd,
                output: output, extra: mode.usesNetwork ? HostResolver.start() : nil)
            socket = parentEnd
        } catch {
            let advice = "Keep tactus-media beside tactus or in lib/tactus, or name it in TACTUS_MEDIA"
            throw TactusError("\(error)", code: .unavailable, advice: Files.exists(program) ? nil : advice)
        }
    }

    /// Hides `stateDirectory` and `configFile` from every worker that is started after this call.
    ///
    /// - Parameter libraryRoots: Directories that stay readable even if they are within a hidden path.
    package static func protect(stateDirectory: Path, configFile: Path?, libraryRoots: [Path] = []) {
        var paths = WorkerPaths()
        paths.stateDirectory = stateDirectory
        paths.configFile = configFile
        paths.libraryRoots = libraryRoots
        // A command line can name thousands of files, and an environment variable is limited to 128 KiB.
        paths.libraryRoots = paths.findRootsInHiddenPaths()
        sharedPaths.withLock { [paths] in $0 = paths }
    }
}

extension ErrorCode {
    /// A media file ends before its stated length.
    package static let truncated = ErrorCode("truncated")
    /// A worker has exited, or has broken its protocol.
    package static let workerCrashed = ErrorCode("worker_crashed")
}
