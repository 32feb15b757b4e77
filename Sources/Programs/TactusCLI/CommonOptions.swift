import TactusCommandLine
import TactusConfig
import TactusControl
import TactusCore
import TactusUIComponents

extension Option {
    static let socket = Option("--socket", value: "PATH", help: "The kiosk's control socket; also TACTUS_SOCKET")
    static let config = Option("--config", value: "FILE", help: "The configuration file")
    /// The options that select an instance and its files.
    static let locations: [Option] = [.socket, .config, .stateDirectory]
    static let stateDirectory = Option(
        "--state-dir", value: "DIR", help: "Where settings, queue and catalogue are kept")
}

extension Invocation {
    /// Connects to the running kiosk. Throws an error with the code `kioskNotRunning` if there is none.
    func kiosk() throws(TactusError) -> ControlClient { try ControlClient(socket: self[.socket]) }

    /// Connects to the running kiosk, or returns nil if there is none.
    func kioskIfRunning() throws(TactusError) -> ControlClient? {
        do {
            return try kiosk()
        } catch {
            guard error.code == .kioskNotRunning else { throw error }
            return nil
        }
    }

    /// Returns the sources named by `--config` and `--state-dir`, else those of the running kiosk, else the defaults.
    func settingsSources() -> SettingsSources {
        let running = try? kiosk().query(["config", "sources"], for: SettingsSourcesReply.self, timeout: .seconds(2))
        var sources = SettingsSources(
            file: self[.config] ?? running?.file,
            stateDirectory: self[.stateDirectory] ?? running?.stateDir ?? SettingsSources.likelyStateDirectory)
        if !has(.config), !has(.stateDirectory) { sources.commandLine = running?.commandLine ?? [:] }
        return sources
    }
}

extension CommandSpec {
    /// Returns a command that sends its name and arguments to the kiosk, and prints nothing.
    static func forwarded(
        _ name: String, _ arguments: String = "", summary: String, details: String = "", examples: [String]? = nil,
        completions: [String] = []
    ) -> CommandSpec {
        CommandSpec(
            name, arguments, summary: summary, details: details, options: [.socket], examples: examples ?? [name],
            completions: completions
        ) { try $0.kiosk().call(makeRoute(name) + $0.arguments) }
    }

    /// Returns a command that sends its arguments to the kiosk as absolute paths, and prints those that it skipped.
    static func forwardingPaths(
        _ name: String, _ arguments: String = "", summary: String, details: String = "", examples: [String]? = nil
    ) -> CommandSpec {
        CommandSpec(
            name, arguments, summary: summary, details: details, options: [.socket], examples: examples ?? [name]
        ) {
            try $0.send(makeRoute(name), paths: $0.arguments[...])
        }
    }

    /// Returns a command that fetches a list from the route `name`, and prints it with `Invocation.printList`.
    static func listing<Row: Reply>(
        _ name: String, _ arguments: String = "", summary: String, key: String, emptyText: String? = nil,
        examples: [String]? = nil, columns: @escaping @Sendable (Row) -> [String?]
    ) -> CommandSpec {
        CommandSpec(name, arguments, summary: summary, options: [.json, .socket], examples: examples ?? [name]) {
            try $0.printList(
                makeRoute(name), $0.arguments, key: key, emptyText: emptyText ?? "No \(key).", columns: columns)
        }
    }

    /// Returns the control route that has the same words as the command `name`.
    static func makeRoute(_ name: String) -> [Path] { name.split(separator: " ").map { Path(String($0)) } }
}
