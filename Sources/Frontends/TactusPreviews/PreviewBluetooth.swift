import TactusCore
import TactusNetwork

/// A fake Bluetooth controller with a paired phone and unpaired headphones. Every operation succeeds at once.
@MainActor package final class PreviewBluetooth: BluetoothControlling {
    package let name = "Kitchen"
    package let changes: Signal<Void>
    package var isReady = true { didSet { changes.emit() } }
    package var devices: [BluetoothDevice] = [] { didSet { changes.emit() } }
    package var pairingRequest: PairingRequest? { didSet { changes.emit() } }
    /// The argument of `openPairing(for:)`, or `nil` while pairing is closed.
    package private(set) var pairing: PairingPurpose?

    /// Creates the controller, and installs it in `system`.
    @discardableResult
    package init(in system: PreviewSystem) {
        changes = system.changes
        var phone = BluetoothDevice(address: "00:00:00:00:00:01", name: "Blue phone")
        phone.isSender = true
        phone.isPaired = true
        phone.isConnected = true
        var headphones = BluetoothDevice(address: "00:00:00:00:00:02", name: "Travel headphones")
        headphones.isOutput = true
        devices = [phone, headphones]
        system.bluetooth = self
    }

    package func openPairing(for purpose: PairingPurpose) -> Subscription {
        pairing = purpose
        return Subscription { [weak self] in self?.pairing = nil }
    }

    /// Simulates a pairing request from a phone called `name`.
    package func askToPair(as name: String) {
        pairingRequest = PairingRequest(from: BluetoothDevice(address: "00:00:00:00:00:03", name: name), code: "042117")
    }

    package func answerPairingRequest(_ accepts: Bool) {
        guard var phone = pairingRequest?.device else { return }
        pairingRequest = nil
        phone.isSender = true
        phone.isPaired = true
        if accepts { devices.append(phone) }
    }

    package func connect(_ device: BluetoothDevice, asOutput: Bool) {
        update(device) {
            $0.isPaired = true
            $0.isConnected = true
        }
    }

    package func disconnect(_ device: BluetoothDevice) { update(device) { $0.isConnected = false } }
    package func forget(_ device: BluetoothDevice) { devices.removeAll { $0.address == device.address } }

    private func update(_ device: BluetoothDevice, _ edit: (inout BluetoothDevice) -> Void) {
        if let index = devices.firstIndex(where: { $0.address == device.address }) { edit(&devices[index]) }
    }
}
