import TactusConfig
import TactusCore
import TactusLocalization
import TactusViewModels

/// The Parental controls and kiosk group.
extension SettingsMenu {
    func makeControlsForm() -> any Form {
        SettingListForm(
            .visitors, title: translatable("Parental controls and kiosk"), location: .controls, dependencies
        ) { form in
            let flows: [FormRow] = [
                .link("settings.child", tr("Set up for a child")) { ChildSetupForm(dependencies) }.icon(.child),
                .link("settings.museum", tr("Set up a museum station")) { MuseumSetupForm(dependencies) }.icon(.museum),
                form[\.uiVisitor, help: tr("Locks the settings with a PIN")],
            ]
            let links = [
                makeLink(to: .clock, .moon) { makeTimeLimitsForm() }, makeLink(to: .cards, .card) { makeRFIDForm() },
                makeLink(to: .programme, .playlist) { makeAutoplayForm() },
                makeLink(to: .exhibit, .museum) { makeExhibitForm() },
            ]
            let restrictions = [
                form[\.uiVisitorPIN], form[\.uiVisitorDirectory], form[\.uiVisitorLayout], form[\.uiVisitorMay],
                form[\.uiVisitorNetworkMay],
                form[\.uiVisitorHoldsNetwork, help: tr("They see only the visitors’ folder")],
                form[\.uiVisitorMinVolume], form[\.uiVisitorReset, help: tr("Returns to the first screen when idle")],
                form[\.uiVisitorHidesSettings],
            ]
            return [
                FormSection(rows: flows), FormSection(rows: links), FormSection(tr("Visitor mode"), rows: restrictions),
            ]
        }
    }

    private func makeTimeLimitsForm() -> any Form {
        SettingListForm(.clock, dependencies) { form in
            [
                FormSection(rows: [form[\.clockDailyLimit]] + makeUsageRows() + makeUnknownTimeRows()),
                FormSection(rows: [form[\.clockNightHours], form[\.clockNightMax]]),
                FormSection(rows: [form[\.clockOpenHours, help: tr("Nothing plays outside them")]]),
            ]
        }
    }

    private func makeRFIDForm() -> any Form {
        SettingListForm(.cards, dependencies) { form in
            let bindings = FormRow.link(
                "settings.card_list", tr("Cards and buttons"), value: dependencies.rfid.bindings.count.localized
            ) {
                makeRFIDBindingsForm()
            }
            let options = [
                form[\.cardsAgainPauses], form[\.cardsPCSC, help: tr("USB keyboard readers need no setting")],
                form[\.cardsLiftPauses],
            ]
            return [FormSection(rows: [bindings]), FormSection(rows: options)]
        }
    }

    private func makeAutoplayForm() -> any Form {
        SettingListForm(.programme, dependencies) { form in
            [
                FormSection(rows: [
                    form[\.playerStartWith, help: tr("Plays at every startup")], form[\.playerStartVolume],
                    form[\.playerStartMode],
                ])
            ]
        }
    }

    private func makeExhibitForm() -> any Form {
        SettingListForm(.exhibit, dependencies) { form in
            let export = form.makeExportRow(
                "settings.counts", tr("Save the play counts"), kind: .plays, backup: dependencies.system.backup)
            return [
                FormSection(rows: [form[\.exhibitTitle], form[\.exhibitLogo], form[\.exhibitAccent]]),
                FormSection(rows: [export]),
            ]
        }
    }
}
