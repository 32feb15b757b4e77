import Glibc
import TactusCommandLine
import TactusControl
import TactusCore
import TactusDiagnostics

/// The `report` command, which archives diagnostic output after `SafeReport` has filtered it.
enum ReportCommand {
    private static let output = Option("--output", short: "-o", value: "FILE", help: "The same as naming the file")

    static let spec = CommandSpec(
        "report", "[FILE.tar.gz]", summary: "Write one archive to attach to a bug report",
        details:
            "It holds the diagnosis, devices, settings, status and log. Only numbers, our own words and the names of hardware go in: no password, address, title or path of music.",
        options: [output, .json, .config, .stateDirectory, .socket],
        examples: ["report", "report /tmp/no-sound.tar.gz"]
    ) { call in
        let archive = CurrentProcess.absolute(
            call.arguments.first ?? call[output] ?? "tactus-report-\(time(nil)).tar.gz")
        let parts = gather(call)
        try pack(parts, into: archive)
        call.report(["path": archive, "files": parts.keys.sorted()]) { _ in ["Wrote \(archive)".printable] }
    }

    @MainActor private static func gather(_ call: Invocation) -> [String: String] {
        /// Returns the JSON output of a command, or null if it prints none.
        func runCommand(_ words: Path...) -> JSON {
            let options = (try? CommandTable.tactus.parse(words).0.options) ?? []
            let locationOptions = [Option.config, .stateDirectory, .socket].filter { option in
                options.contains { $0.name == option.name }
            }
            var arguments = words + ["--json"]
            for option in locationOptions { if let value = call[option] { arguments += [Path(option.name), value] } }
            return (try? JSON(parsing: ChildProcess.run(CurrentProcess.findExecutable("tactus"), arguments).bytes))
                ?? .null
        }
        let settings = runCommand("config", "show")
        let safe = SafeReport(settings: settings)
        func log(_ entries: [LogLineReply]) -> String {
            entries.map { entry in
                var shown = entry
                if entry.fromSystemd != true { shown.message = safe.message(entry.message ?? "") }
                return LogsCommand.line(for: shown) + "\n"
            }.joined()
        }
        let system =
            ["tactus \(CurrentProcess.version)", (try? ChildProcess.run("uname", ["-srvm"]))?.text.trimmed]
            + ["/etc/os-release", "/proc/device-tree/model", "/proc/uptime", "/proc/meminfo"].map(Files.text)
        let answers = [
            "doctor.json": safe.diagnosis(runCommand("doctor")), "devices.json": runCommand("devices"),
            "settings.json": safe.settings(settings), "status.json": safe.status(runCommand("status")),
            "top.json": safe.status(runCommand("top")),
        ]
        let texts = [
            "system.txt": system.compactMap { $0 }.joined(separator: "\n") + "\n",
            "log.txt": log(LogReply.read(jsonText: runCommand("logs").jsonText.utf8)?.lines ?? []),
            "journal.txt": log(LogsCommand.journal(lastLines: 2000)),
        ]
        return texts.merging(answers.mapValues { "\($0)\n" }) { $1 }
    }

    private static func pack(_ parts: [String: String], into archive: Path) throws {
        let scratch = try Files.createTemporaryDirectory(CurrentProcess.temporaryDirectory / "tactus-report-")
        defer { try? Files.removeTree(scratch) }

        try Files.createDirectory(scratch / "tactus-report")
        for (name, text) in parts { try Files.write(Array(text.utf8), to: scratch / "tactus-report" / Path(name)) }
        let tar = try ChildProcess.run(
            "tar", ["--create", "--gzip", "--file=-", "--directory", scratch, "tactus-report"])
        guard tar.succeeded else { throw TactusError("tar failed: \(tar.standardError.trimmed)") }
        try Files.write(tar.bytes, to: archive)
    }
}
