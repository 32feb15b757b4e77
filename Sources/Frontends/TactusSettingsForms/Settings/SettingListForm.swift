import TactusConfig
import TactusCore
import TactusLocalization
import TactusViewModels

/// A form that contains rows for settings. It confirms a risky change before it saves it.
@MainActor final class SettingListForm: Form {
    private static let trialDuration = Duration.seconds(15)
    /// The interval at which `systemInfo` is polled, since sound cards and addresses change with no notification.
    private static let pollInterval = Duration.seconds(5)

    let state = FormState()
    let dependencies: SettingsDependencies
    /// The cached `dependencies.settings.systemInfo`. Reading that starts background work.
    private(set) var systemInfo: SystemInfo
    let preview: SettingPreview

    private let makeContent: @MainActor (SettingListForm) -> FormContent
    private var trialTimer: Timer?

    init(_ dependencies: SettingsDependencies, content: @escaping @MainActor (SettingListForm) -> FormContent) {
        self.dependencies = dependencies
        systemInfo = dependencies.settings.systemInfo
        preview = SettingPreview(dependencies)
        makeContent = content
    }

    /// Creates the form of `group`. The group's settings that `sections` omits are listed at the end.
    convenience init(
        _ group: SettingGroup, title: Message? = nil, location: FormRegistry.Location? = nil,
        _ dependencies: SettingsDependencies, sections: @escaping @MainActor (SettingListForm) -> [FormSection]
    ) {
        self.init(dependencies) { form in
            var sections = sections(form)
            let listedIDs = Set(sections.flatMap(\.rows).map(\.id))
            let featureRows = location.map { dependencies.registry.makeRows(for: $0) } ?? []
            sections.insert(FormSection(rows: featureRows), at: min(1, sections.count))
            sections.append(
                FormSection(rows: group.rows.filter { !listedIDs.contains($0.viewID) }.map { form.makeRow($0) }))
            return FormContent(title?.localized ?? group.title, sections: sections)
        }
    }

    var content: FormContent { makeContent(self) }
    var settings: Settings { dependencies.settings.settings }

    func activate() -> [Subscription] {
        [
            poll(every: Self.pollInterval, on: dependencies.scheduler) { [self] in updateSystemInfo() },
            dependencies.settings.changes.observe { [weak self] in
                self?.updateSystemInfo()
                self?.refresh()
            },
            refresh(on: dependencies.registry.changes), refresh(on: dependencies.automation.schedule.changes),
            refresh(on: dependencies.session.library.statusChanges),
        ]
    }

    private func updateSystemInfo() { systemInfo = dependencies.settings.systemInfo }

    /// Saves `value`, after any PIN, trial or confirmation that it requires.
    func propose(_ value: String, for row: SettingRow) async throws {
        if row.name == Settings.keys.uiVisitor.name, value == "on" {
            return promptForNewPIN(settings: dependencies.settings) { [self] in try await save(value, for: row) }
        }
        try settings.checkLockout(setting: row, to: value, through: dependencies.settings.interface)
        // A `ui.focus` change starts as a trial, because without a touchscreen the user may be unable to revert it.
        if row.risk == .toScreen || row.name == Settings.keys.uiFocus.name && settings.uiFocus != .off {
            return try startTrial(of: value, for: row)
        }
        guard case .ofValue(value, let warning) = row.risk else { return try await save(value, for: row) }
        let confirm = FormRow.action("confirm", tr("Change it")) { [self] in try await save(value, for: row) }
        present(FormDialog(row.title.localized, message: warning.localized, buttons: [confirm.destructive()]))
    }

    private func save(_ value: String, for row: SettingRow) async throws {
        preview.cancel()
        try await dependencies.settings.set(row, to: value)
    }

    /// Applies `value` for `trialDuration`, and saves it only if the user confirms it within that time.
    func startTrial(of value: String, for row: SettingRow) throws {
        try dependencies.settings.startTrial(of: row, value: value, duration: Self.trialDuration)
        present(makeTrialDialog(value: value, row: row))
        trialTimer?.cancel()
        trialTimer = dependencies.scheduler.schedule(after: Self.trialDuration) { [weak self] in self?.dismissModal() }
    }

    private func makeTrialDialog(value: String, row: SettingRow) -> FormDialog {
        let keep = FormRow.action("confirm", tr("Keep it")) { [self] in
            trialTimer?.cancel()
            try await save(value, for: row)
        }
        let message = tr("It is undone in %s s", String(Self.trialDuration.components.seconds))
        return FormDialog(tr("Keep this?"), message: message, buttons: [keep], cancelTitle: tr("Go back")) { [self] in
            trialTimer?.cancel()
            dependencies.settings.endTrial()
        }
    }
}

extension Form {
    /// Asks for a new PIN, saves it, and calls `proceed`. Visitor mode is always enabled this way, because the
    /// touchscreen cannot disable it without a PIN that the owner knows.
    func promptForNewPIN(settings: any SettingsControlling, then proceed: @escaping FormRow.ActionHandler) {
        prompt(
            .text("pin", tr("New PIN"), FormText(kind: .pin, hint: tr("4 to 8 digits. It unlocks the settings."))) {
                pin in
                try await settings.setPIN(pin)
                try await proceed()
            })
    }
}

extension SettingsControlling {
    /// Saves `pin`, and throws unless it has 4 to 8 digits.
    func setPIN(_ pin: String) async throws {
        try Settings.checkPIN(pin)
        try await set(Settings.keys.uiVisitorPIN.row, to: pin)
    }
}

extension Settings {
    /// Throws unless `pin` is a valid value of `ui.visitor_pin` that is not empty.
    package static func checkPIN(_ pin: String) throws {
        guard (try? keys.uiVisitorPIN.row.check(pin))?.isEmpty == false else {
            throw TactusError.usage(translatable("A PIN has 4 to 8 digits"))
        }
    }
}
