import TactusCore
import TactusNetwork

/// The doctor's check of the network connection. Being offline passes unless a Wi-Fi network is saved. The result
/// contains no SSID or address, so it is safe in a bug report.
enum NetworkCheck {
    private static let name = "network"
    private static let weakSignal = 30

    static func run(hasAddress: Bool, wifi: Result<[WiFiNetwork], any Error>) -> Check {
        let networks = (try? wifi.get()) ?? []
        if let joined = networks.first(where: \.isJoined) {
            let detail = "on Wi-Fi, with a signal of \(joined.signal)%"
            return joined.signal >= weakSignal
                ? .ok(name, detail)
                : .warn(name, "\(detail), which is weak", fix: "Move the device or the router, or use a cable.")
        }
        if hasAddress { return .ok(name, "connected") }
        if networks.contains(where: \.isKnown) {
            return .warn(
                name, "offline, although a Wi-Fi network is known",
                fix: "Check that its router is on and in range. If its password has changed, join it again.")
        }
        guard let error = wifi.error as? WiFiError, [.noNetworkManager, .noRadio, .radioOff].contains(error)
        else { return .ok(name, "offline") }
        return .ok(name, "offline; \(error.message)")
    }
}
