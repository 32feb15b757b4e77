import TactusConfig
import TactusCore
import TactusLocalization
import TactusViewModels

/// The Wi-Fi and connections group.
extension SettingsMenu {
    func makeConnectionsForm() -> any Form {
        WiFiForm(translatable("Wi-Fi and connections"), dependencies) {
            [
                makeLink(to: .wireless, .bluetooth) { makeReceiversForm() },
                makeLink(to: .remote, .phone) { makeRemoteForm() },
            ]
                + dependencies.registry.makeRows(for: .network)
        }
    }

    private func makeReceiversForm() -> any Form {
        SettingListForm(.wireless, dependencies) { form in
            let devices = FormRow.link("settings.bluetooth_devices", tr("Bluetooth devices")) {
                BluetoothForm(dependencies)
            }
            return [
                FormSection(rows: [form[\.airplayEnabled], form[\.airplayPassword]]),
                FormSection(
                    rows: [
                        form[\.bluetoothEnabled], devices.help(tr("Phones, headphones and speakers")),
                        form[\.bluetoothVolumeMax],
                    ]),
            ]
        }
    }

    private func makeRemoteForm() -> any Form {
        SettingListForm(.remote, dependencies) { form in
            let phones = FormRow.link(
                "settings.phones", tr("Phones"), value: dependencies.pairedClients.all.count.localized
            ) {
                makePairedClientsForm()
            }
            return [
                FormSection(
                    rows: [
                        makePairingLink("pair", tr("Pair a phone"), role: .owner), phones.icon(.phone),
                        form[\.webListen],
                        form[\.webUploadDirectory],
                    ]),
                FormSection(tr("MPD apps"), rows: [form[\.mpdListen], form[\.mpdPassword], form[\.mpdWaivePassword]]),
            ]
        }
    }
}
