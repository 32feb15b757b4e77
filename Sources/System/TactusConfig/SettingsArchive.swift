import TactusCore
import TactusDSP

/// The settings in a backup: the overrides, and the values that came from the other sources. Every call blocks.
package struct SettingsArchive: Sendable {
    /// The command-line settings that are not archived: `memory:WxH` or `none` would disable another device's output.
    private static let excludedCommandLineNames = [Settings.keys.displayDevice.name, Settings.keys.audioDevice.name]
    private static let pictureExtensions: Set = ["bmp", "gif", "jpeg", "jpg", "png", "webp"]
    private static let rowsByName = Dictionary(Settings.table.map { ($0.name, $0) }) { first, _ in first }

    /// The contents of `settings.conf`, or nil if there is none.
    package let overrides: [UInt8]?
    /// The values from the configuration file and the command line, keyed by `Settings.savedName`.
    package let configuredValues: [String: String]

    package init(overrides: [UInt8]?, configuredValues: [String: String]) {
        self.overrides = overrides
        self.configuredValues = configuredValues
    }

    /// Captures the current settings of `sources`.
    ///
    /// - Parameters:
    ///   - savedOverrides: The contents of `settings.conf` on the disk.
    ///   - unsavedChanges: The changes to the overrides that have not been written yet.
    package init(sources: SettingsSources, savedOverrides: [UInt8]?, unsavedChanges: [String: String?]) throws {
        let settings = sources.load()
        var values = Self.readValues(in: sources.file)
        var changes = unsavedChanges
        let savedValues = Self.parseValues(savedOverrides ?? [])
        for (name, text) in sources.commandLine where !Self.excludedCommandLineNames.contains(name) {
            guard let row = Self.rowsByName[name] else { continue }
            let savedName = settings.savedName(of: row)
            guard !changes.keys.contains(savedName) else { continue }
            values[savedName] = text
            // Drops the override that the command line hides, since it would take precedence after a restore.
            if savedValues[savedName] != nil { changes[savedName] = .some(nil) }
        }
        overrides = changes.isEmpty ? savedOverrides : try sources.overrides.merge(changes, into: savedOverrides).bytes
        configuredValues = values
    }

    /// The equaliser files and the logo that the settings name.
    package var referencedFiles: Set<Path> { Set(fileValues.values) }

    /// Whether `bytes`, read from `file`, are an equaliser file or a picture. A backup holds no other file from outside
    /// the state directory, whatever path a setting gives.
    package static func isArchivable(_ bytes: [UInt8], from file: Path) -> Bool {
        pictureExtensions.contains(((try? Files.resolve(file)) ?? file).fileExtension)
            || (try? APOFile(bytes, from: file)) != nil
    }

    /// Returns the `settings.conf` to restore on the device `target`. A configured value becomes an override only
    /// if `target` has a different one, so that its own configuration file otherwise stays in effect.
    ///
    /// - Parameter relocatedFiles: The new path of each referenced file that is restored to another directory.
    package func makeOverrides(for target: SettingsSources, relocatedFiles: [Path: Path]) throws -> [UInt8]? {
        let savedValues = Self.parseValues(overrides ?? [])
        let targetValues = Self.readValues(in: target.file).merging(target.commandLine) { $1 }
        var changes: [String: String?] = [:]
        for (name, text) in Self.normalise(configuredValues.map { ($0.key, $0.value) }) where savedValues[name] == nil {
            if text != targetValues[name] ?? Self.rowsByName[name]?.defaultText { changes[name] = text }
        }
        for (name, file) in fileValues {
            if let newFile = relocatedFiles[file] { changes[name] = newFile.description }
        }
        return changes.isEmpty ? overrides : try target.overrides.merge(changes, into: overrides).bytes
    }

    /// The path in each setting that names a file, keyed by `Settings.savedName`.
    private var fileValues: [String: Path] {
        let names = [Settings.keys.audioEQ.name, Settings.keys.exhibitLogo.name]
        return configuredValues.merging(Self.parseValues(overrides ?? [])) { $1 }
            .filter { names.contains(String($0.key.cut(at: "@").head)) && $0.value.hasPrefix("/") }
            .mapValues { Path($0) }
    }

    private static func readValues(in file: Path) -> [String: String] {
        parseValues((try? Files.read(file, limit: INIFile.sizeLimit)) ?? [])
    }

    private static func parseValues(_ bytes: [UInt8]) -> [String: String] {
        guard bytes.count <= INIFile.sizeLimit else { return [:] }
        return normalise(INIFile(bytes).entries.compactMap { entry in entry.value.map { (entry.name, $0) } })
    }

    /// Returns the valid `assignments` in their canonical spelling, by saved name. The last for a name wins.
    private static func normalise(_ assignments: [(name: String, value: String)]) -> [String: String] {
        var values: [String: String] = [:]
        for assignment in assignments where assignment.value.utf8.count <= INIFile.sizeLimit {
            let (name, output) = assignment.name.cut(at: "@")
            guard let row = rowsByName[String(name)], output.isEmpty || row.isPerOutput,
                let text = try? row.check(assignment.value)
            else { continue }
            var settings = Settings()
            if !output.isEmpty { settings.selectOutput(named: String(output)) }
            values[settings.savedName(of: row)] = text
        }
        return values
    }
}
