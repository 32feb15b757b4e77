import TactusCommandLine
import TactusControl
import TactusCore
import TactusHost
import TactusUpdates

/// The `update` commands, which install a new system in the other slot of the card image, and roll it back.
enum UpdateCommands {
    private static let restart = Option("--restart", help: "Restart into the update once it is installed")

    static let all: [CommandSpec] = [
        CommandSpec(
            "update status", summary: "Show the running version, and the state of any update",
            options: [.json, .socket], examples: ["update status"]
        ) { call in
            let kiosk = try connect(call)
            call.report(try kiosk?.query(["update", "status"]) ?? UpdateReply(), orLines: describe)
        },
        CommandSpec(
            "update install", "[FILE]", summary: "Install an update bundle while the music plays",
            details: "With no FILE, it installs the update that 'update check' found. The next restart starts it.",
            options: [restart, .json, .socket], examples: ["update install tactus-0.4.0.raucb --restart"]
        ) { call in
            var reply = try perform(["install"] + call.arguments.map(CurrentProcess.absolute), call)
            if call.has(restart) { reply = try perform(["restart"], call) }
            call.report(reply) { call.has(restart) ? ["Restarting."] : describe($0) }
        },
        CommandSpec(
            "update check", summary: "Download the bundle at update.url, and show what is new",
            options: [.json, .socket], examples: ["update check"]
        ) { call in
            call.report(try perform(["check"], call)) {
                $0.state == "idle" ? ["There is no newer version."] : describe($0)
            }
        },
        CommandSpec(
            "update restart", summary: "Restart into the update that has been installed", options: [.socket],
            examples: ["update restart"]
        ) { _ = try perform(["restart"], $0) },
        CommandSpec(
            "update rollback", summary: "Restart into the previous version, and keep all data",
            details: "If an update is waiting for a restart, it cancels that update instead.", options: [.socket],
            examples: ["update rollback"]
        ) { call in
            let reply = try perform(["rollback"], call)
            let isRestarting = reply.state == "restart_required" || !reply.committed
            CurrentProcess.printLine(isRestarting ? "Restarting." : "The waiting update is cancelled.")
        },
        CommandSpec(
            "update dismiss", summary: "Clear the notice that an update did not start", options: [.socket],
            examples: ["update dismiss"]
        ) { _ = try perform(["dismiss"], $0) },
    ]

    /// Connects to the kiosk. Returns nil if none is running and the system has no slots, so that none is needed.
    private static func connect(_ call: Invocation) throws -> ControlClient? {
        Machine.local.isImage ? try call.kiosk() : try call.kioskIfRunning()
    }

    /// Sends the request `update WORDS`, shows its progress on a terminal, and returns the final status.
    private static func perform(_ words: [Path], _ call: Invocation) throws -> UpdateReply {
        guard let kiosk = try connect(call) else { throw UpdateError.noSlots }
        let showsProgress = Terminal.isInteractive && !call.has(.json)
        func showProgress(_ text: String) {
            if showsProgress { try? FileDescriptor.standardOutput.write(Array("\r\u{1b}[K\(text)".utf8)) }
        }
        defer { showProgress("") }
        var lastReply = UpdateReply()
        try kiosk.watch(["update"] + words, for: UpdateReply.self) { reply in
            lastReply = reply
            showProgress(reply.percent.map { "\(reply.state): \($0)%" } ?? "")
            return true
        }
        return lastReply
    }

    private static func describe(_ reply: UpdateReply) -> [String] {
        guard reply.supported else { return ["Tactus \(reply.version): \(UpdateError.noSlots)"] }
        func format(_ release: UpdateReply.Release) -> String { "\(release.version), build \(release.build)" }
        let running = format(.init(version: reply.version, build: reply.build ?? ""))
        let state =
            switch reply.state {
            case "available": "available; run 'tactus update install'"
            case "restart_required": "installed; run 'tactus update restart'"
            default: reply.state + (reply.percent.map { ", \($0)%" } ?? "")
            }
        let rows: [(label: String, value: String?)] = [
            ("Running", "\(running), in slot \(reply.slot ?? "")" + (reply.committed ? "" : ", on trial")),
            ("Previous", reply.previous.map(format)),
            ("Did not start", reply.failed.map(format)),
            ("Update", reply.update.map { "\(format($0)): \(state)" } ?? (reply.state == "idle" ? nil : state)),
            ("Last error", reply.error),
        ]
        let notes = reply.update?.notes?.lines.map { "  " + $0.printable } ?? []
        return Terminal.columns(rows.compactMap { row in row.value.map { [row.label, $0] } }) + notes
    }
}
