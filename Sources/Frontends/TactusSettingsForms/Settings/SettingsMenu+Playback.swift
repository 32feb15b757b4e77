import TactusConfig
import TactusCore
import TactusLibraryModels
import TactusLocalization
import TactusViewModels

/// The Sound, Library, and Display and language groups.
extension SettingsMenu {
    package func makeSoundForm() -> any Form {
        SettingListForm(.sound, location: .sound, dependencies) { form in
            [
                FormSection(rows: [form[\.audioDevice], form[\.volumeMax, help: tr("Nobody can go above this")]]),
                FormSection(
                    tr("Tone controls"),
                    rows: [
                        form[\.audioEQ], form[\.audioBass], form[\.audioTreble], form[\.audioBalance],
                        form[\.audioMono],
                    ]),
                FormSection(
                    tr("Playback"),
                    rows: [
                        form[\.audioCrossfade], form[\.audioReplayGain, help: tr("Evens out the loudness of tracks")],
                        form[\.playOnBoot],
                        form[\.playerShuffleKeepsWorks, help: tr("Keeps classical movements in order")],
                    ]),
            ]
        }
    }

    func makeLibraryForm() -> any Form {
        SettingListForm(.library, location: .library, dependencies) { form in
            let library = dependencies.session.library
            let progress = library.status.scan?.summary ?? library.status.tracks.trackCountText
            let rows: [FormRow] = [
                .link("settings.music", tr("Add music")) { makeAddMusicForm() }.icon(.add),
                .action("settings.rescan", tr("Rescan library"), value: progress) { library.scan() }.icon(.refresh),
            ]
            return [FormSection(rows: rows), FormSection(rows: [form[\.libraryHistory]])]
        }
    }

    func makeDisplayForm() -> any Form {
        SettingListForm(.screen, title: translatable("Display and language"), location: .display, dependencies) {
            form in
            [
                FormSection(rows: [form[\.displayBrightness], form[\.uiTheme], form[\.uiLanguage]]),
                FormSection(
                    tr("Accessibility"),
                    rows: [
                        form[\.uiTextSize], form[\.uiSpeech, help: tr("Speaks what you touch")], form[\.uiSpeechRate],
                        form[\.uiSpeechShortcut, help: tr("Hold two fingers on the screen for 3 s")],
                    ]),
                FormSection(
                    tr("When idle"), rows: [form[\.displayDimAfter], form[\.displayBlankAfter], form[\.displayIdle]]),
                FormSection(
                    tr("Now playing"), rows: [form[\.uiAutoHide], form[\.uiMeters, help: tr("In place of the cover")]]),
                FormSection(
                    tr("Touchscreen"),
                    rows: [
                        form[\.displayRotate], makeCalibrationRow(id: "settings.calibrate"),
                        form[\.uiKeyboard, help: tr("Where the screen is narrow")],
                    ]),
            ]
        }
    }

    func makeCalibrationRow(id: String) -> FormRow {
        .action(id, tr("Calibrate touch")) { try await dependencies.settings.perform(.calibrate) }
            .help(tr("If taps land in the wrong place"))
    }
}
