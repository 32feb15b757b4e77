import TactusCore
import TactusMounts
import TactusNetwork

/// An operation that the unprivileged player can ask the root helper to perform.
package enum PrivilegedRequest: Codable, Sendable, Equatable {
    case addShare(address: String, user: String?, password: String?)
    case removeShare(name: String)
    case applyProfile(name: String)
    case removeProfile(name: String)
    case protectRoot(Bool)
    case setName(String)
    case setTimeZone(String)
    /// Sets the system clock to `seconds` since 1970.
    case setTime(seconds: Int)
    case setCountry(String)
    case saveToDrive(drive: Path, name: String, contents: [UInt8])
    /// Starts the AirPlay receiver with the associated configuration, or stops it if the value is `nil`.
    case setAirPlay(AirPlayConfiguration?)
    case setBluetooth(Bool)
    /// Persists the Bluetooth pairings under a read-only root.
    case keepPairings
    case restart
    /// Reads the player's own journal entries, for a report.
    case readJournal
}

/// The result of a `PrivilegedRequest`.
package struct PrivilegedReply: Codable, Equatable, Sendable {
    /// The name of the new file for `saveToDrive`, or the entries for `readJournal`.
    package var text: String?
    /// The transient error that keeps the share of `addShare` offline.
    package var shareError: ShareError?
    /// The reason why the request failed. The client throws it.
    var error: TactusError?
}
