import TactusCore
import TactusText

/// A Wi-Fi network that is in range or saved.
package struct WiFiNetwork: Equatable, Sendable {
    package enum Security: String, Sendable {
        case open
        /// WPA, WPA2 or WPA3 with a pre-shared key.
        case password
        /// WEP or WPA Enterprise.
        case unsupported
    }

    /// The raw SSID, which need not be valid text.
    package let ssid: [UInt8]
    /// The signal strength from 0 to 100, or 0 if the network is out of range.
    package var signal: Int
    package var security: Security
    package var isKnown: Bool
    package var isJoined: Bool
    /// Whether the access point omits its SSID from beacons.
    package var isHidden = false

    package init(ssid: [UInt8], signal: Int, security: Security, isKnown: Bool = false, isJoined: Bool = false) {
        self.ssid = ssid
        self.signal = min(max(signal, 0), 100)
        self.security = security
        self.isKnown = isKnown
        self.isJoined = isJoined
    }

    package init(name: String, signal: Int, security: Security, isKnown: Bool = false, isJoined: Bool = false) {
        self.init(ssid: Array(name.utf8), signal: signal, security: security, isKnown: isKnown, isJoined: isJoined)
    }

    package init(hidden name: String, hasPassword: Bool) {
        self.init(name: name, signal: 0, security: hasPassword ? .password : .open)
        isHidden = true
    }

    package var name: String { TextDecoder.standard.decode(ssid).printable }

    /// Returns whether `password` is a WPA passphrase of 8 to 63 bytes, or a key of 64 hexadecimal digits.
    package static func isValid(password: String) -> Bool {
        let isKey = password.utf8.count == 64 && password.allSatisfy(\.isHexDigit)
        return isKey || (8...63).contains(password.utf8.count) && !password.utf8.contains { $0 < 0x20 }
    }
}
