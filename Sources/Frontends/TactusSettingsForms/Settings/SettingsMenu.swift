import TactusAutomation
import TactusConfig
import TactusCore
import TactusLibraryModels
import TactusLocalization
import TactusViewModels

/// The factory of the settings forms. Its extensions give the order, sections and help lines of each group.
@MainActor package struct SettingsMenu {
    private static let dailyLimitExtension = Duration.seconds(15 * 60)

    let dependencies: SettingsDependencies

    package init(_ dependencies: SettingsDependencies) { self.dependencies = dependencies }

    /// Creates the first form: the eight groups, in descending order of use.
    package func makeRootForm() -> any Form {
        SettingListForm(dependencies) { form in
            FormContent(
                tr("Settings"),
                sections: [FormSection(rows: makeUsageRows()), FormSection(rows: makeGroupRows(in: form))])
        }
    }

    private func makeGroupRows(in form: SettingListForm) -> [FormRow] {
        let settings = form.settings
        let output = form.systemInfo.choices[Settings.keys.audioDevice.name]?.first { $0.value == settings.audioDevice }
        let nextAlarm = dependencies.automation.alarms.nextOccurrence?.time.formatTime(hourCycle: settings.uiClock)
        let trackCount = dependencies.session.library.status.tracks
        return [
            .link("settings.sound", tr("Sound"), value: output?.screenLabel) { makeSoundForm() }.icon(.sound),
            form[\.audioEQ].icon(.equaliser),
            .link("settings.alarms", tr("Alarms"), value: nextAlarm) { makeAlarmsForm() }.icon(.alarm),
            .link("settings.wifi", tr("Wi-Fi and connections")) { makeConnectionsForm() }.icon(.wifi),
            .link("settings.library", tr("Library"), value: trackCount.trackCountText) { makeLibraryForm() }.icon(
                .library),
            .link("settings.screen", tr("Display and language")) { makeDisplayForm() }.icon(.display),
            .link("settings.visitors", tr("Parental controls and kiosk"), value: settings.uiVisitor ? tr("On") : nil) {
                makeControlsForm()
            }.icon(.lock),
            .link("settings.box", tr("System")) { makeSystemForm() }.icon(.settings),
        ]
    }

    /// Returns the time used today and the button that extends it, or no rows if there is no daily limit.
    func makeUsageRows() -> [FormRow] {
        let schedule = dependencies.automation.schedule
        guard let usage = schedule.usage else { return [] }
        let usedTime = min(usage.usedTime, usage.allowedTime)
        let text = tr(
            "%1$s of %2$s min", String(usedTime.components.seconds / 60),
            String(usage.allowedTime.components.seconds / 60))
        return [
            .progress("limit.used", tr("Used today"), fraction: usedTime / usage.allowedTime, text: text),
            .action("limit.extend", tr("15 more minutes")) { schedule.extendDailyLimit(by: Self.dailyLimitExtension) }
                .icon(.add),
        ]
    }

    func makeLink(to group: SettingGroup, _ icon: FormIcon, makeForm: @escaping @MainActor () -> any Form) -> FormRow {
        .link("settings." + group.rawValue, group.title, to: makeForm).icon(icon)
    }
}
