extension Scheduler {
    /// Suspends the task for `duration` on this scheduler's clock. Unlike `Task.sleep`, it starts no thread.
    ///
    /// - Throws: `CancellationError` if the task is cancelled.
    @MainActor
    package func sleep(for duration: Duration) async throws {
        let promise = Promise<Void>()
        let timer = schedule(after: duration) { promise.resolve() }
        defer { timer.cancel() }
        try await promise.value
    }
}

extension ManualClock {
    /// Advances the clock by `duration`, and lets pending main-actor tasks run before and after each timer.
    @MainActor
    package func run(for duration: Duration) async {
        let end = now + duration
        await runPendingTasks()
        while let deadline = nextDeadline, deadline <= end {
            advance(by: deadline - now)
            await runPendingTasks()
        }
        advance(by: end - now)
    }
}

/// Runs other main-actor tasks until each waits for a timer, a descriptor or another thread. It is for tests and
/// previews.
///
/// The runtime cannot report that its queue is empty, so this re-enqueues itself 16 times, which exceeds the longest
/// chain of tasks that resume one another.
@MainActor
package func runPendingTasks() async {
    runAllTasksOnMainThread()
    for _ in 0..<16 {
        await withCheckedContinuation { continuation in
            Task { @MainActor in continuation.resume() }
        }
    }
}
