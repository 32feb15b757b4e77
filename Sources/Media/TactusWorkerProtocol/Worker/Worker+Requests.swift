import TactusCore

extension Worker {
    /// The time without a message after which a worker that runs one long request counts as hung.
    private static let eventTimeout = Duration.seconds(120)

    /// Sends `request`, and passes each of the worker's messages to `handleEvent` until that returns a result.
    /// Cancelling the task kills the worker.
    ///
    /// - Parameters:
    ///   - request: It travels on the socket and is no argument, so it may hold a password.
    ///   - timeoutMessage: The message of the error if the worker hangs.
    @MainActor
    package func run<Event: Decodable, Value: Sendable>(
        _ request: some Encodable, loop: EventLoop, timeoutMessage: Message,
        handleEvent: @escaping @MainActor (Event) throws -> Value?
    ) async throws -> Value {
        let result = Promise<Value>()
        var watchdog: Timer?
        func restartWatchdog() {
            watchdog?.cancel()
            watchdog = loop.schedule(after: Self.eventTimeout) {
                result.reject(TactusError(timeoutMessage, code: .timedOut))
            }
        }
        let connection = WorkerConnection(
            self, loop: loop,
            onMessage: { message in
                restartWatchdog()
                do {
                    if let value = try handleEvent(message.decode(Event.self)) { result.resolve(value) }
                } catch { result.reject(error) }
            },
            onEnd: { result.reject(TactusError("the download worker has exited", code: .workerCrashed)) })
        defer { withExtendedLifetime(connection) { watchdog?.cancel() } }
        connection.send(WorkerMessage(kind: 0, encoding: request))
        restartWatchdog()
        return try await result.value
    }
}
