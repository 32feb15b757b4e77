import TactusCore
import TactusPrivilegedHelper
import TactusUIComponents

/// Runs blocking `work` on a temporary thread called `name`, and returns its result even if the task is cancelled.
@MainActor
func runBlocking<Value: Sendable, Failure: Error>(
    named name: String = "system", _ work: @escaping @Sendable () throws(Failure) -> Value
) async throws(Failure) -> Value {
    try await BackgroundQueue(name: name).runToCompletion(work)
}

extension PrivilegedHelperClient {
    /// Performs `request` without blocking the UI thread.
    @MainActor
    @discardableResult
    static func send(_ request: PrivilegedRequest) async throws -> PrivilegedReply {
        try await runBlocking { try perform(request) }
    }
}

extension ChildProcess.Output {
    /// Throws an error with the text of `standardError` if the process failed.
    func requireSuccess() throws {
        guard succeeded else { throw TactusError(Message(verbatim: standardError.trimmed)) }
    }
}

extension PlayerHUD {
    func logAndReport(_ error: any Error) {
        Log.warning("\(error)")
        report(error)
    }
}

extension TaskScope {
    /// Starts `operation`, and logs and shows its error.
    func start(reportingTo hud: PlayerHUD, _ operation: @escaping @MainActor () async throws -> Void) {
        start {
            do { try await operation() } catch let error where !(error is CancellationError) { hud.logAndReport(error) }
        }
    }
}
