import TactusCore
import TactusDBus
import TactusNetwork

/// A client for the BlueZ objects that audio needs. It uses only the first adapter.
@MainActor final class BlueZ {
    static let service = "org.bluez"
    static let adapterInterface = "org.bluez.Adapter1"
    static let deviceInterface = "org.bluez.Device1"
    static let playerInterface = "org.bluez.MediaPlayer1"
    private static let transportInterface = "org.bluez.MediaTransport1"
    /// The service UUIDs of the A2DP source and sink roles.
    static let sourceProfile = "0000110a-0000-1000-8000-00805f9b34fb"
    static let sinkProfile = "0000110b-0000-1000-8000-00805f9b34fb"

    let link: DBusConnection
    let objects: DBusObjectManager

    init(link: DBusConnection) {
        self.link = link
        objects = DBusObjectManager(of: Self.service, at: "/", on: link)
    }

    var adapter: String? { objects.objects(implementing: Self.adapterInterface).first?.path }

    var devices: [BluetoothDevice] {
        objects.objects(implementing: Self.deviceInterface).compactMap { device(at: $0.path) }
    }

    func device(at path: String) -> BluetoothDevice? {
        let properties = objects[path, Self.deviceInterface]
        guard let adapter, properties["Adapter"].text == adapter else { return nil }
        let profiles = properties["UUIDs"].items.map(\.text)
        var device = BluetoothDevice(
            address: properties["Address"].text,
            name: String(properties["Alias"].text.unicodeScalars.prefix(80)).printable)
        device.isPaired = properties["Paired"].isTrue
        device.isConnected = properties["Connected"].isTrue
        // Before pairing, the list of profiles may be empty or incomplete. Major device class 4 is "audio or video".
        let isAudioDevice = properties["Class"].number >> 8 & 0x1F == 4
        device.isOutput = profiles.contains(Self.sinkProfile) || isAudioDevice && (profiles.isEmpty || !device.isPaired)
        device.isSender = profiles.contains(Self.sourceProfile)
        return device
    }

    func path(of address: String) -> String? {
        adapter.map { "\($0)/dev_\(address.uppercased().replacing(":", with: "_"))" }.flatMap {
            device(at: $0) == nil ? nil : $0
        }
    }

    /// Returns the objects that implement `interface` and belong to the object path `device`.
    func childObjects(_ interface: String, of device: String) -> [(path: String, properties: DBusValue)] {
        objects.objects(implementing: interface).filter { $0.properties["Device"].text == device }
    }

    /// Calls `method` of the object at `path`, and ignores the reply.
    func send(_ path: String, _ interface: String, _ method: String, _ arguments: DBusValue...) {
        link.send(Self.service, path, interface, method, arguments)
    }

    /// Returns the media transport of `device` on which the adapter has the role `profile`, if it reports a volume.
    func findTransport(of device: String, profile: String) -> (path: String, volume: Int)? {
        childObjects(Self.transportInterface, of: device)
            .first { $0.properties["UUID"].text.lowercased() == profile && $0.properties["Volume"] != .absent }
            .map { ($0.path, $0.properties["Volume"].number) }
    }

    /// Sets the AVRCP absolute `volume`, from 0 to 127, of the transport at `path`.
    func setVolume(_ volume: Int, ofTransport path: String) {
        link.sendProperty(Self.service, path, Self.transportInterface, "Volume", to: .uint16(UInt16(clamping: volume)))
    }

    func setAdapter(_ property: String, to value: DBusValue) {
        if let adapter { link.sendProperty(Self.service, adapter, Self.adapterInterface, property, to: value) }
    }

    /// Calls `method` of the adapter, and ignores the reply.
    func sendToAdapter(_ method: String, _ arguments: DBusValue...) {
        link.send(Self.service, adapter ?? "/", Self.adapterInterface, method, arguments)
    }

    /// Calls `method` of the object path `device`. The timeout allows for a user's confirmation or a distant device.
    func call(device: String, _ method: String, _ arguments: DBusValue...) async throws {
        try await link.call(Self.service, device, Self.deviceInterface, method, arguments, timeout: .seconds(90))
    }
}
