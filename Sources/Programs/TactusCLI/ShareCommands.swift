import TactusCommandLine
import TactusCore
import TactusMounts

/// The `share` commands for SMB and NFS shares.
enum ShareCommands {
    private static let name = Option("--name", value: "NAME", help: "Mount it at /srv/shares/NAME")
    private static let user = Option("--user", value: "USER", help: "Log in to an SMB share as USER, not as a guest")

    static let all: [CommandSpec] = [
        CommandSpec(
            "share add", "ADDRESS", summary: "Add an SMB or NFS share to the library, read-only (needs sudo)",
            details:
                "With --user it asks for the password, or reads it from standard input. Only root can read it back. "
                + "Adding a share again replaces a login that its server refuses.",
            options: [name, user], examples: ["share add //nas/music --user music", "share add nas:/export/music"],
            run: add),
        CommandSpec(
            "share list", summary: "List the shares, and say which are offline", options: [.json],
            examples: ["share list"], run: list),
        CommandSpec(
            "share remove", "NAME", summary: "Stop using a share, and forget its password (needs sudo)",
            examples: ["share remove music"]
        ) { try Shares().remove(named: $0.texts[0]) },
        CommandSpec(
            "share monitor", "NAME", summary: "Keep a share mounted (systemd runs this)",
            examples: ["share monitor music"]
        ) { try ShareMonitor(name: $0.texts[0]).run() },
        CommandSpec(
            "share upgrade", summary: "Rewrite the units of shares from an earlier release (the package runs this)",
            examples: ["share upgrade"]
        ) { _ in
            for share in try Shares().upgradeUnits() { CurrentProcess.printLine("Upgraded the share \(share.name).") }
        },
    ]

    private static func add(_ call: Invocation) throws {
        let address = try ShareAddress(parsing: call.texts[0])
        let share = try Share(address, name: call[name]?.description ?? Shares().findRejectedShare(at: address)?.name)
        guard share.address.kind == .smb || !call.has(user) else {
            throw TactusError.usage("an NFS share takes no --user.")
        }
        try Shares().check(share)
        let login = try call[user].map { user in
            guard let password = Terminal.readPassword() else {
                throw TactusError.usage("--user needs a password on standard input.")
            }
            return try Shares.Login(user: user.description, password: password)
        }
        if let shareError = try Shares().add(share, login: login) {
            CurrentProcess.printLine(
                "\(share.address) is offline: \(shareError).\nIt will appear at \(share.path) when it answers.")
        } else {
            CurrentProcess.printLine("\(share.address) is mounted at \(share.path).")
        }
    }

    private static func list(_ call: Invocation) {
        let shares = Shares().all.map { share in
            let shareError = Shares().readError(of: share)
            let isOnline = shareError?.kind != .unreadable && Shares().isOnline(share)
            return (share: share, isOnline: isOnline, reason: isOnline ? nil : shareError?.description)
        }
        let entries = shares.map { share, isOnline, reason -> JSON in
            [
                "name": share.name, "address": share.address.description, "kind": share.address.kind.rawValue,
                "path": share.path, "online": isOnline, "reason": reason,
            ]
        }
        call.report(["shares": entries]) { _ in
            shares.isEmpty
                ? ["There are no shares. Add one with 'sudo tactus share add //HOST/SHARE'."]
                : Terminal.columns(
                    shares.map { [$0.name, $0.address.description, $1 ? "online" : "offline", $2 ?? ""] })
        }
    }
}
