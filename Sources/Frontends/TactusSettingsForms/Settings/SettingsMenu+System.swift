import TactusConfig
import TactusCore
import TactusLocalization
import TactusViewModels

/// The System group.
extension SettingsMenu {
    func makeSystemForm() -> any Form {
        SettingListForm(.box, location: .system, dependencies) { form in
            let info = form.systemInfo
            let time = dependencies.automation.clock.now?.time.formatTime(hourCycle: form.settings.uiClock)
            let dateTime = FormRow.link("settings.date_and_time", tr("Date and time"), value: time ?? tr("Unknown")) {
                makeDateTimeForm()
            }
            let maintenance: [FormRow] = [
                .link("settings.health", tr("Health")) { HealthForm(dependencies) }.icon(.health),
                .link("settings.backup", tr("Backup")) { BackupForm(dependencies.system.backup) }.icon(.drive),
                .link("settings.hardware", tr("Hardware")) { HardwareForm(dependencies.system.hardware) }.icon(
                    .display),
                makeLink(to: .advanced, .settings) { makeAdvancedForm() },
            ]
            let address = info.login.map { "ssh \($0)" } ?? info.networkAddress ?? tr("Not on a network")
            return [
                FormSection(rows: [makePowerRow(in: form)]),
                FormSection(rows: [form[\.deviceName], dateTime, form[\.deviceTimeZone]]),
                FormSection(rows: [UpdatesForm.makeRow(dependencies)] + maintenance),
                FormSection(rows: [
                    .info("settings.address", tr("Address"), value: address),
                    .info("settings.version", tr("Version"), value: info.version),
                ]),
            ]
        }
    }

    package func makeDateTimeForm() -> any Form { DateTimeForm(clock: dependencies.automation.clock) }

    private func makePowerRow(in form: SettingListForm) -> FormRow {
        let row = FormRow.action("settings.power", tr("Power off")) {
            form.showNotice(tr("Powering off"))
            try await dependencies.settings.perform(.powerOff)
        }
        return row.icon(.power).confirming(tr("Power off?"), button: tr("Power off")).screenOnly(.cutsConnection)
    }

    private func makeAdvancedForm() -> any Form {
        SettingListForm(dependencies) { form in
            let reset = FormRow.action("settings.reset", tr("Factory reset")) { form.present(makeResetDialog()) }
            let sections = [
                FormSection(rows: SettingGroup.advanced.rows.map { form.makeRow($0) }),
                FormSection(rows: [reset.help(tr("The music stays")).destructive().screenOnly(.cutsConnection)]),
            ]
            return FormContent(SettingGroup.advanced.title, sections: sections)
        }
    }

    private func makeResetDialog() -> FormDialog {
        let reset = FormRow.action("confirm", tr("Erase them")) {
            try await dependencies.settings.perform(.factoryReset)
        }
        let resetAll = FormRow.action("everything", tr("Wi-Fi and shares too")) {
            try await dependencies.system.backup.eraseNetworksAndShares()
            try await dependencies.settings.perform(.factoryReset)
        }
        return FormDialog(
            tr("Erase all settings?"), message: tr("Playlists, favourites and bookmarks too"),
            buttons: [reset.destructive(), resetAll.destructive()])
    }
}
