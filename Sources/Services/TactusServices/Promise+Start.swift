import TactusCore

extension Promise where Value == Void {
    /// Starts `operation` in a main-actor task, and returns a promise of its outcome.
    static func start(_ operation: @escaping @MainActor () async throws -> Void) -> Promise<Void> {
        let promise = Promise<Void>()
        Task {
            do { promise.resolve(try await operation()) } catch { promise.reject(error) }
        }
        return promise
    }
}
