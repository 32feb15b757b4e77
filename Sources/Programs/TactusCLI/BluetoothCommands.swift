import TactusCommandLine
import TactusControl

/// The `bluetooth` commands, which list and remove pairings.
enum BluetoothCommands {
    static let all: [CommandSpec] = [
        CommandSpec(
            "bluetooth list", summary: "List the paired phones, headphones and speakers",
            details: "Pairing is done on the screen.", options: [.json, .socket], examples: ["bluetooth list"]
        ) { call in
            let reply = try call.kiosk().query(["bluetooth", "list"], for: [String: [BluetoothDeviceReply]].self)
            call.report(reply) { _ in
                let rows = reply.values.joined().map {
                    [$0.address, $0.name, $0.connected ? "connected" : "", $0.output ?? ""]
                }
                return rows.isEmpty ? ["No devices."] : Terminal.columns(rows)
            }
        },
        .forwarded(
            "bluetooth forget", "ADDRESS|NAME", summary: "End a device's pairing",
            examples: ["bluetooth forget 00:11:22:33:44:55"]),
    ]
}
