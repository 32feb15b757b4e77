import Glibc
import TactusCore
import TactusDBus

/// The reason why a Wi-Fi operation failed.
package enum WiFiError: UserFacingError, Equatable {
    case noNetworkManager
    case noRadio
    /// The radio is disabled, as it is on Raspberry Pi OS until a country is set.
    case radioOff
    case wrongPassword
    /// Authentication failed with an access point that offers WPA3 (SAE). Older firmware fails this way even with the
    /// correct password.
    case authenticationFailed
    /// The password has a length or a character that WPA does not allow.
    case invalidPassword
    case notFound
    case noAddress
    case permissionDenied
    case other(Message)

    /// Classifies an error from a call to NetworkManager.
    package init(_ error: any Error) {
        switch error {
        case let error as WiFiError: self = error
        case let error as SystemError where error.isMissing || error.errorNumber == ECONNREFUSED:
            self = .noNetworkManager
        case let error as DBusError:
            switch error.name.split(separator: ".").last {
            case "ServiceUnknown", "NameHasNoOwner": self = .noNetworkManager
            case "PermissionDenied", "AccessDenied": self = .permissionDenied
            default: self = .other(error.message)
            }
        default: self = .other(TactusError(error).message)
        }
    }

    package var message: Message {
        switch self {
        case .noNetworkManager: translatable("Wi-Fi needs NetworkManager, which is not running")
        case .noRadio: translatable("this device has no Wi-Fi that NetworkManager may use")
        case .radioOff: translatable("Wi-Fi is off until a country is chosen")
        case .wrongPassword: translatable("the password is wrong")
        case .authenticationFailed: translatable("authentication failed. Check the password, or set the router to WPA2")
        case .invalidPassword: translatable("a Wi-Fi password has 8 to 63 characters")
        case .notFound: translatable("the network was not found")
        case .noAddress: translatable("the network gave this device no address")
        case .permissionDenied: translatable("this user may not change the network")
        case .other(let message): message
        }
    }

    package var terminalAdvice: String? {
        switch self {
        case .noNetworkManager: "Run: sudo apt install network-manager"
        case .noRadio: "'nmcli device' lists what it found."
        case .radioOff: "Run, with your own country's code: sudo tactus wifi country DE"
        case .notFound: "'tactus wifi list' names those in range. For a hidden one, add --hidden."
        case .noAddress: "Check the router's DHCP server."
        case .permissionDenied: "Run this command with sudo."
        case .wrongPassword, .authenticationFailed, .invalidPassword, .other: nil
        }
    }
}
