import TactusAutomation
import TactusCore
import TactusLocalization
import TactusMedia
import TactusViewModels

/// The editor of one alarm. Nothing changes until Save is chosen.
@MainActor final class AlarmForm: Form {
    private static let repeatPresets: [(id: String, days: Set<Weekday>)] = [
        ("once", []), ("weekdays", .workdays), ("daily", .everyDay),
    ]

    let state = FormState()
    private let dependencies: SettingsDependencies
    private var draft: Alarm
    private var isNew: Bool

    /// - Parameter alarm: The alarm to edit, or nil to add one.
    init(_ alarm: Alarm?, _ dependencies: SettingsDependencies) {
        self.dependencies = dependencies
        isNew = alarm == nil
        draft = alarm ?? Alarm(at: TimeOfDay(hour: 7))
        if isNew { draft.days = .workdays }
    }

    private var clock: AlarmClock { dependencies.automation.alarms }

    var content: FormContent {
        let presets = FormChoices(
            Self.repeatPresets.map { FormChoice($0.id, $0.days.screenText) },
            selectedID: Self.repeatPresets.first { $0.days == draft.days }?.id, text: draft.days.screenText)
        let rows: [FormRow] = [
            .time("time", tr("Time"), draft.time) { [self] in draft.time = $0 },
            .segments("repeat", tr("Repeat"), presets) { [self] id in
                draft.days = Self.repeatPresets.first { $0.id == id }?.days ?? []
            },
            .weekdays("days", tr("Days"), draft.days) { [self] in draft.days = $0 },
            .link("sound", tr("Sound"), value: draft.music?.displayTitle ?? tr("Tone")) { [self] in makeSoundPicker() },
            .slider("level", tr("Volume"), FormNumber(percent: draft.volume, in: 5...100)) { [self] in draft.volume = $0
            },
        ]
        let remove = FormRow.action("remove", tr("Remove")) { [self] in try await removeAlarm() }
            .destructive().confirming(tr("Remove this alarm?"), button: tr("Remove"))
        return FormContent(
            isNew ? tr("New alarm") : tr("Alarm"),
            sections: [FormSection(rows: rows), FormSection(rows: isNew ? [] : [remove])],
            primaryAction: .action("save", tr("Save")) { [self] in try await save() })
    }

    private func makeSoundPicker() -> any Form {
        let library = dependencies.session.library
        let request = MediaPickerForm.Request(library: library, filter: .playable) { [self] in
            setMusic(try await library.requireReference(to: $0))
        }
        return MediaPickerForm.makeRoot(
            translatable("Sound"),
            options: { [self] in
                [.option("tone", tr("Tone"), isSelected: draft.music == nil) { [self] in setMusic(nil) }]
            }, request)
    }

    private func setMusic(_ music: SavedMediaReference?) {
        draft.music = music
        closeChildren()
    }

    private func save() async throws {
        draft.isOn = true
        // `draft` takes the assigned id, so that a retry after a failed write adds no second alarm.
        draft = try clock.save(draft)
        isNew = false
        try await clock.waitUntilSaved()
        if let now = dependencies.automation.clock.now, let next = draft.findNextOccurrence(after: now) {
            let time = next.time.formatTime(hourCycle: dependencies.settings.settings.uiClock)
            showNotice(tr("Alarm set"), detail: "\(next.weekday.name) \(time)")
        }
        close()
    }

    private func removeAlarm() async throws {
        try clock.remove(id: draft.id)
        try await clock.waitUntilSaved()
        close()
    }
}
