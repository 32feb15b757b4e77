import TactusCommandLine
import TactusConfig
import TactusControl
import TactusControlRoutes
import TactusCore
import TactusMPD

/// The `config` commands. They act through the running kiosk, or on the files if none is running.
enum ConfigCommands {
    private static let locationOptions: [Option] = [.config, .stateDirectory, .socket]
    private static let names = Settings.table.map(\.name)

    static let all: [CommandSpec] = [
        CommandSpec(
            "config show", summary: "List every setting, its value and where that came from",
            options: [.json] + locationOptions,
            examples: ["config show"]
        ) { call in
            call.report(try current(call)) { reply in
                Terminal.columns(reply.settings.map { [$0.name, $0.value, $0.source] }) + reply.problems.map(line)
            }
        },
        CommandSpec(
            "config get", "NAME", summary: "Print one setting's value", options: [.json] + locationOptions,
            examples: ["config get volume.max"], completions: names
        ) { call in
            let row = try SettingRow.named(call.texts[0])
            let setting =
                try kiosk(for: call)?.query(["config", "get", Path(row.name)])
                ?? SettingReply(row, in: call.settingsSources().load(), revealingSecret: true)
            call.report(setting) { [$0.value.printable] }
        },
        CommandSpec(
            "config set", "NAME VALUE | NAME=VALUE", summary: "Change a setting, at once and for good",
            details: "It is saved in the state folder, and wins over the configuration file.", options: locationOptions,
            examples: ["config set volume.max 70", "config set ui.auto_hide off"], completions: names
        ) { call in
            let (row, value) = try assignment(call.texts.joined(separator: "="))
            try change(row, to: value, call)
        },
        CommandSpec(
            "config unset", "NAME", summary: "Undo 'config set' for one setting", options: locationOptions,
            examples: ["config unset volume.max"], completions: names
        ) { try change(try .named($0.texts[0]), to: nil, $0) },
        CommandSpec(
            "config check", "[FILE]", summary: "Check the configuration, or one file",
            options: [.json] + locationOptions,
            examples: ["config check", "config check draft.conf"], run: check),
        .forwarded("config reload", summary: "Have the kiosk read its configuration again, without stopping the music"),
        CommandSpec(
            "config defaults", summary: "Print a configuration file with every setting explained",
            examples: ["config defaults > ~/.config/tactus/tactus.conf"]
        ) { _ in CurrentProcess.printLine(Settings.defaultFile) },
    ]

    /// Parses and validates `text` of the form `SECTION.KEY=VALUE`.
    static func assignment(_ text: String) throws(TactusError) -> (row: SettingRow, value: String) {
        let parts = text.split(separator: "=", maxSplits: 1, omittingEmptySubsequences: false).map(String.init)
        guard parts.count == 2 else { throw .usage("'\(text)' has no value. Write it like volume.max=70.") }
        let row = try SettingRow.named(parts[0])
        // A relative file name is made absolute, because the kiosk has a different working directory.
        let isFile = row.name == Settings.keys.audioEQ.name && (try? row.check(parts[1])) == nil
        let file = isFile && Files.exists(Path(parts[1])) ? CurrentProcess.absolute(Path(parts[1])) : nil
        return (row, try row.check(file?.description ?? parts[1]))
    }

    /// Returns the running kiosk, unless `call` names files other than those that the kiosk reads.
    private static func kiosk(for call: Invocation) throws -> ControlClient? {
        if let file = call[.config] { try requireConfiguration(file) }
        guard let kiosk = try call.kioskIfRunning() else { return nil }
        let sources = try kiosk.query(["config", "sources"], for: SettingsSourcesReply.self)
        let isSameInstance = [(Option.config, sources.file), (.stateDirectory, sources.stateDir)].allSatisfy {
            option, path in
            call[option].map { path == CurrentProcess.absolute($0) } ?? true
        }
        return isSameInstance ? kiosk : nil
    }

    static func requireConfiguration(_ file: Path) throws(TactusError) {
        guard Files.exists(file) else {
            throw .usage("there is no configuration file \(file). 'tactus config defaults' prints one to start from.")
        }
    }

    private static func current(_ call: Invocation) throws -> SettingsReply {
        try kiosk(for: call)?.query(["config", "show"]) ?? SettingsReply(call.settingsSources().load())
    }

    /// Saves `value`, and warns if the result prevents opening the settings on the screen.
    private static func change(_ row: SettingRow, to value: String?, _ call: Invocation) throws {
        try save(row, as: value, call)
        guard row.group == .visitors || row.name == Settings.keys.uiFocus.name else { return }
        var settings = Settings()
        for reply in try current(call).settings {
            // The reply masks the PIN. `screenLockout` checks only that one is set, so "0000" substitutes for it.
            let value = reply.name == Settings.keys.uiVisitorPIN.name && !reply.value.isEmpty ? "0000" : reply.value
            try? settings.set(.named(reply.name), to: value, from: .commandLine)
        }
        if let lockout = settings.screenLockout {
            CurrentProcess.printError("tactus: warning: the settings cannot be opened on the screen. \(lockout).")
        }
    }

    private static func save(_ row: SettingRow, as value: String?, _ call: Invocation) throws {
        guard let kiosk = try kiosk(for: call) else {
            // Without a kiosk, a redacted URL can be resolved only against the setting's current value.
            let stored = Path(call.settingsSources().load().text(of: row))
            let value = try value.map {
                try Path($0).isRedacted ? Path($0).findOriginal(among: [stored]).description : $0
            }
            do { return try call.settingsSources().save(row, as: value) } catch {
                guard TactusError(error).code != .usage else { throw error }
                throw TactusError(
                    "\(TactusError(error).description). Start the kiosk and try again, or name a writable --state-dir.")
            }
        }
        try kiosk.call(
            value.map { ["config", "set", Path(row.name), Path($0)] } ?? ["config", "unset", Path(row.name)])
    }

    private struct CheckResult: Encodable {
        let ok: Bool
        let problems: [SettingErrorReply]
    }

    private static func check(_ call: Invocation) throws {
        var settings = Settings()
        if let file = call.arguments.first {
            settings.read(file, mustExist: true)
            settings.readEqualiserFile()
        } else {
            if let file = call[.config] { try requireConfiguration(file) }
            settings = call.settingsSources().load()
        }
        // `mpd.password` may be set in the overrides file, so `mpd.listen` is validated with the overrides applied.
        var inUse = settings
        inUse.read(call.settingsSources().overrides.file)
        inUse.mpdListen = settings.mpdListen
        do { try MPDServer.check(inUse) } catch {
            settings.reportError(to: Settings.keys.mpdListen.row, error: TactusError("\(error.description)."))
        }
        let errors = settings.errors
        call.report(CheckResult(ok: errors.isEmpty, problems: SettingsReply(settings).problems)) { _ in
            errors.isEmpty ? ["The configuration is valid."] : []
        }
        guard errors.isEmpty else {
            throw TactusError.usage("\(errors.map(\.description).joined(separator: "\n"))")
        }
    }

    private static func line(for error: SettingErrorReply) -> String {
        Terminal.styled("\(error.file)\(error.line.map { ":\($0)" } ?? ""): \(error.message)".printable, .red)
    }
}
