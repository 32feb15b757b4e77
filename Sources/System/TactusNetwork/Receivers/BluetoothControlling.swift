import TactusCore

/// A paired or discovered Bluetooth device.
package struct BluetoothDevice: Equatable, Sendable {
    package let address: String
    package let name: String
    package var isPaired = false
    package var isConnected = false
    /// Whether the device is an A2DP sink, such as headphones.
    package var isOutput = false
    /// Whether the device is an A2DP source, such as a phone.
    package var isSender = false

    package init(address: String, name: String) {
        self.address = address
        self.name = name
    }

    /// The value of `audio.device` that selects this device.
    package var outputName: String { "bluetooth:" + address }
}

/// The kind of device to pair with.
package enum PairingPurpose: Sendable {
    /// An audio source, for which the adapter becomes discoverable.
    case phone
    /// An audio sink, for which the adapter starts discovery.
    case headphones

    package static let timeout = Duration.seconds(180)
}

/// A request to pair that the user must confirm on the screen.
package struct PairingRequest: Equatable, Sendable {
    package let device: BluetoothDevice
    /// The six-digit passkey to compare, or `nil` if the device has no display.
    package let code: String?

    package init(from device: BluetoothDevice, code: String?) {
        self.device = device
        self.code = code
    }
}

/// The Bluetooth operations of the settings pages.
@MainActor
package protocol BluetoothControlling: AnyObject {
    /// The adapter's name, as other devices show it.
    var name: String { get }
    /// Whether there is an adapter, and BlueZ and BlueALSA are running.
    var isReady: Bool { get }
    /// The paired and the recently discovered devices.
    var devices: [BluetoothDevice] { get }
    var pairingRequest: PairingRequest? { get }
    /// Emits when any property changes.
    var changes: Signal<Void> { get }

    /// Allows pairing until the returned subscription is released.
    func openPairing(for purpose: PairingPurpose) -> Subscription
    func answerPairingRequest(_ accepts: Bool)
    /// Connects `device`, pairing with it first if necessary.
    func connect(_ device: BluetoothDevice, asOutput: Bool) async throws
    func disconnect(_ device: BluetoothDevice)
    /// Removes the pairing with `device`.
    func forget(_ device: BluetoothDevice) async throws
}

/// The owner of the Bluetooth controller, which exists only while `bluetooth.enabled` is on.
@MainActor
package protocol BluetoothProviding: AnyObject {
    var bluetooth: (any BluetoothControlling)? { get }
    /// Emits when `bluetooth` is replaced or changes.
    var changes: Signal<Void> { get }
}
