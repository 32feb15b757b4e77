import TactusCommandLine
import TactusControl
import TactusCore

/// The `web` commands, which manage the web remote's paired clients.
enum WebCommands {
    private static let guest = Option("--guest", help: "With the visitors' rights, and not the owner's")

    static let all: [CommandSpec] = [
        CommandSpec(
            "web pair", summary: "Print a link that pairs one browser",
            details: "It works once, within 5 minutes. So does the code, which can be typed into the page instead.",
            options: [guest, .json, .socket], examples: ["web pair --guest"]
        ) { call in
            let reply = try call.kiosk().query(["web", "pair", role(in: call)], for: [String: String].self)
            call.report(reply) { _ in
                // Standard output has only the link, for scripts.
                CurrentProcess.printError("Open this link, or type the code \(reply["code"] ?? "") into the page.")
                return [reply["url"] ?? ""]
            }
        },
        CommandSpec(
            "web token", "NAME", summary: "Make a token for a script",
            details: "It is shown only now. An earlier token of that name ends.", options: [guest, .json, .socket],
            examples: ["web token doorbell"]
        ) { try $0.print("token", of: ["web", "token", $0.arguments[0], role(in: $0)]) },
        CommandSpec("web list", summary: "List the paired devices", options: [.json, .socket], examples: ["web list"]) {
            call in
            let reply = try call.kiosk().query(["web", "list"], for: [String: [PairedClientReply]].self)
            call.report(reply) { _ in
                let rows = reply.values.joined().map { [$0.name, $0.role] }
                return rows.isEmpty ? ["No devices."] : Terminal.columns(rows)
            }
        },
        .forwarded(
            "web revoke", "NAME", summary: "End a device's or a script's token", examples: ["web revoke doorbell"]),
    ]

    private static func role(in call: Invocation) -> Path { call.has(guest) ? "guest" : "owner" }
}

extension Invocation {
    fileprivate func print(_ key: String, of request: [Path]) throws {
        let reply = try kiosk().query(request, for: [String: String].self)
        report(reply) { _ in [reply[key] ?? ""] }
    }
}
