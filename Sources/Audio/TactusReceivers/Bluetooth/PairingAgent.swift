import TactusCore
import TactusDBus
import TactusNetwork

/// A BlueZ pairing agent. Pairing is possible while it exists, and each request needs confirmation on the screen.
@MainActor final class PairingAgent {
    static let object = "/org/tactus/agent"
    private static let manager = "org.bluez.AgentManager1"
    private static let rejection = "org.bluez.Error.Rejected"

    let requestChanges = Signal<Void>()
    /// The object path of the discovered device that the user selected.
    var selectedDevice: String?
    /// The object paths of the devices whose pairing was accepted, which are trusted once paired.
    private(set) var acceptedDevices: Set<String> = []
    var request: PairingRequest? { pendingCall?.request }

    private let bluez: BlueZ
    private let purpose: PairingPurpose
    private var pendingCall: (call: DBusConnection.IncomingMessage, request: PairingRequest)? {
        didSet { requestChanges.emit() }
    }

    init(bluez: BlueZ, purpose: PairingPurpose) {
        self.bluez = bluez
        self.purpose = purpose
        sendToManager("RegisterAgent", .string("DisplayYesNo"))
        sendToManager("RequestDefaultAgent")
        // These timeouts make BlueZ reset `Pairable` and `Discoverable` even if the player crashes.
        let seconds = DBusValue.number(Int(rounding: PairingPurpose.timeout.seconds))
        bluez.setAdapter("PairableTimeout", to: seconds)
        bluez.setAdapter("Pairable", to: .bool(true))
        if purpose == .phone {
            bluez.setAdapter("DiscoverableTimeout", to: seconds)
            bluez.setAdapter("Discoverable", to: .bool(true))
        } else {
            bluez.sendToAdapter("SetDiscoveryFilter", .dictionary(["Transport": .string("bredr")]))
            bluez.sendToAdapter("StartDiscovery")
        }
    }

    deinit { MainActor.assumeIsolated { unregister() } }

    private func unregister() {
        if let pendingCall { bluez.link.reject(pendingCall.call, as: Self.rejection) }
        if purpose == .headphones { bluez.sendToAdapter("StopDiscovery") }
        bluez.setAdapter("Discoverable", to: .bool(false))
        bluez.setAdapter("Pairable", to: .bool(false))
        sendToManager("UnregisterAgent")
    }

    func answer(_ accepts: Bool) {
        guard let (call, _) = pendingCall else { return }
        accepts ? accept(to: call) : bluez.link.reject(call, as: Self.rejection)
        pendingCall = nil
    }

    /// Answers a method `call` from BlueZ, or keeps it until the user has answered.
    func handle(_ call: DBusConnection.IncomingMessage) {
        let path = call[0].text
        switch call.member {
        case "Cancel", "Release":
            pendingCall = nil
            bluez.link.reply(to: call)
        case "AuthorizeService" where acceptedDevices.contains(path): bluez.link.reply(to: call)
        case "RequestAuthorization" where path == selectedDevice: accept(to: call)
        // Legacy pairing: headphones from before 2009 use the fixed PIN 0000.
        case "RequestPinCode" where path == selectedDevice: accept(to: call, with: [.string("0000")])
        case "RequestConfirmation", "RequestAuthorization":
            guard pendingCall == nil, purpose == .phone || path == selectedDevice, let device = bluez.device(at: path)
            else {
                fallthrough
            }
            let code =
                call.arguments.count > 1 ? String(String(1_000_000 + call[1].number % 1_000_000).dropFirst()) : nil
            pendingCall = (call, PairingRequest(from: device, code: code))
        default: bluez.link.reject(call, as: Self.rejection)
        }
    }

    private func accept(to call: DBusConnection.IncomingMessage, with values: [DBusValue] = []) {
        acceptedDevices.insert(call[0].text)
        bluez.link.reply(to: call, with: values)
    }

    private func sendToManager(_ method: String, _ arguments: DBusValue...) {
        bluez.link.send(BlueZ.service, "/org/bluez", Self.manager, method, [.object(Self.object)] + arguments)
    }
}
