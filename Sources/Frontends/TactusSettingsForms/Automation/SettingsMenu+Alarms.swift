import TactusAutomation
import TactusConfig
import TactusCore
import TactusLocalization
import TactusViewModels

/// The Alarms group.
extension SettingsMenu {
    func makeAlarmsForm() -> any Form {
        let clock = dependencies.automation.alarms
        return SettingListForm(.alarms, location: .alarms, dependencies) { form in
            let add = FormRow.link("add", tr("Add an alarm")) { AlarmForm(nil, dependencies) }
            let alarmRows = clock.alarms.enumerated().map { index, alarm in
                let title = alarm.time.formatTime(hourCycle: form.settings.uiClock)
                let row = FormRow.toggle("item.\(index)", title, isOn: alarm.isOn) { isOn in
                    var alarm = alarm
                    alarm.isOn = isOn
                    try clock.save(alarm)
                    try await clock.waitUntilSaved()
                }
                return row.help(alarm.days.screenText).opening { AlarmForm(alarm, dependencies) }
            }
            let addRow = add.icon(.add).enabled(alarmRows.count < AlarmClock.maxCount)
            return [
                FormSection(rows: makeUnknownTimeRows() + [addRow] + alarmRows),
                FormSection(rows: [makeSleepTimerRow(), form[\.clockSnooze]]),
            ]
        }
    }

    /// Returns a link to the date and time form while the time is unknown, and otherwise no rows.
    func makeUnknownTimeRows() -> [FormRow] {
        guard dependencies.automation.clock.now == nil else { return [] }
        return [
            .link("set_time", tr("Set the time")) { makeDateTimeForm() }.help(tr("The time is not known yet")).icon(
                .warning)
        ]
    }

    private func makeSleepTimerRow() -> FormRow {
        let player = dependencies.session.queue
        let options =
            [FormChoice("0", tr("Off"))]
            + Duration.sleepTimerMinutes.map { FormChoice(String($0), tr("%s min", String($0))) }
        let remainingTime = player.status.sleepMinutesLeft.map { tr("%s left", tr("%s min", String($0))) }
        let choices = FormChoices(options, selectedID: remainingTime == nil ? "0" : nil, text: remainingTime)
        return .picker("settings.sleep", tr("Sleep timer"), choices) { id in
            let minutes = Int(id) ?? 0
            try await player.perform(.setSleepTimer(minutes == 0 ? nil : .seconds(minutes * 60)))
        }
    }
}
