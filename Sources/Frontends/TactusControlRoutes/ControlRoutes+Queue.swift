import TactusControl
import TactusCore
import TactusMedia
import TactusPlayerAPI
import TactusReplyMapping
import TactusServices

extension ControlRoutes {
    /// The number of tracks in a reply to `queue list`.
    private static let queuePageLength = 200

    /// Adds `play`, `undo` and the `queue` routes. Positions are zero-based indexes in unshuffled order.
    package func addQueueRoutes(session: ServiceSession) {
        let queue = session.queue
        func parsePosition(at index: Int, in request: ControlRequest) throws -> Int {
            let position = try request.argument(index, expected: "a position in the queue, from 0") { Int($0) }
            guard queue.queue.indices.contains(position) else {
                throw TactusError(
                    "the queue has no position \(position): it holds \(queue.queue.count), counted from 0.",
                    code: .notFound)
            }
            return position
        }
        func addEdit(_ name: String, _ parse: @escaping @MainActor (ControlRequest) throws -> QueueEdit) {
            register(name) { request -> Void in
                try await queue.perform(queue.prepare(parse(request)), for: request.client)
            }
        }

        register("play") { request -> AdditionReply? in
            guard request.arguments.isEmpty else {
                return try await session.play(session.resolveArguments(of: request), for: request)
            }
            try await queue.perform(.play)
            return nil
        }
        for (name, placement): (String, Command.Placement) in [("queue add", .end), ("queue next", .next)] {
            register(name) { request -> AdditionReply in
                let resolved = try await session.resolveArguments(of: request)
                try await queue.perform(.add(resolved.tracks, placement))
                return AdditionReply(resolved)
            }
        }
        addEdit("queue play") { .play(index: try parsePosition(at: 0, in: $0)) }
        addEdit("queue remove") { .remove(index: try parsePosition(at: 0, in: $0)) }
        addEdit("queue clear") { _ in .clear }
        addEdit("queue move") {
            .move(from: try parsePosition(at: 0, in: $0), to: try parsePosition(at: 1, in: $0), in: .list)
        }
        register("undo") { request -> Void in try await queue.undo(for: request.client) }
        disconnections.observe(queue) { queue, id in queue.discardUndo(for: .connection(id)) }
        register("queue list") { request -> QueueReply in
            let start = request.texts.first.flatMap { Int($0) } ?? 0
            var reply = QueueReply()
            reply.index = queue.status.queueIndex
            reply.length = queue.queue.count
            reply.tracks = queue.queue.dropFirst(max(0, start)).prefix(Self.queuePageLength).map {
                TrackReply($0.track)
            }
            return reply
        }
    }
}

extension ControlRequest {
    fileprivate var client: ClientID { .connection(connectionID) }
}

extension ServiceSession {
    /// Replaces the queue with the tracks of `resolved`. By default it keeps the shuffle mode.
    func play(
        _ resolved: ResolvedTracks, startMode: Command.QueueStartMode = .keepingShuffle(from: nil),
        for request: ControlRequest
    ) async throws -> AdditionReply {
        let tracks = try resolved.requiringTracks().tracks
        try await queue.perform(queue.prepare(.playTracks(tracks, startMode)), for: request.client)
        return AdditionReply(resolved)
    }

    /// Returns the tracks at the locations in the arguments of `request`, or throws if there are none.
    fileprivate func resolveArguments(of request: ControlRequest) async throws -> ResolvedTracks {
        let resolved = try await library.resolveTracks(at: request.arguments)
        let hint = "The queue is unchanged. Name a music file or folder that the kiosk's user can read."
        return try resolved.requiringTracks(hint: resolved.errors.isEmpty ? "there is no music there\n" + hint : hint)
    }
}

extension ResolvedTracks {
    /// Returns `self`, or throws an error that lists the first ten `errors` and then `hint` if `tracks` is empty.
    func requiringTracks(hint: String = "Nothing there can be played, so nothing has changed.") throws -> ResolvedTracks
    {
        guard tracks.isEmpty else { return self }
        let lines = errors.prefix(10).map(\.description) + [hint]
        throw TactusError(Message(verbatim: lines.joined(separator: "\n")), code: .notFound)
    }
}
