import FoundationEssentials
import Glibc
import TactusBackup
import TactusCommandLine
import TactusControl
import TactusCore

/// The commands `backup`, `restore` and `factory-reset`.
enum BackupCommands {
    private static let yes = Option("--yes", help: "Do not ask first")
    private static let chunkSize = 256 << 10
    private static let timeout = Duration.seconds(120)

    static let all: [CommandSpec] = [
        CommandSpec(
            "backup", "FILE", summary: "Write all that you have made and set to one file",
            details: "It holds the settings, with any PIN and MPD password, and not the music.", options: [.socket],
            examples: ["backup kitchen.tactus"]
        ) { call in
            let file = CurrentProcess.absolute(call.arguments[0])
            let reply = try call.kiosk().exchange(["backup"], for: [String].self, timeout: timeout)
            for omission in reply.result ?? [] {
                CurrentProcess.printError("tactus: left out of the backup: \(omission.printable)")
            }
            let archive = reply.attachment
            // A device or a symbolic link, such as /dev/stdout, is written in place rather than replaced atomically.
            let isPlain = (try? Files.info(file))?.kind ?? .file == .file && Files.target(ofLink: file) == nil
            try isPlain ? Files.replace(file, with: archive, mode: 0o600) : Files.write(archive, to: file, mode: 0o600)
        },
        CommandSpec(
            "restore", "FILE", summary: "Replace all that you have made and set with a backup",
            details: "The player starts again. It asks first, if it is on a terminal.", options: [yes, .socket],
            examples: ["restore kitchen.tactus"]
        ) { call in
            let kiosk = try call.kiosk()
            let archive = try Files.read(call.arguments[0], limit: Backup.sizeLimit)
            do { _ = try Backup(archive: archive) } catch {
                throw TactusError("\(call.arguments[0]): \(error). Nothing has changed.")
            }
            if FileDescriptor.standardInput.isTerminal { try confirm("Replace", call) }
            for start in stride(from: 0, to: archive.count, by: chunkSize) {
                let piece = Data(archive[start...].prefix(chunkSize)).base64EncodedString()
                try kiosk.call(["restore", "piece", "\(start)", Path(piece)])
            }
            try restart(kiosk, by: ["restore", "finish"], call)
        },
        CommandSpec(
            "factory-reset", summary: "Erase all that you have made and set, and keep the music",
            details: "The configuration file, shares and board profiles stay as they are.", options: [yes, .socket],
            examples: ["factory-reset"]
        ) { call in
            let kiosk = try call.kiosk()
            try confirm("Erase", call)
            try restart(kiosk, by: ["factory-reset"], call)
        },
    ]

    /// Prompts whether to `verb` the user's data, and throws unless the user agrees. `--yes` skips the prompt.
    private static func confirm(_ verb: String, _ call: Invocation) throws {
        guard !call.has(yes) else { return }
        guard FileDescriptor.standardInput.isTerminal else {
            throw TactusError.usage("this cannot be undone. Add --yes to go on.")
        }
        CurrentProcess.printError("\(verb) the settings, playlists, stations, favourites and places in books? [y/N]")
        guard ["y", "yes"].contains(readLine()?.trimmed.lowercased()) else { throw TactusError("nothing has changed.") }
    }

    /// Sends `request`, which makes the kiosk restart, and returns once the new process answers.
    private static func restart(_ kiosk: ControlClient, by request: [Path], _ call: Invocation) throws {
        try kiosk.call(request, timeout: timeout)
        let deadline = Duration.uptime + timeout
        while (try? call.kiosk().call(["version"])) == nil {
            guard .uptime < deadline else {
                throw TactusError("the files have been replaced, but the kiosk has not come back. See 'tactus logs'.")
            }
            Thread.sleep(for: .milliseconds(50))
        }
    }
}
