import TactusCore

/// The typed declaration of one setting in `SettingTable`: its `SettingRow`, value format and default.
package struct Setting<Value>: AnySetting {
    package let row: SettingRow
    let fallback: @Sendable () -> Value
    let format: ValueFormat<Value>

    /// - Parameters:
    ///   - id: The suffix of the view id. With nil, it is derived from the English `title`.
    ///   - group: The settings page. With nil, it is derived from `name`.
    init(
        _ name: String, title: Message, id: String? = nil, group: SettingGroup? = nil,
        risk: SettingRow.Risk? = nil, _ format: ValueFormat<Value>,
        default fallback: @autoclosure @escaping @Sendable () -> Value,
        failSafe: String? = nil, isSecret: Bool = false, isPerOutput: Bool = false, _ help: String
    ) {
        self.fallback = fallback
        self.format = format
        row = SettingRow(
            name: name, title: title,
            viewID: "settings."
                + (id ?? title.description.lowercased().replacing(" ", with: "_").replacing("'", with: "")),
            kind: format.kind, group: group ?? SettingGroup(ofSetting: name), risk: risk, help: help,
            expected: format.expected, choices: format.choices,
            takesFreeText: format.takesFreeText,
            defaultText: format.text(fallback()), failSafe: failSafe, isSecret: isSecret, isPerOutput: isPerOutput,
            canonical: { format.parse($0).map(format.text) })
    }

    package var name: String { row.name }

    /// Returns `value` in the syntax of the configuration file.
    package func text(for value: Value) -> String { format.text(value) }
}

/// A setting of any value type, so that the table's rows can be enumerated.
protocol AnySetting: Sendable {
    var row: SettingRow { get }
}

/// The type-erased description of a setting: its name, title, help, default and parser.
package struct SettingRow: Sendable {
    /// The kind of editor that the settings screen shows.
    package enum Kind: Equatable, Sendable {
        case toggle
        case choice([Choice])
        /// An integer, with plus and minus buttons that step through the associated values.
        case steps([Int], unit: String)
        /// Free text, with the associated values as suggestions.
        case suggestions([Choice])
        /// A directory of the library, or one of the associated choices.
        case directory([Choice])
        /// A directory, a track, a playlist or a station.
        case music
        /// Custom equaliser bands, or one of the associated presets.
        case equaliser([Choice])
        case permissions
        case hours
        case timeZone
        /// A name, for which the keyboard capitalises each word.
        case name
        case text
    }

    /// The reason that a change by touch must be confirmed.
    package enum Risk: Equatable, Sendable {
        /// The change may make the screen unusable, so it is reverted unless confirmed.
        case toScreen
        /// Selecting the associated value first shows `warning` in a confirmation dialog.
        case ofValue(String, warning: Message)
    }

    package struct Choice: Equatable, Sendable {
        /// The value as it is written in a file.
        package let value: String
        package let label: Message

        package init(_ value: String, label: Message) {
            self.value = value
            self.label = label
        }
    }

    /// The qualified name, `section.key`.
    package let name: String
    package let title: Message
    /// The id of the setting's row on the screen. It does not change when `title` does.
    package let viewID: String
    package let kind: Kind
    package let group: SettingGroup
    package let risk: Risk?
    package let help: String
    /// A description of the valid values.
    package let expected: Message
    let choices: [String]
    package let takesFreeText: Bool
    package let defaultText: String
    /// The value that applies if an invalid or damaged line may have set this setting.
    let failSafe: String?
    package let isSecret: Bool
    /// Whether each audio output has its own value, written as `section.key@output`.
    package let isPerOutput: Bool
    /// Returns the canonical spelling of a value, or nil if the value is invalid.
    let canonical: @Sendable (String) -> String?

    package var section: String { String(name.prefix { $0 != "." }) }
    package var key: String { String(name.dropFirst(section.count + 1)) }

    /// Returns the setting named `input`, once normalised, or throws a usage error that suggests the nearest name.
    package static func named(_ input: String) throws(TactusError) -> SettingRow {
        let name = INIFile.normalizeName(input)
        if let row = Settings.table.first(where: { $0.name == name }) { return row }
        throw .usage("there is no setting '\(input.prefix(80))'. Did you mean '\(nearest(to: name).name)'?")
    }

    /// Returns the setting that the misspelt `name` most probably means.
    static func nearest(to name: String) -> SettingRow {
        let mentions = { (words: [String]) in words.contains { name.contains($0) } }
        if mentions(["vol"]), mentions(["max", "limit", "cap"]) { return Settings.keys.volumeMax.row }
        // A typo near the end of a long name is unambiguous.
        let samePrefix = Settings.table.filter { $0.name.count > 12 && name.starts(with: $0.name.prefix(13)) }
        let nearestName = name.nearest(among: samePrefix.map(\.name))
        if let row = samePrefix.first(where: { $0.name == nearestName }) { return row }
        if mentions([".lock", "locked", "visitor"]), !mentions(["fold", "pin"]) { return Settings.keys.uiVisitor.row }
        if mentions([".pin", "_pin"]) { return Settings.keys.uiVisitorPIN.row }
        // The most common mistake is a valid key in the wrong section.
        let sameKey = Settings.table.filter { $0.key == name.split(separator: ".").last.map(String.init) }
        let candidates = sameKey.isEmpty ? Settings.table : sameKey
        let nearest = name.nearest(among: candidates.map(\.name))
        return candidates.first { $0.name == nearest } ?? candidates[0]
    }

    /// Returns the protective settings that the invalid `entry` may have been meant to set.
    static func findAffectedRows(for entry: INIFile.Entry) -> [SettingRow] {
        guard !entry.isDamaged else { return protective }
        let nearest = nearest(to: entry.name)
        guard nearest.name == Settings.keys.uiVisitor.name, entry.name != nearest.name else {
            return protective.filter { $0.name == nearest.name }
        }
        // A name such as `visitor_dir` is ambiguous, but its value distinguishes a directory from a PIN.
        let parts = [Settings.keys.uiVisitorDirectory.row, Settings.keys.uiVisitorPIN.row]
        let fitting = ([nearest] + parts).filter { entry.value.flatMap($0.canonical) != nil }
        return [nearest] + (fitting.isEmpty ? parts : fitting)
    }

    /// The settings that have a fail-safe value.
    static let protective = Settings.table.filter { $0.failSafe != nil }

    /// Returns the canonical spelling of a value, or throws a usage error that describes the valid values.
    package func check(_ input: String) throws(TactusError) -> String {
        let isOneLine = !input.unicodeScalars.contains { $0.value < 0x20 && $0 != "\t" }
        if isOneLine, let text = canonical(input.trimmed) { return text }
        let guess = input.contains(where: \.isLetter) ? input.nearest(among: choices) : nil
        let given = isSecret ? "that" : "'\(input.redacted.prefix(80))'"
        throw .usage("\(name) takes \(expected), not \(given).\(guess.map { " Did you mean '\($0)'?" } ?? "")")
    }
}
