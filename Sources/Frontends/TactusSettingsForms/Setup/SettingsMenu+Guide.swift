import TactusConfig
import TactusCore
import TactusLocalization
import TactusProvisioning
import TactusViewModels

/// The forms of the first-run guide's steps. Each choice is saved at once.
extension SettingsMenu {
    private static let volumeLimitChoices = [100, 80, 60, 40]

    /// - Parameter advance: Called if a choice completes the step.
    package func makeGuideForm(for step: GuideProgress.Step, advance: @escaping @MainActor () -> Void) -> any Form {
        switch step {
        case .language: SettingListForm(dependencies) { makeWelcomeContent(in: $0) }
        case .orientation:
            SettingListForm(dependencies) { FormContent(tr("Which way is up?"), rows: makeOrientationRows(in: $0)) }
        case .output: SettingListForm(dependencies) { makeOutputContent(in: $0) }
        case .volume: SettingListForm(dependencies) { makeVolumeLimitContent(in: $0) }
        case .wifi: WiFiForm(translatable("Wi-Fi"), dependencies)
        case .zone: TimeZoneForm(dependencies, didSave: advance)
        case .name: makeNameForm()
        case .music: makeAddMusicForm()
        }
    }

    private func makeOption(_ id: String, _ title: String, isSelected: Bool, setting row: SettingRow, to value: String)
        -> FormRow
    {
        .option(id, title, isSelected: isSelected) { try await dependencies.settings.set(row, to: value) }
    }

    private func makeWelcomeContent(in form: SettingListForm) -> FormContent {
        let rows = Language.all.map {
            makeOption(
                "language." + $0.code, $0.nativeName, isSelected: $0 == .current, setting: Settings.keys.uiLanguage.row,
                to: $0.code)
        }
        return FormContent(
            tr("Welcome"), subtitle: tr("If taps miss, hold a finger anywhere"),
            sections: [FormSection(tr("Choose your language to set up Tactus"), rows: rows)])
    }

    private func makeOrientationRows(in form: SettingListForm) -> [FormRow] {
        let rotations = [(180, tr("Turn upside down")), (90, tr("Turn clockwise"))].map { degrees, title in
            FormRow.action("turn.\(degrees)", title) {
                let rotation = (dependencies.settings.systemInfo.rotationDegrees + degrees) % 360
                try await dependencies.settings.set(Settings.keys.displayRotate.row, to: String(rotation))
            }
        }
        return rotations.map { $0.icon(.rotate) } + [makeCalibrationRow(id: "calibrate").icon(.calibrate)]
    }

    private func makeOutputContent(in form: SettingListForm) -> FormContent {
        let row = Settings.keys.audioDevice.row
        let playTestTone: FormRow.ActionHandler = {
            form.showNotice(tr("A quiet tone"), detail: tr("Left, and then right."))
            try await dependencies.system.guide.playTestTone()
        }
        let outputs = (form.systemInfo.choices[row.name] ?? []).map { output in
            FormRow.option(
                "output." + output.value, output.screenLabel, isSelected: output.value == form.settings.audioDevice
            ) {
                try await dependencies.settings.set(row, to: output.value)
                try await playTestTone()
            }
        }
        let board = FormRow.link("board", tr("Sound board")) {
            HardwareForm(dependencies.system.hardware, profileKind: .sound)
        }
        let actions = [
            FormRow.action("tone", tr("Play a test tone"), run: playTestTone).icon(.sound),
            board.help(tr("If yours is not listed")).icon(.settings),
        ]
        return FormContent(tr("Sound output"), sections: [FormSection(rows: outputs), FormSection(rows: actions)])
    }

    private func makeVolumeLimitContent(in form: SettingListForm) -> FormContent {
        let limit = form.settings.volumeMax
        let rows = Set(Self.volumeLimitChoices + [limit]).sorted(by: >).map { (volume: Int) in
            let title = volume == 100 ? tr("No limit") : "\(volume)%"
            return makeOption(
                "cap.\(volume)", title, isSelected: volume == limit, setting: Settings.keys.volumeMax.row,
                to: String(volume))
        }
        return FormContent(
            tr("Volume limit"), sections: [FormSection(footer: tr("Nobody can go above this"), rows: rows)])
    }

    private func makeNameForm() -> any Form {
        let row = Settings.keys.deviceName.row
        // No name is removed from this list, so that rows do not shift during a tap.
        var customNames: [String] = []
        return SettingListForm(dependencies) { form in
            let currentName = form.getEffectiveValue(of: row)
            let suggestions = [tr("Living room"), tr("Kitchen"), tr("Children’s room")]
            if !(customNames + suggestions + ["", "auto"]).contains(currentName) {
                customNames.insert(currentName, at: 0)
            }
            let options = (customNames + suggestions).enumerated().map { index, name in
                makeOption("item.\(index)", name, isSelected: name == currentName, setting: row, to: name)
            }
            let other = FormRow.text(
                "other", tr("Other…"), FormText(kind: .name, hint: tr("Phones and computers see it."))
            ) { name in
                guard (try? row.check(name)) != nil else {
                    throw TactusError.usage(translatable("That name is too long"))
                }
                try await dependencies.settings.set(row, to: name)
            }
            return FormContent(tr("Device name"), rows: options + [other.icon(.edit)])
        }
    }
}
