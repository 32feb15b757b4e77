import TactusConfig
import TactusCore
import TactusLibraryModels
import TactusLocalization
import TactusNetwork
import TactusViewModels

/// The form that lists the paired Bluetooth devices, and links to pairing a phone or headphones.
@MainActor final class BluetoothForm: Form {
    private static let outputRow = Settings.keys.audioDevice.row

    let state = FormState()
    private let dependencies: SettingsDependencies

    init(_ dependencies: SettingsDependencies) { self.dependencies = dependencies }

    private var provider: any BluetoothProviding { dependencies.system.bluetooth }
    private var settings: any SettingsControlling { dependencies.settings }

    func activate() -> [Subscription] { [refresh(on: provider.changes), refresh(on: settings.changes)] }

    var content: FormContent {
        guard let bluetooth = provider.bluetooth, bluetooth.isReady else {
            return FormContent(tr("Bluetooth devices"), placeholder: makePlaceholder())
        }
        let addRows: [FormRow] = [
            .link("add.phone", tr("Pair a phone")) { [dependencies] in BluetoothPairingForm(for: .phone, dependencies)
            },
            .link("add.headphones", tr("Add headphones")) { [dependencies] in
                BluetoothPairingForm(for: .headphones, dependencies)
            },
        ]
        let deviceRows = bluetooth.devices.filter(\.isPaired).enumerated().map { index, device in
            let states: [String?] = [
                isCurrentOutput(device) ? tr("Output") : nil,
                device.isConnected ? tr("Connected") : tr("Not connected"),
            ]
            return FormRow.action("item.\(index)", device.name, value: states.joinedWithDots) { [self] in
                showActions(for: device)
            }
            .icon(device.isOutput && !device.isSender ? .headphones : .phone)
        }
        return FormContent(
            tr("Bluetooth devices"),
            sections: [FormSection(rows: addRows.map { $0.icon(.add) }), FormSection(rows: deviceRows)])
    }

    private func makePlaceholder() -> FormPlaceholder {
        guard provider.bluetooth == nil else {
            return .init(
                icon: .bluetooth, title: tr("Waiting for Bluetooth…"),
                text: tr("If this lasts, the device has no adapter."))
        }
        let row = Settings.keys.bluetoothEnabled.row
        let reason = settings.systemInfo.unavailable[row.name]
        let enable = FormRow.action("message.command", tr("Switch it on")) { [settings] in
            try await settings.set(row, to: "on")
        }
        return .init(
            icon: .bluetooth, title: tr("Bluetooth is off"), text: reason?.localized,
            action: reason == nil ? enable : nil)
    }

    private func isCurrentOutput(_ device: BluetoothDevice) -> Bool {
        settings.settings.audioDevice.lowercased() == device.outputName.lowercased()
    }

    private func showActions(for device: BluetoothDevice) {
        let isCurrent = isCurrentOutput(device)
        var buttons: [FormRow] = []
        if isCurrent {
            buttons.append(.action("speakers", tr("Change the output")) { [self] in showOutputs() })
        } else if device.isOutput {
            buttons.append(
                .action("output", tr("Play through it")) { [self] in
                    try await settings.set(Self.outputRow, to: device.outputName)
                })
        }
        if device.isConnected {
            buttons.append(.action("disconnect", tr("Disconnect")) { [self] in provider.bluetooth?.disconnect(device) })
        } else {
            buttons.append(
                .action("connect", tr("Connect")) { [self] in
                    try await provider.bluetooth?.connect(device, asOutput: isCurrent || !device.isSender)
                })
        }
        let forget = FormRow.action("forget", tr("Forget")) { [self] in
            if isCurrent { showOutputs() }
            try await provider.bluetooth?.forget(device)
        }
        present(FormDialog(device.name, buttons: buttons + [forget.destructive()]))
    }

    private func showOutputs() { open(SettingsMenu(dependencies).makeGuideForm(for: .output) {}) }
}
