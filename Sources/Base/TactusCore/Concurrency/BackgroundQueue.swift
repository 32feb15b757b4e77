import Glibc
import Synchronization

/// A serial queue for blocking work. Its thread starts with the first job and ends when the queue is deallocated.
package final class BackgroundQueue: Sendable {
    /// The state that the queue shares with its thread.
    private final class Jobs: @unchecked Sendable {
        let pending = Mutex<[@Sendable () -> Void]>([])
        let unfinishedCount = Atomic(0)
        let hasThread = Atomic(false)
        /// Posted once for each job, and once more to end the thread.
        let semaphore = UnsafeMutablePointer<sem_t>.allocate(capacity: 1)

        init() { sem_init(semaphore, 0, 0) }

        deinit {
            sem_destroy(semaphore)
            semaphore.deallocate()
        }

        func runUntilClosed() {
            while true {
                guard sem_wait(semaphore) == 0 else { continue }
                guard let job = pending.withLock({ $0.isEmpty ? nil : $0.removeFirst() }) else { return }
                job()
                unfinishedCount.subtract(1, ordering: .releasing)
            }
        }
    }

    private final class CancellationFlag: Sendable {
        let isSet = Atomic(false)
    }

    private let name: String
    private let jobs = Jobs()

    /// - Parameter name: The name of the thread.
    package init(name: String) { self.name = name }

    deinit { sem_post(jobs.semaphore) }

    /// Whether every enqueued job has finished.
    package var isIdle: Bool { jobs.unfinishedCount.load(ordering: .acquiring) == 0 }

    /// Runs `work` after all earlier jobs, without waiting for it.
    package func enqueue(_ work: @escaping @Sendable () -> Void) {
        jobs.unfinishedCount.add(1, ordering: .relaxed)
        jobs.pending.withLock { $0.append(work) }
        sem_post(jobs.semaphore)
        if !jobs.hasThread.exchange(true, ordering: .relaxed) { Thread.start(name) { [jobs] in jobs.runUntilClosed() } }
    }

    /// Runs `work` after all earlier jobs and returns its result.
    ///
    /// - Throws: `CancellationError` if the task is cancelled, which skips `work` unless it has begun.
    @MainActor
    @discardableResult
    package func run<Value: Sendable>(_ work: @escaping @Sendable () throws -> Value) async throws -> Value {
        let promise = Promise<Value>()
        let cancellation = CancellationFlag()
        try Task.checkCancellation()
        enqueue {
            guard !cancellation.isSet.load(ordering: .relaxed) else { return }
            let result = Result(catching: work)
            Task { @MainActor in
                do { promise.resolve(try result.get()) } catch { promise.reject(error) }
            }
        }
        return try await withTaskCancellationHandler {
            try await promise.value
        } onCancel: {
            cancellation.isSet.store(true, ordering: .relaxed)
        }
    }

    /// Runs `work` after all earlier jobs and returns its result, even if the task is cancelled.
    @MainActor
    @discardableResult
    package func runToCompletion<Value: Sendable, Failure: Error>(
        _ work: @escaping @Sendable () throws(Failure) -> Value
    ) async throws(Failure) -> Value {
        let result: Result<Value, Failure> = await withCheckedContinuation { continuation in
            enqueue { continuation.resume(returning: Result(catching: work)) }
        }
        return try result.get()
    }

    /// Runs `work` on a temporary thread, for work that is rare or would delay the jobs of a shared queue.
    @MainActor
    @discardableResult
    package static func runOnNewThread<Value: Sendable>(
        named name: String, _ work: @escaping @Sendable () throws -> Value
    ) async throws -> Value {
        try await BackgroundQueue(name: name).run(work)
    }

    /// Blocks until the queue is idle or `timeout` passes. The UI thread calls it only during shutdown.
    package func drain(timeout: Duration = .seconds(3)) {
        let deadline = Duration.uptime + timeout
        while !isIdle, .uptime < deadline { Thread.sleep(for: .milliseconds(1)) }
    }
}
