import TactusDBus

/// A saved Wi-Fi network, which NetworkManager calls a connection profile.
struct WiFiProfile {
    private static let wifi = "802-11-wireless"
    private static let security = "802-11-wireless-security"

    let object: String
    let network: WiFiNetwork
    let allowsAutoconnect: Bool

    /// Parses the reply to `GetSettings`, or returns `nil` for a wired or hotspot profile.
    init?(object: String, settings: DBusValue) {
        let wifi = settings[Self.wifi]
        guard !wifi["ssid"].bytes.isEmpty, ["", "infrastructure"].contains(wifi["mode"].text) else { return nil }
        let security: WiFiNetwork.Security =
            switch settings[Self.security]["key-mgmt"].text {
            case "", "owe": .open
            case "wpa-psk", "sae": .password
            default: .unsupported
            }
        var network = WiFiNetwork(ssid: wifi["ssid"].bytes, signal: 0, security: security, isKnown: true)
        network.isHidden = wifi["hidden"] == .bool(true)
        self.object = object
        self.network = network
        allowsAutoconnect = settings["connection"]["autoconnect"] != .bool(false)
    }

    /// Returns the settings of a new system-wide profile for `network`, whose password NetworkManager stores.
    static func settings(for network: WiFiNetwork, password: String?, at accessPoint: WiFiDevice.AccessPoint?)
        throws(WiFiError) -> DBusValue
    {
        guard (1...32).contains(network.ssid.count) else { throw .other("a network's name has 1 to 32 bytes") }
        var sections: [String: [String: DBusValue]] = [
            "connection": ["id": .string(network.name), "type": .string(wifi)],
            wifi: ["ssid": .bytes(network.ssid), "mode": .string("infrastructure"), "hidden": .bool(network.isHidden)],
        ]
        // `network.security` takes precedence, so an open access point with the same SSID is never joined instead.
        let keyManagement = accessPoint?.security == network.security ? accessPoint?.keyManagement : nil
        switch network.security {
        case .unsupported: throw .other("this network uses WEP or a login for each user, which Tactus cannot set up")
        case .open: sections[security] = keyManagement.map { ["key-mgmt": .string($0)] }
        case .password:
            guard let password, WiFiNetwork.isValid(password: password) else { throw .invalidPassword }
            sections[security] = ["key-mgmt": .string(keyManagement ?? "wpa-psk"), "psk": .string(password)]
        }
        return .sections(sections)
    }
}
