import Glibc
import TactusCommandLine
import TactusControl
import TactusCore
import TactusHost
import TactusPrivilegedHelper

/// The `logs` command, which prints the kiosk's recent log, or the journal if no kiosk is running.
enum LogsCommand {
    private static let follow = Option("--follow", short: "-f", help: "Go on printing new lines")
    private static let lines = Option("--lines", short: "-n", value: "N", help: "Only the last N lines")

    static let spec = CommandSpec(
        "logs", summary: "Show the kiosk's log", details: "With no kiosk running it shows the service's journal.",
        options: [follow, lines, .json, .socket], examples: ["logs -n 50", "logs --follow"]
    ) { call in
        let count = try call.value(of: lines, expected: "a number of lines") { UInt16($0).map(Int.init) } ?? 1000
        let kiosk: ControlClient
        do throws(TactusError) {
            kiosk = try call.kiosk()
        } catch {
            let entries = call.has(.socket) ? [] : journal(lastLines: count)
            guard !entries.isEmpty else { throw error }
            return show(entries, call)
        }
        var entries = try kiosk.query(["logs"], for: LogReply.self).lines
        show(entries.suffix(count), call)
        var last = 0
        while call.has(follow) {
            last = entries.last?.number ?? last
            Thread.sleep(for: .milliseconds(300))
            entries = try kiosk.query(["logs", "\(last)"], for: LogReply.self).lines
            if !entries.isEmpty { show(entries, call) }
        }
    }

    /// Returns the last `count` lines of the service's journal, or none if it is absent or unreadable.
    static func journal(lastLines count: Int) -> [LogLineReply] {
        // The service's user, which creates reports for the settings pages, can read the journal only via the helper.
        let text =
            try? PrivilegedHelperClient.isAvailable && geteuid() != 0
            ? PrivilegedHelperClient.perform(.readJournal).text : Journal.readLastLines(count)
        return (text ?? "").lines.compactMap { try? JSON(parsing: $0.utf8) }.suffix(count).map { entry in
            var line = LogLineReply()
            line.time = (entry["__REALTIME_TIMESTAMP"].string.flatMap { Int($0) } ?? 0) / 1_000_000
            line.message = entry["MESSAGE"].string
            line.fromSystemd = entry["_PID"].string == "1"
            return line
        }
    }

    static func line(for entry: LogLineReply) -> String {
        let time = formatLocalTime(entry.time, as: "%F %T")
        let level = entry.level == "info" ? "" : entry.level + ": "
        return "\(time) \(level)\(entry.message ?? "")".printable
    }

    private static func show(_ entries: [LogLineReply], _ call: Invocation) {
        var reply = LogReply()
        reply.lines = entries
        call.report(reply) { _ in entries.map(line) }
    }
}
