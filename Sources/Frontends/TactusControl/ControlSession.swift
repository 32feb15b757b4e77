import TactusCore

/// The server's side of one connection to the control socket. It runs one request at a time, and at most one in each
/// iteration of the event loop.
@MainActor
final class ControlSession {
    /// The number of unsent bytes above which a client of a stream counts as stalled, and is disconnected.
    private static let maxStreamBacklog = 1 << 20
    private static var lastConnectionID = 0

    let id: Int
    /// Emits the session when its connection closes.
    let closures = Signal<ControlSession>()
    /// The time of the last request or interim reply.
    private(set) var lastActivity: Duration

    private let connection: Connection
    private let routes: ControlRoutes
    private let loop: EventLoop
    private var scope: ControlScope?
    private var current: (request: ControlRequest, task: Task<Void, Never>)?
    private var nextRequestTimer: Timer?
    /// The number of received bytes that are known to contain no newline.
    private var scannedCount = 0
    private var hasInputEnded = false

    init(_ connection: Connection, routes: ControlRoutes, loop: EventLoop) {
        Self.lastConnectionID += 1
        id = Self.lastConnectionID
        self.connection = connection
        self.routes = routes
        self.loop = loop
        lastActivity = loop.now
        connection.onReceive = { [weak self] in self?.startNextRequest() }
        connection.onDrain = { [weak self] in self?.startNextRequest() }
        connection.onEndOfInput = { [weak self] in
            self?.hasInputEnded = true
            self?.startNextRequest()
        }
        connection.onClose = { [weak self] in self?.handleClose() }
    }

    func close() { connection.close() }

    /// Cancels the running handler if its request is cancellable and the client has disconnected.
    func cancelRequestIfDisconnected() {
        if !connection.isOpen, let current, current.request.isCancellable { current.task.cancel() }
    }

    private func handleClose() {
        if current == nil { routes.disconnections.emit(id) }
        cancelRequestIfDisconnected()
        closures.emit(self)
    }

    private func startNextRequest() {
        lastActivity = loop.now
        // Back pressure: a client that has not read its last reply gets no other, and is not read from.
        let isBusy = current != nil || connection.backlog > 0 || nextRequestTimer?.isPending == true
        connection.isPaused = isBusy && !connection.received.isEmpty
        guard connection.isOpen, !isBusy, let words = readRequestLine() else { return }
        let request = ControlRequest(arguments: words, session: self)
        current = (request, Task { sendFinalReply(await run(request)) })
    }

    /// Removes the first complete line from the input and returns its words. Without one, it closes the connection if
    /// the input has ended or exceeds `ControlProtocol.maxRequestSize`.
    private func readRequestLine() -> [Path]? {
        if let end = connection.received[scannedCount...].firstIndex(of: ControlProtocol.newline) {
            defer { connection.received.removeFirst(end + 1) }
            scannedCount = 0
            return ControlProtocol.decodeWords(in: connection.received[..<end])
        }
        scannedCount = connection.received.count
        if scannedCount > ControlProtocol.maxRequestSize {
            connection.received = []
            scannedCount = 0
            let error = TactusError.usage("the request is over the limit of \(ControlProtocol.maxRequestSize) bytes.")
            connection.send(WireReply(error: error).bytes)
            connection.finish()
        } else if hasInputEnded {
            connection.finish()
        }
        return nil
    }

    private func run(_ request: ControlRequest) async -> WireReply {
        do {
            guard request.arguments.first == "restrict", scope == nil else {
                return try await routes.dispatch(request, scope: scope)
            }
            scope = try request.argument(1, expected: "a scope, such as screen", ControlScope.init)
            return WireReply(JSON.null)
        } catch {
            return WireReply(error: TactusError(error))
        }
    }

    func sendInterimReply(_ reply: WireReply) {
        lastActivity = loop.now
        connection.backlog > Self.maxStreamBacklog ? close() : connection.send(reply.bytes)
    }

    private func sendFinalReply(_ reply: WireReply) {
        connection.send(reply.bytes)
        current = nil
        guard connection.isOpen else { return routes.disconnections.emit(id) }
        if hasInputEnded || !connection.received.isEmpty {
            nextRequestTimer = loop.schedule(after: .zero) { [weak self] in self?.startNextRequest() }
        }
    }
}
