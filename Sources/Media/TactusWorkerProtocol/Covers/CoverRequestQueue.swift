import TactusCore

/// A queue that sends cover requests to one worker serially. It starts the worker on demand and kills it when idle.
@MainActor final class CoverRequestQueue {
    @MainActor private struct Job {
        let request: CoverRequest
        let reply = Promise<[UInt8]>()
        var hasRestartedWorker = false
    }

    var options: WorkerCoverProvider.Options

    private let mode: WorkerMode
    private let loop: EventLoop
    private let clock: any Scheduler
    private var worker: WorkerConnection?
    private var pendingJobs: [Job] = []
    private var currentJob: Job?
    /// The timer that terminates the worker after the idle timeout or the request timeout.
    private var deadline: Timer?

    init(mode: WorkerMode, loop: EventLoop, clock: any Scheduler, options: WorkerCoverProvider.Options) {
        self.mode = mode
        self.loop = loop
        self.clock = clock
        self.options = options
    }

    var isBusy: Bool { currentJob != nil || !pendingJobs.isEmpty }
    var workerID: Int32? { worker?.processID }

    /// Returns the worker's reply, or no bytes if the worker fails. Throws only `CancellationError`.
    func perform(_ request: CoverRequest) async throws -> [UInt8] {
        try Task.checkCancellation()
        let job = Job(request: request)
        pendingJobs.append(job)
        defer { pendingJobs.removeAll { $0.reply === job.reply } }
        if currentJob == nil { startNextJob() }
        return try await job.reply.value
    }

    private func startNextJob() {
        currentJob = pendingJobs.isEmpty ? nil : pendingJobs.removeFirst()
        deadline?.cancel()
        let timeout = currentJob == nil ? WorkerCoverProvider.idleTimeout : WorkerCoverProvider.timeout
        deadline = clock.schedule(after: timeout) { [weak self] in self?.terminateWorker() }
        sendCurrentJob()
    }

    private func sendCurrentJob() {
        guard let currentJob else { return }
        do {
            if worker == nil { try startWorker() }
            worker?.send(WorkerMessage(kind: 0, encoding: currentJob.request))
        } catch {
            Log.warning("cannot start the cover worker: \(error)")
            finishCurrentJob(with: [])
        }
    }

    private func startWorker() throws(TactusError) {
        let arguments = options.cacheDirectory.map { [$0, Path(String(options.cacheLimit))] } ?? []
        worker = WorkerConnection(
            try Worker(program: options.program, mode: mode, arguments: arguments), loop: loop,
            onMessage: { [weak self] in self?.receive($0) }, onEnd: { [weak self] in self?.terminateWorker() })
    }

    private func receive(_ message: WorkerMessage) {
        if message == .restartRequest, currentJob?.hasRestartedWorker == false {
            currentJob?.hasRestartedWorker = true
            worker = nil
            return sendCurrentJob()
        }
        finishCurrentJob(with: message.payload)
    }

    private func terminateWorker() {
        worker = nil
        finishCurrentJob(with: [])
    }

    private func finishCurrentJob(with bytes: [UInt8]) {
        guard let currentJob else { return }
        currentJob.reply.resolve(bytes)
        startNextJob()
    }
}
