import Glibc
import Synchronization
import TactusAccess
import TactusCore

/// The error that ends a session. No `ACK` is sent for it.
struct ConnectionClosed: Error {}

/// The state that a client's thread shares with the main actor, and the bridge from that thread to the server.
final class MPDClientHandle: Sendable {
    private struct State {
        var policy: AccessPolicy
        /// The changes that `idle` has not reported yet.
        var pendingChanges: Set<IdleSubsystem> = []
        var isClosed = false
    }

    private final class SharedResult<Value: Sendable>: Sendable {
        let result = Mutex<Result<Value, any Error>?>(nil)
    }

    let socket: FileDescriptor
    /// The event that wakes the client's thread for a change, the result of `callServer`, or `close`.
    let wakeup: Wakeup
    /// The channels of client-to-client messages to which the client subscribes.
    @MainActor var channels: Set<String> = []
    @MainActor var unreadMessages: [(channel: String, text: String)] = []
    @MainActor private weak var server: MPDServer?
    private let state: Mutex<State>

    @MainActor init(socket: FileDescriptor, server: MPDServer, policy: AccessPolicy) throws {
        self.socket = socket
        self.server = server
        state = Mutex(State(policy: policy))
        wakeup = try Wakeup()
    }

    /// A copy of the service layer's policy, which the server keeps current.
    var policy: AccessPolicy {
        get { state.withLock { $0.policy } }
        set { state.withLock { $0.policy = newValue } }
    }

    /// Adds `changes` to those that the next `idle` reports.
    func notify(_ changes: Set<IdleSubsystem>) {
        state.withLock { $0.pendingChanges.formUnion(changes) }
        wakeup.signal()
    }

    /// Removes and returns the pending changes that are in `subsystems`.
    func takeChanges(among subsystems: Set<IdleSubsystem>) -> Set<IdleSubsystem> {
        wakeup.clear()
        return state.withLock { state in
            defer { state.pendingChanges.subtract(subsystems) }
            return state.pendingChanges.intersection(subsystems)
        }
    }

    /// Shuts the socket down, which ends the session. It may be called from any thread.
    func close() {
        state.withLock { $0.isClosed = true }
        shutdown(socket.raw, Int32(SHUT_RDWR))
        wakeup.signal()
    }

    /// Runs `body` on the main actor, and blocks the client's thread until it returns. `close` cancels it.
    func callServer<Value: Sendable>(_ body: @escaping @MainActor @Sendable (MPDServer) async throws -> Value) throws
        -> Value
    {
        let shared = SharedResult<Value>()
        let task = Task { @MainActor in
            do {
                guard let server else { throw ConnectionClosed() }
                let value = try await body(server)
                shared.result.withLock { $0 = .success(value) }
            } catch {
                shared.result.withLock { $0 = .failure(error) }
            }
            wakeup.signal()
        }
        while true {
            wakeup.clear()
            if let result = shared.result.withLock({ $0 }) { return try result.get() }
            guard !state.withLock({ $0.isClosed }) else {
                task.cancel()
                throw ConnectionClosed()
            }
            _ = wakeup.descriptor.waitUntilReadable(timeout: nil)
        }
    }
}
