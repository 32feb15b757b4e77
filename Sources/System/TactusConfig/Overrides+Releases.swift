import TactusCore

/// Access to the overrides by raw name and value, for a file that another release has written.
extension Overrides {
    /// Returns the values by saved name, or nil if the file is missing or damaged, or has a newer format.
    package func readValues() -> [String: String]? {
        guard let bytes = try? Files.read(file, limit: INIFile.sizeLimit) else { return nil }
        let (values, _, isDamaged) = recoverValues(bytes)
        guard !isDamaged, values[Self.formatKey].map({ Int($0) ?? .max }) ?? 0 <= Self.format else { return nil }
        return values.filter { ![Self.formatKey, Self.heldKey].contains($0.key) }
    }

    /// Returns whether this release knows the setting `name`, and can parse `value`.
    package static func isReadable(name: String, value: String) -> Bool {
        (try? SettingRow.named(name.cut(at: "@").head).check(value)) != nil
    }

    /// Writes each value without validation. A nil value removes the override.
    package func replaceValues(_ values: [(name: String, value: String?)]) throws {
        if !values.isEmpty { try write(Dictionary(values) { $1 }) }
    }
}
