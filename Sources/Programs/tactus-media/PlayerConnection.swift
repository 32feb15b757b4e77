import TactusCore
import TactusWorkerProtocol

/// The playback worker's end of its socket. Sending blocks while the player's buffer is full.
final class PlayerConnection {
    private static let heartbeatInterval = Duration.milliseconds(500)

    private let channel = WorkerChannel()
    /// The player's tag on the current request. Each outgoing message repeats it, so stale ones can be discarded.
    private var generation: UInt32 = 0
    /// The latest unhandled request. It replaces earlier ones, so a burst of seeks collapses to the last.
    private var pendingRequest: (generation: UInt32, request: PlaybackRequest)?
    private var samples: [UInt8] = []
    private var lastSendTime = Duration.uptime
    private var isClosed = false

    /// Blocks until a request arrives. Returns nil once the player has closed the socket.
    func nextRequest() -> PlaybackRequest? {
        receive(timeout: pendingRequest == nil ? nil : .zero)
        guard !isClosed, let next = pendingRequest else { return nil }
        if next.generation != generation { samples = [] }
        generation = next.generation
        pendingRequest = nil
        return next.request
    }

    /// Sends a heartbeat if one is due. Returns false if the current job is cancelled. Call it often during work.
    func reportProgress() -> Bool {
        if .uptime - lastSendTime > Self.heartbeatInterval { send(.progress) }
        receive(timeout: .zero)
        return pendingRequest == nil && !isClosed
    }

    func send(_ event: PlaybackEvent) {
        flush()
        transmit(.event(event))
    }

    /// Buffers the interleaved samples `more`, and sends only full messages, to wake the player less often.
    func queue(_ more: [Int32], channels: Int) {
        more.withUnsafeBytes { samples.append(contentsOf: $0) }
        let full = PlaybackMessage.sampleLimit / channels * channels * 4
        var rest = samples[...]
        while rest.count >= full {
            transmit(.samples(rest.prefix(full)))
            rest = rest.dropFirst(full)
        }
        if rest.count < samples.count { samples = Array(rest) }
    }

    /// Asks the player for a new worker, and waits for it to close the connection.
    func requestRestart() {
        flush()
        try? channel.send(.restartRequest)
        while nextRequest() != nil {}
    }

    func flush() {
        if !samples.isEmpty { transmit(.samples(samples[...])) }
        samples = []
    }

    private func transmit(_ message: PlaybackMessage) {
        do { try channel.send(message.encoded(generation: generation)) } catch { isClosed = true }
        lastSendTime = .uptime
    }

    private func receive(timeout: Duration?) {
        var timeout = timeout
        do {
            while !isClosed, let wire = try channel.receive(timeout: timeout) {
                if case (let generation, .request(let request)) = try PlaybackMessage.decode(wire) {
                    pendingRequest = (generation, request)
                }
                timeout = .zero
            }
        } catch {
            isClosed = true
        }
    }
}
