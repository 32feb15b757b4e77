/// An owner of main-actor tasks, which it cancels on request or when it is deallocated.
@MainActor
package final class TaskScope {
    private var tasks: [Int: Task<Void, Never>] = [:]
    private var lastTaskID = 0

    package init() {}

    deinit {
        for task in tasks.values { task.cancel() }
    }

    /// Whether any task has neither finished nor been cancelled.
    package var isRunning: Bool { !tasks.isEmpty }

    /// Runs `operation` from the next iteration of the event loop, unless it is cancelled before then.
    /// An error other than `CancellationError` is logged.
    package func start(_ operation: @escaping @MainActor () async throws -> Void) {
        lastTaskID += 1
        tasks[lastTaskID] = Task { [weak self, id = lastTaskID] in
            do {
                try Task.checkCancellation()
                try await operation()
            } catch {
                if !(error is CancellationError) { Log.warning("\(error)") }
            }
            self?.tasks[id] = nil
        }
    }

    package func cancelAll() {
        let cancelled = tasks.values
        tasks = [:]
        for task in cancelled { task.cancel() }
    }
}

/// An owner of at most one main-actor task. Starting a task cancels the previous one, so no stale result is applied.
@MainActor
package final class TaskSlot {
    private let scope = TaskScope()

    package init() {}

    /// Whether the latest task has neither finished nor been cancelled.
    package var isRunning: Bool { scope.isRunning }

    /// Cancels the previous task, and runs `operation` as `TaskScope.start(_:)` does.
    package func start(_ operation: @escaping @MainActor () async throws -> Void) {
        scope.cancelAll()
        scope.start(operation)
    }

    package func cancel() { scope.cancelAll() }
}
