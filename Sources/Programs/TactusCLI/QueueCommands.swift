import TactusCommandLine
import TactusControl
import TactusCore

/// The `queue` commands, which list and edit the running kiosk's play queue.
enum QueueCommands {
    static let all: [CommandSpec] = [
        CommandSpec(
            "queue", summary: "List the queue; positions start at 0", options: [.json, .socket], examples: ["queue"],
            run: list),
        CommandSpec(
            "queue list", summary: "The same as 'queue'", options: [.json, .socket], examples: ["queue list --json"],
            run: list),
        .forwardingPaths("queue add", "PATH…", summary: "Add to the end of the queue", examples: ["queue add *.flac"]),
        .forwardingPaths(
            "queue next", "PATH…", summary: "Add after the current track", examples: ["queue next encore.mp3"]),
        .forwarded("queue play", "POSITION", summary: "Play from a position in the queue", examples: ["queue play 3"]),
        .forwarded("queue move", "FROM TO", summary: "Move a track within the queue", examples: ["queue move 5 0"]),
        .forwarded("queue remove", "POSITION", summary: "Remove a track from the queue", examples: ["queue remove 2"]),
        .forwarded("queue clear", summary: "Stop, and empty the queue"),
    ]

    private static func list(_ call: Invocation) throws {
        let kiosk = try call.kiosk()
        var queue = QueueReply()
        var page: QueueReply
        repeat {
            page = try kiosk.query(["queue", "list", "\(queue.tracks.count)"])
            queue.tracks += page.tracks
        } while !page.tracks.isEmpty && queue.tracks.count < page.length
        queue.index = page.index
        queue.length = queue.tracks.count

        call.report(queue) { _ in
            let rows = queue.tracks.enumerated().map { position, track -> [String] in
                let marker = position == queue.index ? ">" : " "
                return ["\(marker) \(position)", track.duration?.clockTime ?? "", StatusCommand.name(of: track)]
            }
            return rows.isEmpty ? ["The queue is empty."] : Terminal.columns(rows)
        }
    }
}
