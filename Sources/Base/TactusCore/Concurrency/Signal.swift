/// A registration of an observer or a watch, which ends when it is cancelled or deallocated.
public final class Subscription {
    private var onCancel: (() -> Void)?

    package init(onCancel: @escaping () -> Void) { self.onCancel = onCancel }

    deinit { cancel() }

    /// Ends the registration now, without waiting for deallocation.
    public func cancel() {
        let onCancel = onCancel
        self.onCancel = nil
        onCancel?()
    }
}

/// A synchronous event source for one thread. Observers receive each value in the order of their registration.
package final class Signal<Value> {
    private final class Observer {
        /// Returns false if the observer's owner has been deallocated.
        let receive: (Value) -> Bool
        var isRemoved = false
        let hasOwner: Bool
        weak var owner: AnyObject?

        init(owner: AnyObject?, receive: @escaping (Value) -> Bool) {
            self.owner = owner
            self.receive = receive
            hasOwner = owner != nil
        }

        var isExpired: Bool { hasOwner && owner == nil }
    }

    private var observers: [Observer] = []

    package init() {}

    /// Whether the signal has no live observers.
    package var isEmpty: Bool { observers.allSatisfy(\.isExpired) }

    /// Calls `handler` with each value until the returned subscription is cancelled or deallocated.
    package func observe(_ handler: @escaping (Value) -> Void) -> Subscription {
        let observer = Observer(owner: nil) { value in
            handler(value)
            return true
        }
        observers.append(observer)
        return Subscription { [weak self, weak observer] in
            if let observer { self?.remove(observer) }
        }
    }

    /// Calls `handler` with `owner` and each value until `owner` is deallocated. The signal holds `owner` weakly.
    package func observe<Owner: AnyObject>(_ owner: Owner, _ handler: @escaping (Owner, Value) -> Void) {
        for observer in observers where observer.isExpired { remove(observer) }
        observers.append(
            Observer(owner: owner) { [weak owner] value in
                guard let owner else { return false }
                handler(owner, value)
                return true
            })
    }

    /// Calls `handler` with `owner` at each emission until `owner` is deallocated.
    package func observe<Owner: AnyObject>(_ owner: Owner, _ handler: @escaping (Owner) -> Void) {
        observe(owner) { (owner: Owner, _: Value) in handler(owner) }
    }

    /// Calls every current observer with `value`, except one that an earlier observer removes.
    package func emit(_ value: Value) {
        for observer in observers where !observer.isRemoved {
            if !observer.receive(value) { remove(observer) }
        }
    }

    private func remove(_ observer: Observer) {
        observer.isRemoved = true
        // Releasing a handler may cancel other subscriptions, so it must not happen while the array is being mutated.
        withExtendedLifetime(observer) { observers.removeAll { $0 === observer } }
    }
}

extension Signal where Value == Void {
    package func emit() { emit(()) }
}

extension Signal where Value: Sendable {
    /// Returns the next value that is emitted.
    ///
    /// - Throws: `CancellationError` if the task is cancelled first.
    @MainActor
    @discardableResult
    package func next() async throws -> Value {
        let promise = Promise<Value>()
        let subscription = observe { promise.resolve($0) }
        defer { subscription.cancel() }
        return try await promise.value
    }
}
