import TactusConfig
import TactusCore
import TactusLocalization
import TactusNetwork
import TactusViewModels

/// The form that allows Bluetooth pairing while it is visible. For a phone the adapter is discoverable, and for
/// headphones it scans.
@MainActor final class BluetoothPairingForm: Form {
    let state = FormState()
    private let purpose: PairingPurpose
    private let dependencies: SettingsDependencies
    private var closeTimer: Timer?
    /// The addresses in order of discovery, so that no row moves during a tap.
    private var discoveredAddresses: [String] = []
    private var connectingAddress: String?
    /// The address of the phone whose request was accepted, until it is paired.
    private var acceptedAddress: String?
    private var presentedRequest: PairingRequest?

    init(for purpose: PairingPurpose, _ dependencies: SettingsDependencies) {
        self.purpose = purpose
        self.dependencies = dependencies
    }

    private var bluetooth: (any BluetoothControlling)? { dependencies.system.bluetooth.bluetooth }
    private var candidates: [BluetoothDevice] {
        bluetooth?.devices.filter { $0.isOutput && (!$0.isPaired || $0.address == connectingAddress) } ?? []
    }

    func activate() -> [Subscription] {
        guard let bluetooth else { return [] }
        close(after: PairingPurpose.timeout)
        update()
        return [
            bluetooth.openPairing(for: purpose),
            dependencies.system.bluetooth.changes.observe { [weak self] in self?.update() },
            Subscription { [weak self] in self?.closeTimer?.cancel() },
        ]
    }

    var content: FormContent {
        guard purpose == .headphones else {
            let text = tr("Choose this name in the phone’s Bluetooth settings.")
            return FormContent(
                tr("Pair a phone"), placeholder: .init(icon: .bluetooth, title: bluetooth?.name ?? "", text: text))
        }
        let devices = discoveredAddresses.compactMap { address in candidates.first { $0.address == address } }
        guard !devices.isEmpty else {
            let text = tr("Put the headphones or the speaker in their pairing mode.")
            return FormContent(
                tr("Add headphones"), placeholder: .init(icon: .headphones, title: tr("Searching…"), text: text))
        }
        let rows = devices.enumerated().map { index, device in
            FormRow.action(
                "item.\(index)", device.name, value: device.address == connectingAddress ? tr("Pairing…") : nil
            ) {
                [self] in try await connect(device)
            }
        }
        return FormContent(tr("Add headphones"), rows: rows.map { $0.icon(.headphones) })
    }

    private func close(after delay: Duration) {
        closeTimer?.cancel()
        closeTimer = dependencies.scheduler.schedule(after: delay) { [weak self] in self?.close() }
    }

    private func update() {
        guard let bluetooth, bluetooth.isReady else { return close(after: .zero) }
        if let phone = bluetooth.devices.first(where: { $0.address == acceptedAddress && $0.isPaired }) {
            acceptedAddress = nil
            showNotice(tr("Paired"), detail: phone.name)
            // Closing ends pairing, so it is delayed: a previously paired phone may still be exchanging keys.
            close(after: .seconds(2))
        }
        if bluetooth.pairingRequest != presentedRequest {
            presentedRequest = bluetooth.pairingRequest
            state.modal = presentedRequest.map { .dialog(makeDialog(for: $0)) }
        }
        discoveredAddresses += candidates.map(\.address).filter { !discoveredAddresses.contains($0) }
        refresh()
    }

    private func makeDialog(for request: PairingRequest) -> FormDialog {
        let accept = FormRow.action("confirm", tr("Pair")) { [self] in
            if purpose == .phone { acceptedAddress = request.device.address }
            bluetooth?.answerPairingRequest(true)
        }
        let reject = FormRow.action("cancel", tr("Refuse")) { [self] in bluetooth?.answerPairingRequest(false) }
        let message = request.code == nil ? tr("It asks to pair") : tr("Does %s show it too?", request.device.name)
        return FormDialog(
            request.code ?? request.device.name, message: message, buttons: [accept, reject], cancelTitle: nil)
    }

    /// Pairs with `device`, and makes it the audio output.
    private func connect(_ device: BluetoothDevice) async throws {
        guard connectingAddress == nil else { return }
        connectingAddress = device.address
        defer { connectingAddress = nil }
        refresh()
        try await bluetooth?.connect(device, asOutput: true)
        showNotice(tr("Paired"), detail: device.name)
        try await dependencies.settings.set(Settings.keys.audioDevice.row, to: device.outputName)
        close()
    }
}
