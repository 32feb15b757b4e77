import TactusCore

/// The layers that settings are read from. In increasing precedence: the file, the overrides, the command line.
package struct SettingsSources: Sendable {
    package static let systemFile: Path = "/etc/tactus/tactus.conf"
    package static let serviceStateDirectory: Path = "/var/lib/tactus"

    package let file: Path
    package let stateDirectory: Path
    /// The validated values from the command line, by setting name.
    package var commandLine: [String: String] = [:]
    /// The sound card that `audio.device = auto` resolved to.
    var automaticOutput: String?
    /// Whether inaccessible files trigger the fail-safe values. False for commands, whose user may lack read access.
    var isForKiosk = false
    /// Whether `file` was given explicitly, in which case the kiosk reports an error if it is missing.
    private let isFileNamed: Bool
    private let equaliserCache: EqualiserCache

    /// Makes the sources, with the default location for a `file` or `stateDirectory` that is nil.
    package init(file: Path?, stateDirectory: Path?) {
        let own = Self.userDirectory("XDG_CONFIG_HOME", else: ".config") / "tactus.conf"
        self.file = file.map(CurrentProcess.absolute) ?? (Files.exists(own) ? own : Self.systemFile)
        self.stateDirectory = stateDirectory.map(CurrentProcess.absolute) ?? Self.ownStateDirectory
        isFileNamed = file != nil
        equaliserCache = EqualiserCache(stateDirectory: self.stateDirectory)
    }

    /// The state directory of a kiosk that this process would start.
    package static var ownStateDirectory: Path {
        CurrentProcess.environment("STATE_DIRECTORY") ?? userDirectory("XDG_STATE_HOME", else: ".local/state")
    }

    /// The state directory that a command uses when no kiosk is running.
    package static var likelyStateDirectory: Path {
        !Files.exists(ownStateDirectory) && Files.exists(serviceStateDirectory)
            ? serviceStateDirectory : ownStateDirectory
    }

    package var overrides: Overrides { Overrides(stateDirectory: stateDirectory) }

    /// Saves an override while no kiosk is running, or removes it if `input` is nil.
    ///
    /// - Throws: A usage error for an invalid value.
    package func save(_ row: SettingRow, as input: String?) throws {
        try overrides.apply(load().changes(setting: row, to: try input.map { try row.check($0) }))
    }

    /// Reads all the layers. It blocks on the disk.
    package func load() -> Settings {
        var settings = Settings()
        settings.read(file, mustExist: isForKiosk && isFileNamed)
        if isForKiosk ? Files.isDirectory(stateDirectory) : Files.exists(overrides.file) {
            settings.read(overrides.file)
        }
        for row in Settings.table {
            if let text = commandLine[row.name] { try? settings.set(row, to: text, from: .commandLine) }
        }
        settings.selectOutput(named: settings.audioDevice == "auto" ? automaticOutput : settings.audioDevice)
        settings.readEqualiserFile(cache: equaliserCache, updatesCache: isForKiosk)
        return settings
    }

    private static func userDirectory(_ variable: String, else homeSubpath: Path) -> Path {
        (CurrentProcess.environment(variable) ?? (CurrentProcess.environment("HOME") ?? "/var/empty") / homeSubpath)
            / "tactus"
    }
}

extension Settings {
    /// Returns the overrides to write, by saved name. Removing a per-output value also removes the general one, which
    /// would otherwise apply.
    func changes(setting row: SettingRow, to text: String?) -> [String: String?] {
        var changes: [String: String?] = [savedName(of: row): text]
        if text == nil { changes[row.name] = .some(nil) }
        return changes
    }
}
