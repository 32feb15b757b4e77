import TactusCore

/// A non-blocking connection to a worker, on an event loop. Releasing it kills the worker.
package final class WorkerConnection {
    private let worker: Worker
    private let connection: Connection

    /// - Parameter onEnd: Called once if the worker exits or sends an oversized message, but not when this is released.
    package init(
        _ worker: Worker, loop: EventLoop, onMessage: @escaping (WorkerMessage) -> Void, onEnd: @escaping () -> Void
    ) {
        self.worker = worker
        connection = Connection(worker.socket, loop: loop)
        connection.onClose = onEnd
        connection.onReceive = { [weak self] in
            // `onMessage` may release `self`.
            while let message = self?.takeMessage() { onMessage(message) }
        }
    }

    package var processID: Int32 { worker.process.id }

    /// Whether reading is suspended, which blocks the worker once the socket's buffer is full.
    package var isPaused: Bool {
        get { connection.isPaused }
        set { connection.isPaused = newValue }
    }

    package func send(_ message: WorkerMessage) { connection.send(message.wireBytes) }

    private func takeMessage() -> WorkerMessage? {
        do {
            return try WorkerMessage.take(from: &connection.received)
        } catch {
            Log.warning(error.description)
            connection.close()
            return nil
        }
    }
}
