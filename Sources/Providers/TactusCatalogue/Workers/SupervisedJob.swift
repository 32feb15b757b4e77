import Glibc
import Synchronization
import TactusCore
import TactusMedia
import TactusWorkerProtocol

/// One run of a `LibraryJob`, which restarts the worker after a crash or a hang. The second worker reports each file
/// before opening it, and later workers skip the files at which an earlier one failed.
final class SupervisedJob: Sendable {
    /// The maximum number of worker failures that cannot be attributed to a new file. One more fails the job.
    private static let maxUnexplainedFailureCount = 2
    private static let maxHangCount = 4
    /// The number of times that a worker may ask to be replaced, because its sandbox predates a file.
    private static let maxRestartCount = 20
    private static let maxExcludedFileCount = 200
    private static let hangReason: Message = "its drive or share does not answer"

    private let options: LibraryOptions
    private let state = Mutex<(worker: ChildProcess?, isCancelled: Bool)>((nil, false))

    init(options: LibraryOptions) { self.options = options }

    var isCancelled: Bool { state.withLock { $0.isCancelled } }

    /// Kills the worker, and makes `run` throw. It may be called from any thread.
    func cancel() {
        state.withLock {
            $0.isCancelled = true
            $0.worker?.send(SIGKILL)
        }
    }

    /// Runs `job`, and blocks until it ends.
    ///
    /// - Parameters:
    ///   - inotifyDescriptor: The descriptor to which a scan adds its watches.
    ///   - handleReply: Receives each result and progress report, and nil whenever a new worker starts.
    /// - Returns: The state of the root, if `job` is a scan.
    @discardableResult
    func run(_ job: LibraryJob, inotifyDescriptor: FileDescriptor? = nil, handleReply: (LibraryReply?) -> Void)
        throws(TactusError) -> RootState?
    {
        var job = job
        var hangCount = 0
        var restartCount = 0
        var unexplainedFailureCount = 0
        var suspectedFiles: Set<Path> = []
        attempts: while hangCount < Self.maxHangCount, unexplainedFailureCount <= Self.maxUnexplainedFailureCount,
            suspectedFiles.count < Self.maxExcludedFileCount
        {
            let worker = try startWorker(for: job, output: inotifyDescriptor ?? .standardError)
            defer { state.withLock { $0.worker = nil } }
            handleReply(nil)
            var lastOpenedFile: Path?
            var hasHung = false
            var jobError: TactusError?
            do {
                let channel = WorkerChannel(worker.socket)
                try channel.send(WorkerMessage(kind: 0, encoding: job))
                while jobError == nil, let message = try channel.receive(timeout: options.workerTimeout) {
                    if message == .restartRequest, restartCount < Self.maxRestartCount {
                        restartCount += 1
                        // This worker may have committed new directories that it has not read, which no watch covers.
                        if case .scan(let root, _, let removesMissing) = job.operation {
                            job.operation = .scan(root, changedWatches: nil, removesMissing: removesMissing)
                        }
                        continue attempts
                    }
                    switch try message.decode(LibraryReply.self) {
                    case .opening(let path): lastOpenedFile = path
                    case .finished(let rootState): return rootState
                    case .failed(let error): jobError = error
                    case let reply: handleReply(reply)
                    }
                }
                hasHung = true
            } catch {
                Log.debug("the library worker failed: \(error)")
            }
            if let jobError { throw jobError }
            if hasHung { hangCount += 1 }
            job.tracesEachFile = true
            guard let file = lastOpenedFile, !job.excludedFiles.contains(where: { $0.path == file.redacted }) else {
                unexplainedFailureCount += 1
                continue
            }
            // A file is excluded at its second crash, since the first may have another cause, such as the OOM killer.
            if !suspectedFiles.insert(file).inserted || hasHung {
                job.excludedFiles.append(FileError(file, hasHung ? Self.hangReason : LibraryJob.crashReason))
            }
        }
        if hangCount > 0 { throw TactusError("a drive or share does not answer", code: .timedOut) }
        throw TactusError("\(options.worker) keeps failing", code: .workerCrashed)
    }

    private func startWorker(for job: LibraryJob, output: FileDescriptor) throws(TactusError) -> Worker {
        guard !isCancelled else { throw TactusError("the library job was cancelled", code: .cancelled) }
        let mode: WorkerMode =
            switch job.operation {
            case .scan, .importListing, .measureLoudness: .scan
            case .fetchPlaylist, .probeStation: .fetch
            case .resolveTracks, .readExtras, .readExhibit, .readComments: .expand
            }
        // TagLib allocates hundreds of small blocks for each file, and glibc caches only seven of each size by default.
        let environment: [String: Path] = ["GLIBC_TUNABLES": "glibc.malloc.tcache_count=500"]
        let worker = try Worker(
            program: options.worker, mode: mode, catalogue: job.catalogue, environment: environment, output: output)
        state.withLock {
            $0.worker = worker.process
            if $0.isCancelled { worker.process.send(SIGKILL) }
        }
        return worker
    }
}
