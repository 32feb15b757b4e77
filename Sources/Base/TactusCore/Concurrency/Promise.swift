/// A result that is set once, and that any number of main-actor tasks can await.
@MainActor
package final class Promise<Value: Sendable> {
    private var result: Result<Value, any Error>?
    private var waiters: [(id: Int, continuation: CheckedContinuation<Result<Value, any Error>, Never>)] = []
    private var lastWaiterID = 0

    package init() {}

    package var isSettled: Bool { result != nil }

    /// Sets the value. Only the first call of `resolve` or `reject` has an effect.
    package func resolve(_ value: Value) { settle(with: .success(value)) }

    /// Sets the error. Only the first call of `resolve` or `reject` has an effect.
    package func reject(_ error: any Error) { settle(with: .failure(error)) }

    /// The value, once it is set. Throws the rejection's error, or `CancellationError` if the task is cancelled.
    package var value: Value {
        get async throws {
            try Task.checkCancellation()
            if let result { return try result.get() }
            lastWaiterID += 1
            let id = lastWaiterID
            let result = await withTaskCancellationHandler {
                await withCheckedContinuation { waiters.append((id, $0)) }
            } onCancel: {
                Task { @MainActor in self.cancelWaiter(id) }
            }
            try Task.checkCancellation()
            return try result.get()
        }
    }

    private func settle(with result: Result<Value, any Error>) {
        guard self.result == nil else { return }
        self.result = result
        for waiter in waiters { waiter.continuation.resume(returning: result) }
        waiters = []
    }

    private func cancelWaiter(_ id: Int) {
        guard let index = waiters.firstIndex(where: { $0.id == id }) else { return }
        waiters.remove(at: index).continuation.resume(returning: .failure(CancellationError()))
    }
}

extension Promise where Value == Void {
    package func resolve() { resolve(()) }
}
