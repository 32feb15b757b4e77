import TactusCore
import TactusDBus

/// A snapshot of NetworkManager's Wi-Fi device and its access points.
struct WiFiDevice {
    private typealias Names = NetworkManagerNames

    struct AccessPoint {
        let ssid: [UInt8]
        let signal: Int
        /// The uptime at which a scan last found the access point.
        let lastSeen: Duration
        let security: WiFiNetwork.Security
        /// The `key-mgmt` value for joining, or `nil` if the network is unencrypted or unsupported.
        let keyManagement: String?
        let offersSAE: Bool

        init(_ properties: DBusValue) {
            ssid = properties["Ssid"].bytes
            signal = properties["Strength"].number
            lastSeen = .seconds(properties["LastSeen"].number)
            // NM80211ApSecurityFlags and NM80211ApFlags.
            let psk = 0x100
            let sae = 0x400
            let owe = 0x800
            let privacy = 0x1
            let securityFlags = properties["WpaFlags"].number | properties["RsnFlags"].number
            offersSAE = securityFlags & sae != 0
            let methods: [(flag: Int, name: String)] = [(psk, "wpa-psk"), (sae, "sae"), (owe, "owe")]
            keyManagement = methods.first { securityFlags & $0.flag != 0 }?.name
            let isOpen: Bool = securityFlags & owe != 0 || properties["Flags"].number & privacy == 0
            security = securityFlags & (psk | sae) != 0 ? .password : isOpen ? .open : .unsupported
        }
    }

    let object: String
    let state: DeviceState
    /// The timestamp of the last completed scan.
    let lastScan: Int
    /// The access points that broadcast an SSID, strongest first.
    let accessPoints: [AccessPoint]
    /// The object path of the active or activating profile.
    let profile: String
    /// Whether the device may autoconnect, which `nmcli device disconnect` and `nmcli connection down` prevent.
    let allowsAutoconnect: Bool

    /// - Parameter objects: The reply to `GetManagedObjects`.
    init(objects: DBusValue) throws(WiFiError) {
        let devices = objects.members.filter { $0.value[Names.wireless] != .absent }.map {
            (object: $0.key, interfaces: $0.value, state: DeviceState($0.value[Names.device]["State"].number))
        }
        // Selects the device in the most advanced state.
        guard let device = devices.max(by: { ($0.state.number, $1.object) < ($1.state.number, $0.object) }),
            device.state.number > DeviceState.unmanaged.number
        else { throw .noRadio }

        let manager = objects[Names.managerObject][Names.manager]
        guard manager["WirelessHardwareEnabled"] == .bool(true) else {
            throw .other(translatable("a switch has turned Wi-Fi off"))
        }
        guard manager["WirelessEnabled"] == .bool(true) else { throw .radioOff }

        let wireless = device.interfaces[Names.wireless]
        object = device.object
        state = device.state
        let properties = device.interfaces[Names.device]
        // NM_DEVICE_STATE_REASON_USER_REQUESTED is 39.
        allowsAutoconnect = properties["Autoconnect"].isTrue && properties["StateReason"].items.last?.number != 39
        lastScan = wireless["LastScan"].number
        accessPoints = wireless["AccessPoints"].items.map { AccessPoint(objects[$0.text][Names.accessPoint]) }
            .filter { $0.ssid.contains { $0 != 0 } }.sorted { $0.signal > $1.signal }
        profile = objects[properties["ActiveConnection"].text][Names.activation]["Connection"].text
    }

    /// Returns a more precise form of `error`, which ended an attempt to join `network` that began at `startUptime`.
    func refineError(_ error: WiFiError, joining network: WiFiNetwork, startUptime: Duration) -> WiFiError {
        guard network.security == .password else { return error }
        let matches = accessPoints.filter { $0.ssid == network.ssid }
        // SAE fails before association, which NetworkManager reports as an absent network.
        let isRejected =
            error == .wrongPassword || error == .notFound && matches.contains { $0.lastSeen > startUptime }
        guard isRejected else { return error }
        return matches.contains(where: \.offersSAE) ? .authenticationFailed : .wrongPassword
    }

    /// Returns one network for each SSID in range or in `profiles`: the joined one first, then by signal and name.
    func networks(savedProfiles profiles: [WiFiProfile]) -> [WiFiNetwork] {
        let joined = state == .activated ? profiles.first { $0.object == profile }?.network.ssid : nil
        let inRange = accessPoints.map { WiFiNetwork(ssid: $0.ssid, signal: $0.signal, security: $0.security) }
        var seenSSIDs: Set<[UInt8]> = []
        let networks = (inRange + profiles.map(\.network)).filter { seenSSIDs.insert($0.ssid).inserted }.map {
            candidate in
            var network = candidate
            let savedProfile = profiles.first { $0.network.ssid == candidate.ssid }
            network.isKnown = savedProfile != nil
            network.isHidden = savedProfile?.network.isHidden ?? false
            network.isJoined = candidate.ssid == joined
            return network
        }
        return networks.sorted { (left: WiFiNetwork, right: WiFiNetwork) in
            if left.isJoined != right.isJoined { return left.isJoined }
            return left.signal != right.signal ? left.signal > right.signal : left.name < right.name
        }
    }
}
