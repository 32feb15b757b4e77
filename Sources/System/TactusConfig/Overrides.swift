import TactusCore
import TactusDSP

/// `settings.conf` in the state directory, which stores the changes made by `tactus config set` and on the screen.
package struct Overrides: Sendable {
    static let fileName: Path = "settings.conf"
    static let formatKey = "tactus.format"
    /// The key that lists the `SettingRow.protective` settings that may have been lost when this file was damaged. Each
    /// keeps its fail-safe value until it is set again.
    static let heldKey = "tactus.held"
    static let format = 1
    private static let header = "# Written by 'tactus config set' and the settings screen. Keep the last line."
    private static let footer = "# End of the settings."

    package let file: Path

    package init(stateDirectory: Path) { file = stateDirectory / Self.fileName }

    /// Saves `input` as the value of `row`, or removes the override if it is nil. Unknown names in the file are kept.
    ///
    /// - Throws: A usage error for a value that could not be read back.
    package func set(_ row: SettingRow, to input: String?) throws {
        try apply([row.name: try input.map { try row.check($0) }])
    }

    /// Writes `changes`, validated values keyed by `Settings.savedName`, to the file. A nil value removes an override.
    func apply(_ changes: [String: String?]) throws {
        for case (let name, let text?) in changes where name.cut(at: "@").head == Settings.keys.audioEQ.name {
            guard case .file(let file) = EqualiserSpec(text) else { continue }
            do { _ = try APOFile(file) } catch { throw TactusError.usage("\(error). Nothing has changed.") }
        }
        try write(changes)
    }

    /// Writes `changes` as `apply` does, without checking that an equaliser's file can be read.
    func write(_ changes: [String: String?]) throws {
        let old = Files.exists(file) ? try Files.read(file, limit: INIFile.sizeLimit) : nil
        let (bytes, isDamaged) = try merge(changes, into: old)
        try Files.createDirectory(file.parent)
        // The files may contain a password, so they are not world-readable.
        if isDamaged, let old { try Files.replace(Files.unusedPath(for: file), with: old, mode: 0o660) }
        try Files.replace(file, with: bytes, mode: 0o660)
    }

    /// Returns the contents of the file after `changes`, and whether its `old` contents were damaged.
    func merge(_ changes: [String: String?], into old: [UInt8]?) throws -> (bytes: [UInt8], isDamaged: Bool) {
        var (values, held, isDamaged) = old.map(recoverValues) ?? ([:], [], false)
        for (name, text) in changes { values[name] = text }
        held.subtract(changes.keys)
        // Once the owner switches visitor mode off, its directory, PIN and permissions have no effect.
        if changes[Settings.keys.uiVisitor.name] == "off" {
            held.subtract(SettingGroup.visitors.rows.map(\.name))
        }
        // The Bluetooth volume cap has no effect while Bluetooth is off.
        if changes.keys.contains(Settings.keys.volumeMax.name), values[Settings.keys.bluetoothEnabled.name] != "on" {
            held.remove(Settings.keys.bluetoothVolumeMax.name)
        }
        values[Self.heldKey] = held.isEmpty ? nil : held.sorted().joined(separator: ", ")
        return (try Self.text(of: values), isDamaged)
    }

    /// Returns whether `bytes` are a prefix of `header`, or start with `header` and lack `footer`.
    static func isTruncated(_ bytes: [UInt8]) -> Bool {
        header.utf8.starts(with: bytes) || bytes.starts(with: header.utf8) && bytes.firstRange(of: footer.utf8) == nil
    }

    /// Returns the settings that a `heldKey` entry lists, or all protective ones if the list is invalid. Returns nil
    /// for any other entry.
    static func rows(heldBy entry: INIFile.Entry) -> [SettingRow]? {
        guard entry.name == heldKey else { return nil }
        let names = entry.value?.split(separator: ",").map(\.trimmed) ?? []
        let rows = SettingRow.protective.filter { names.contains($0.name) }
        return rows.count == names.count && !rows.isEmpty ? rows : SettingRow.protective
    }

    static func explanation(ofHeld names: String) -> TactusError {
        TactusError(
            "this file was damaged, so these stay safe: \(names)",
            code: .usage, advice: "Name each in 'tactus config set' or 'unset' to free it.")
    }

    /// Returns the readable values in `bytes`, the names that keep fail-safe values, and whether `bytes` are damaged.
    func recoverValues(_ bytes: [UInt8]) -> (values: [String: String], held: Set<String>, isDamaged: Bool) {
        let entries = INIFile(bytes).entries
        var settings = Settings()
        settings.read(bytes, from: file)
        let isDamaged = Self.isTruncated(bytes) || entries.contains { $0.value == nil }
        let held =
            isDamaged
            ? SettingRow.protective.filter { settings.origin(of: $0) == .failSafe }
            : entries.compactMap(Self.rows(heldBy:)).flatMap { $0 }
        let values = Dictionary(entries.compactMap { entry in entry.value.map { (entry.name, $0) } }) { $1 }
        return (values, Set(held.map(\.name)), isDamaged)
    }

    /// Serialises `values` as the whole file, and throws a usage error if it could not be parsed back.
    static func text(of values: [String: String]) throws(TactusError) -> [UInt8] {
        let sorted = values.filter { $0.key != formatKey }.sorted { $0.key < $1.key }
        let lines =
            [header, "\(formatKey) = \(values[formatKey] ?? String(format))"]
            + sorted.map { "\($0.key) = \(INIFile.escape($0.value))" } + [footer]
        let bytes = Array((lines.joined(separator: "\n") + "\n").utf8)
        guard bytes.count <= INIFile.sizeLimit else {
            throw .usage(
                "that would take the settings over the limit of \(INIFile.sizeLimit >> 10) KiB. Nothing has changed.")
        }
        guard INIFile(bytes).entries.dropFirst().map(\.value) == sorted.map(\.value) else {
            throw .usage("that value holds invisible characters, and could not be read back. Nothing has changed.")
        }
        return bytes
    }
}
