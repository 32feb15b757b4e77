import TactusCore

/// A row of `bluetooth list`.
package struct BluetoothDeviceReply: Reply {
    package var address = ""
    package var name = ""
    package var connected = false
    /// Whether the device can send audio to the kiosk.
    package var sender = false
    /// The value of `audio.device` that selects the device, if the kiosk can play to it.
    @Nullable package var output: String?

    package init() {}
}
