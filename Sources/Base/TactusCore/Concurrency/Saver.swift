/// A writer that saves off the UI thread, and retries after an error because space on a full disk may be freed.
@MainActor
package final class Saver {
    package typealias Write = @Sendable () throws -> Void

    /// One write attempt. It is a class so that `===` distinguishes the latest attempt from earlier ones.
    private final class PendingWrite: Sendable {
        let run: Write

        init(_ run: @escaping Write) { self.run = run }
    }

    package nonisolated static let retryDelay = Duration.seconds(15)

    /// The error of the latest write, until a write succeeds.
    package private(set) var error: TactusError? { didSet { if error != oldValue { changes.emit() } } }
    /// Emitted when `error` changes.
    package let changes = Signal<Void>()

    private let queue: BackgroundQueue
    private let clock: any Scheduler
    private var retryTimer: Timer?
    /// The latest write, until it has succeeded.
    private var pendingWrite: PendingWrite?

    package init(queue: BackgroundQueue, clock: any Scheduler) {
        self.queue = queue
        self.clock = clock
    }

    /// Enqueues `write` at once. It replaces any write that is being retried, so it must save all unsaved state.
    package func save(_ write: @escaping Write) { startAttempt(write, continuation: nil) }

    /// Saves as `save(_:)` does, and waits for the first attempt.
    ///
    /// - Throws: The error of the first attempt. The retries continue.
    package func saveAndWait(_ write: @escaping Write) async throws {
        if let error = await saveAndReturnError(write) { throw error }
    }

    /// Saves as `save(_:)` does, and returns the error of the first attempt, or nil. It ignores cancellation.
    package func saveAndReturnError(_ write: @escaping Write) async -> TactusError? {
        await withCheckedContinuation { startAttempt(write, continuation: $0) }
    }

    /// Retries the pending write once, and blocks until the queue is idle or `timeout` passes.
    package func flush(timeout: Duration) {
        if let pendingWrite { queue.enqueue { try? pendingWrite.run() } }
        queue.drain(timeout: timeout)
    }

    private func startAttempt(_ write: @escaping Write, continuation: CheckedContinuation<TactusError?, Never>?) {
        let attempt = PendingWrite(write)
        retryTimer?.cancel()
        pendingWrite = attempt
        queue.enqueue { [weak self] in
            let error = Result(catching: write).error.map { TactusError($0) }
            Task { @MainActor [weak self] in
                if self?.pendingWrite === attempt { self?.finishAttempt(write, error: error) }
                continuation?.resume(returning: error)
            }
        }
    }

    private func finishAttempt(_ write: @escaping Write, error: TactusError?) {
        if error == nil {
            pendingWrite = nil
        } else {
            retryTimer = clock.schedule(after: Self.retryDelay) { [weak self] in self?.save(write) }
        }
        self.error = error
    }
}
