import TactusCommandLine
import TactusCore
import TactusHost
import TactusNetwork
import TactusPrivilegedHelper
import TactusProvisioning

/// The `setup` commands, which change the board's configuration as root.
enum SetupCommands {
    private static let dryRun = Option("--dry-run", short: "-n", help: "Show the change, and make none")
    private static let root = Option("--root", value: "DIR", help: "Set up the card that is mounted at DIR")

    static let all: [CommandSpec] = [
        CommandSpec(
            "setup list", summary: "List the panels and sound boards that have a profile", options: [.json, root],
            examples: ["setup list"], run: list),
        CommandSpec(
            "setup apply", "PROFILE…", summary: "Set a Raspberry Pi up for a panel or sound board (needs sudo)",
            details: "It shows what it changes in config.txt, cmdline.txt and tactus.conf, and backs each up first. "
                + "A profile replaces an earlier one of its kind. A PROFILE with a slash in it is a file of your own.",
            options: [dryRun, root], examples: ["setup apply touch-display-2-7 hifiberry-dacplus quiet-boot"]
        ) { call in
            let setup = setup(for: call)
            let profiles = try call.arguments.map(setup.profile(named:))
            try applyChanges(setup.changes(applying: profiles), with: setup, call)
            for profile in profiles {
                let untried = profile.isTriedOnHardware ? nil : "These lines have not been tried on hardware."
                let notes = [untried, profile.note].compactMap { $0 }.joined(separator: " ")
                if !notes.isEmpty { CurrentProcess.printLine("\(profile.name): \(notes.printable)") }
            }
        },
        CommandSpec(
            "setup remove", "PROFILE…", summary: "Take a profile's lines out again (needs sudo)",
            options: [dryRun, root], examples: ["setup remove quiet-boot"]
        ) { call in
            let setup = setup(for: call)
            try applyChanges(setup.changes(removing: call.arguments.map(setup.profile(named:))), with: setup, call)
        },
        CommandSpec(
            "setup read-only", "[on|off|status]", summary: "Protect the system from power cuts (needs sudo)",
            details: "From the next start, changes to the system go to RAM and are forgotten. "
                + "State, /srv/music and all that can be set by touch are still saved. "
                + "Turn it off to upgrade or to change the rest of /etc. The Tactus image is always protected.",
            options: [.json], examples: ["setup read-only", "setup read-only off"],
            completions: ["on", "off", "status"], run: protect),
        CommandSpec(
            "setup boot-file", summary: "Take what tactus.txt on the boot partition asks for (systemd runs this)",
            details: "It restarts the device if a profile has changed.", examples: ["setup boot-file"]
        ) { _ in
            if try BootFileApplier(wifi: NetworkManager()).run() { try Power.restart() }
        },
        CommandSpec(
            "setup serve", summary: "Answer one of the player's requests, as root (systemd runs this)",
            examples: ["setup serve"]
        ) { _ in
            guard (try? Files.info("/proc/self/fd/0"))?.kind == .socket else {
                throw TactusError.usage("'setup serve' is for tactus-admin.socket, which hands it a connection.")
            }
            try PrivilegedHelper().handleRequest(.standardInput)
        },
    ]

    private static func setup(for call: Invocation) -> BoardSetup {
        BoardSetup(Machine.local.mounted(at: call[root] ?? "/"))
    }

    private static func list(_ call: Invocation) throws {
        let setup = setup(for: call)
        let profiles = try setup.profiles()
        let entries = profiles.map { profile -> JSON in
            [
                "name": profile.name, "kind": profile.kind.rawValue, "title": profile.title,
                "applied": setup.isApplied(profile), "tried_on_hardware": profile.isTriedOnHardware,
            ]
        }
        call.report(["profiles": entries]) { _ in
            Terminal.columns(
                profiles.map { [$0.name, $0.kind.rawValue, $0.title, setup.isApplied($0) ? "applied" : ""] })
        }
    }

    private static func applyChanges(_ changes: [FileChange], with setup: BoardSetup, _ call: Invocation) throws {
        guard !changes.isEmpty else { return CurrentProcess.printLine("Nothing to change.") }
        for change in changes {
            CurrentProcess.printLine(Terminal.styled(change.file.description.printable, .bold))
            for line in change.differences {
                CurrentProcess.printLine(Terminal.styled(line, line.hasPrefix("+") ? .green : .red))
            }
            CurrentProcess.printLine("")
        }
        guard !call.has(dryRun) else { return CurrentProcess.printLine("Nothing was changed, as --dry-run asks.") }
        for backup in try setup.apply(changes) {
            CurrentProcess.printLine("Kept a backup in \(backup.description.printable)")
        }
        CurrentProcess.printLine("Restart to use the change: sudo reboot")
    }

    private static func protect(_ call: Invocation) throws {
        let protection = RootProtection()
        switch call.texts.first ?? "on" {
        case "on": try protection.setEnabled(true)
        case "off": try protection.setEnabled(false)
        case "status": break
        case let word: throw TactusError.usage("'setup read-only' takes on, off or status, not '\(word)'.")
        }
        let state = protection.isEnabled ? "protected" : "writable"
        let isSettled = protection.isEnabled == protection.isActive
        call.report(["protected": protection.isActive, "protected_after_restart": protection.isEnabled]) { _ in
            if protection.hasFailed { return ["The root should be protected, but is not. See 'tactus doctor'."] }
            return [isSettled ? "The root is \(state)." : "The root will be \(state) after a restart: sudo reboot"]
        }
    }
}
