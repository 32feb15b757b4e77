import TactusCore
import TactusPlayerAPI
import TactusServices

extension RequestHandler {
    /// Handles `POST player`.
    func controlPlayer() async throws {
        let name = try request.parseText("command")
        if name == "undo" { return try await session.queue.undo(for: clientID) }
        try await session.queue.perform(parseCommand(named: name))
    }

    /// Handles `GET queue`, which lists the entries in playback order.
    func listQueue() throws -> QueuePageReply {
        let queue = session.queue.queue
        let items = try request.parsePage().clamped(to: queue.indices).map { orderIndex in
            QueueItemReply(queue[queue.index(atOrderIndex: orderIndex)])
        }
        return QueuePageReply(count: queue.count, items: items, empty: EmptyStateReply(.makeQueueState(in: session)))
    }

    /// Handles `POST queue`. An entry is named by its id, which an edit by another client cannot invalidate.
    func editQueue() async throws {
        try await session.queue.perform(session.queue.prepare(parseQueueEdit()), for: clientID)
    }

    private func parseQueueEdit() throws -> QueueEdit {
        let action = try request.parseText("action")
        if action == "clear" { return .clear }
        guard let index = session.queue.index(ofEntry: try request.parseCount("id")) else {
            throw APIError(404, translatable("that is no longer in the queue"))
        }
        switch action {
        case "play": return .play(index: index)
        case "remove": return .remove(index: index)
        case "move":
            let orderIndex = session.queue.queue.shuffled?.firstIndex(of: Int32(index)) ?? index
            return .move(from: orderIndex, to: try request.parseCount("to"), in: .playback)
        default: throw request.makeUnknownValueError("action")
        }
    }

    private func parseCommand(named name: String) throws -> Command {
        switch name {
        case "play": return .play
        case "pause": return .pause
        case "toggle": return .togglePause
        case "stop": return .stop
        case "next": return .next
        case "previous": return .previous
        case "resume": return .resumeQueue
        case "seek": return .seek(.seconds(try request.parseNumber("value")))
        case "jump": return .seek(.offset(try request.parseNumber("value")))
        case "sleep_after_chapter": return .sleepAfterChapter
        case "speed": return .setSpeed(try request.parseNumber("value"))
        case "volume": return .setVolume(min(100, try request.parseCount("value")))
        case "mute": return .setMuted(try request.parseFlag("value"))
        case "shuffle": return .setShuffle(try request.parseFlag("value"))
        case "repeat":
            guard let mode = RepeatMode(rawValue: try request.parseText("value")) else {
                throw request.makeUnknownValueError("value")
            }
            return .setRepeat(mode)
        case "sleep":
            let minutes = min(24 * 60, try request.parseCount("value"))
            return .setSleepTimer(minutes == 0 ? nil : .seconds(minutes * 60))
        default: throw request.makeUnknownValueError("command")
        }
    }
}
