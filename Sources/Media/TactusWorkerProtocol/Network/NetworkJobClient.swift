import Glibc
import TactusCore

/// A runner of `NetworkJob`s. Tests replace it by one that needs no worker.
@MainActor package protocol NetworkJobRunning: AnyObject {
    /// Returns the reply to `job`, or throws its error. Cancelling the task cancels the job.
    func run<Job: NetworkJob>(_ job: Job) async throws -> Job.Reply
}

/// A small pool of workers in `network` mode. It has no process or thread before the first job, or while it is idle.
///
/// Give each provider its own client, so that a slow server delays no other.
@MainActor package final class NetworkJobClient: NetworkJobRunning {
    /// A worker, and the thread that waits for it and decodes its replies.
    private struct Runner: Sendable {
        let worker: Worker
        let queue = BackgroundQueue(name: "network")
    }

    private static let maxConcurrentJobs = 3
    /// The time after which a worker counts as hung. A job's requests have shorter timeouts of their own.
    private nonisolated static let jobTimeout = Duration.seconds(120)
    /// The time for which an unused worker keeps its connection to the server.
    private static let idleTimeout = Duration.seconds(30)

    private let program: Path
    private let scheduler: any Scheduler
    private let jobEnds = Signal<Void>()
    private var runningJobCount = 0
    private var idleRunner: Runner?
    private var idleTimer: Timer?

    package init(program: Path = Worker.defaultProgram, scheduler: any Scheduler) {
        self.program = program
        self.scheduler = scheduler
    }

    /// The process id of the worker that waits for the next job.
    package var idleWorkerID: Int32? { idleRunner?.worker.process.id }

    package func run<Job: NetworkJob>(_ job: Job) async throws -> Job.Reply {
        while runningJobCount >= Self.maxConcurrentJobs { try await jobEnds.next() }
        try Task.checkCancellation()
        runningJobCount += 1
        defer {
            runningJobCount -= 1
            jobEnds.emit()
        }
        let runner = try takeRunner()
        let result: NetworkJobResult<Job.Reply>
        do {
            result = try await runner.queue.run { try Self.exchange(job, with: runner.worker) }
        } catch {
            // Killing the worker also ends the thread's wait for it.
            runner.worker.process.send(SIGKILL)
            throw error
        }
        idleRunner = runner
        idleTimer?.cancel()
        idleTimer = scheduler.schedule(after: Self.idleTimeout) { [weak self] in self?.idleRunner = nil }
        return try result.get()
    }

    /// Runs `job` in a worker of its own, and blocks until it ends. It is for the command line.
    package nonisolated static func runBlocking<Job: NetworkJob>(_ job: Job) throws -> Job.Reply {
        try exchange(job, with: Worker(program: Worker.defaultProgram, mode: .network)).get()
    }

    private func takeRunner() throws -> Runner {
        if let runner = idleRunner.take(), runner.worker.process.poll() == nil { return runner }
        return Runner(worker: try Worker(program: program, mode: .network))
    }

    /// Sends the name of `job` and then its value, and blocks until the result arrives.
    private nonisolated static func exchange<Job: NetworkJob>(_ job: Job, with worker: Worker) throws
        -> NetworkJobResult<Job.Reply>
    {
        let channel = WorkerChannel(worker.socket)
        try channel.send(WorkerMessage(kind: 0, payload: Array(Job.name.utf8)))
        try channel.send(WorkerMessage(kind: 0, encoding: job))
        guard let message = try channel.receive(timeout: jobTimeout) else {
            throw TactusError(translatable("the server does not answer in time"), code: .timedOut)
        }
        return try message.decode(NetworkJobResult<Job.Reply>.self)
    }
}
