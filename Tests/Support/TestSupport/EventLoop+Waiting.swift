import TactusCore

extension EventLoop {
    /// Runs the loop and pending main-actor tasks until `condition` holds.
    ///
    /// - Throws: An error with the code `timedOut` if `timeout` passes first.
    @MainActor
    package func waitUntil(
        timeout: Duration = .seconds(30), file: String = #fileID, line: Int = #line,
        _ condition: @MainActor () throws -> Bool
    ) async throws {
        let deadline = now + timeout
        while true {
            await runPendingTasks()
            if try condition() { return }
            guard now < deadline else {
                throw TactusError("the condition at \(file):\(line) is false after \(timeout)", code: .timedOut)
            }
            runIteration(until: now + .milliseconds(1))
        }
    }
}
