import TactusAccess
import TactusConfig
import TactusCore
import TactusLocalization
import TactusMedia
import TactusViewModels

/// The mapping from a setting's kind to a control.
extension SettingListForm {
    private static let otherChoiceID = "other"
    private static let connectionSettingNames = [Settings.keys.webListen.name, Settings.keys.webHost.name]

    /// Returns the row of the setting `key`.
    subscript<Value>(key: KeyPath<SettingTable, Setting<Value>>, help help: String? = nil) -> FormRow {
        makeRow(Settings.keys[keyPath: key].row).help(help)
    }

    func makeRow(_ row: SettingRow) -> FormRow {
        makeControlRow(row).screenOnly(Self.connectionSettingNames.contains(row.name) ? .cutsConnection : nil)
    }

    private func makeControlRow(_ row: SettingRow) -> FormRow {
        let title = row.title.localized
        let value = settings.text(of: row)
        if let reason = systemInfo.unavailable[row.name] { return .info(row.viewID, title, value: reason.localized) }
        let dependencies = dependencies
        switch systemInfo.choices[row.name].map(SettingRow.Kind.choice) ?? row.kind {
        case .toggle:
            return .toggle(row.viewID, title, isOn: value == "on") { [self] in
                try await propose($0 ? "on" : "off", for: row)
            }
        case .choice(let choices): return makePicker(row, choices.map(\.formChoice))
        case .suggestions(let choices):
            return makePicker(row, choices.map(\.formChoice) + [FormChoice(Self.otherChoiceID, tr("Other…"))])
        case .steps(let steps, let unit): return makeNumberRow(row, steps: steps, unit: unit)
        case .directory(let choices): return makeMediaLink(row, choices: choices, filter: .directories)
        case .music:
            return makeMediaLink(row, choices: [.init("none", label: translatable("None"))], filter: .locatable)
        case .equaliser: return .link(row.viewID, title, value: settings.equaliserName) { EqualiserForm(dependencies) }
        case .permissions:
            let count = dependencies.session.policy.permissions(setBy: row).count
            let summary = tr("%1$s of %2$s", String(count), String(Permission.grantable.count))
            return .link(row.viewID, title, value: summary) { PermissionsForm(row, dependencies) }
        case .hours:
            let spans = WeeklySchedule(parsing: value)?.spans.map { $0.format(hourCycle: settings.uiClock) }
            return .link(row.viewID, title, value: spans?.joined(separator: ", ") ?? tr("Off")) {
                HoursForm(row, dependencies)
            }
        case .timeZone:
            return .link(row.viewID, title, value: getEffectiveValue(of: row)) { [self] in
                TimeZoneForm(dependencies) { [self] in closeChildren() }
            }
        case .name, .text: return makeTextRow(row)
        }
    }

    /// Returns the value of `row`, or what `auto` resolves to on this host.
    func getEffectiveValue(of row: SettingRow) -> String {
        let value = settings.text(of: row)
        return (value == "auto" ? systemInfo.automatic[row.name] : nil) ?? value
    }

    private func makePicker(_ row: SettingRow, _ options: [FormChoice]) -> FormRow {
        let choices = FormChoices(options, selectedID: settings.text(of: row).redacted)
        return .picker(row.viewID, row.title.localized, choices) { [self] id in
            guard id != Self.otherChoiceID else {
                var editor = makeTextRow(row)
                editor.id += ".other"
                return prompt(editor)
            }
            try await propose(id, for: row)
        }
    }

    private func makeNumberRow(_ row: SettingRow, steps: [Int], unit: String) -> FormRow {
        let title = row.title.localized
        let value = Int(settings.text(of: row)) ?? 0
        let range = (steps.first ?? 0)...(steps.last ?? 0)
        let save: FormRow.Handler<Int> = { [self] in try await propose(String($0), for: row) }
        switch unit {
        case "db":
            return .stepper(row.viewID, title, FormNumber(value, in: range, text: Double(value).decibelText), set: save)
        case "%":
            let number = FormNumber(percent: value, in: range, step: range.lowerBound == 1 ? 1 : 5)
            let slider = FormRow.slider(row.viewID, title, number, set: save)
            guard row.name == Settings.keys.displayBrightness.name else { return slider }
            return slider.previewing { [preview] in
                if case .number(let level) = $0 { preview.apply(String(level), to: row) }
            }
        default: return makePicker(row, steps.map { FormChoice(String($0), "\($0) \(unit.uppercased())") })
        }
    }

    func makeTextRow(_ row: SettingRow) -> FormRow {
        let value = getEffectiveValue(of: row)
        // An editor starts empty for these keywords, and an empty text restores the default.
        let keywordTitles = ["": tr("None"), "off": tr("Off"), "auto": tr("Automatic")]
        let keywordTitle = row.isSecret && !value.isEmpty ? nil : keywordTitles[value]
        let summary = keywordTitle ?? (row.isSecret ? tr("Set") : value.redacted)
        if row.name == Settings.keys.uiVisitorPIN.name {
            let text = FormText(kind: .pin, summary: summary, hint: tr("4 to 8 digits. It unlocks the settings."))
            return .text(row.viewID, row.title.localized, text) { [self] in try await dependencies.settings.setPIN($0) }
        }
        let isName = row.kind == .name || row.name == Settings.keys.exhibitTitle.name
        let expectation = translatable("It takes \(row.expected).")
        let hint = row.kind == .name ? tr("Phones and computers see it.") : expectation.localized
        let text = FormText(
            keywordTitle == nil ? value.redacted : "", kind: row.isSecret ? .password : isName ? .name : .url,
            summary: summary, hint: hint)
        return .text(row.viewID, row.title.localized, text) { [self] input in
            // Saving the redacted form of a URL would discard its credentials.
            guard input == value || input != value.redacted else { return }
            let newValue = input.isEmpty && keywordTitles[row.defaultText] != nil ? row.defaultText : input
            guard let checked = try? row.check(newValue) else { throw TactusError(expectation, code: .usage) }
            // A typed value, such as a screen timeout of 1 s, may make the screen unusable.
            if row.group == .screen { return try startTrial(of: checked, for: row) }
            try await propose(checked, for: row)
        }
    }

    private func makeMediaLink(_ row: SettingRow, choices: [SettingRow.Choice], filter: MediaPickerForm.Request.Filter)
        -> FormRow
    {
        let value = settings.text(of: row)
        let summary = choices.first { $0.value == value }?.screenLabel ?? SavedMediaReference(Path(value)).displayTitle
        let select: FormRow.Handler<String> = { [self] in
            try await propose($0, for: row)
            closeChildren()
        }
        let request = MediaPickerForm.Request(library: dependencies.session.library, filter: filter) { item in
            if let location = item.location ?? item.track?.path { try await select(location.description) }
        }
        let makeOptions: @MainActor () -> [FormRow] = {
            let options = choices.map { choice in
                FormRow.option("choice." + choice.value, choice.screenLabel, isSelected: choice.value == value) {
                    try await select(choice.value)
                }
            }
            guard row.group == .visitors else { return options }
            let anyItem = MediaPickerForm.Request(library: request.library, filter: .locatable, select: request.select)
            return options + [
                MediaPickerForm.makeLink("playlists", translatable("Playlists"), .playlist, to: .playlists, anyItem)
            ]
        }
        return .link(row.viewID, row.title.localized, value: summary) {
            MediaPickerForm.makeRoot(row.title, options: makeOptions, request)
        }
    }
}

extension SettingRow.Choice {
    var formChoice: FormChoice { FormChoice(value, screenLabel) }
}
