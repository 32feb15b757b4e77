import Glibc
import TactusCore

/// The daemon of `tactus-wifi.service`, which activates a saved network while the Wi-Fi device stays disconnected.
///
/// After one failed handshake NetworkManager asks for a new password. With no secret agent, it then blocks the
/// profile's autoconnect until it is restarted.
package struct WiFiMonitor {
    static let pollInterval = Duration.seconds(10)
    static let maxRetryDelay = Duration.seconds(120)

    private var attemptCount = 0
    /// The uptime of the first poll that found the device disconnected since its last activation attempt.
    private var disconnectedSince: Duration?

    /// Runs until the process is terminated.
    package static func run() -> Never {
        var monitor = WiFiMonitor()
        var session: NetworkManagerSession?
        var lastError: WiFiError?
        while true {
            do {
                let currentSession = try session ?? NetworkManagerSession()
                session = currentSession
                try monitor.poll(currentSession)
                lastError = nil
            } catch {
                let wifiError = WiFiError(error)
                if wifiError != lastError { Log.info("Wi-Fi: \(wifiError.message)") }
                lastError = wifiError
                session = nil
            }
            usleep(UInt32(pollInterval.seconds * 1e6))
        }
    }

    private mutating func poll(_ session: NetworkManagerSession) throws {
        let device = try session.readDevice()
        guard let profile = try selectProfile(device: device, uptime: .uptime, loadProfiles: session.listProfiles)
        else { return }
        Log.info("Wi-Fi: activating a known network, attempt \(attemptCount)")
        try session.activate(profile, on: device)
    }

    /// Returns the profile to activate now, if any. The delay doubles with each attempt, up to `maxRetryDelay`.
    mutating func selectProfile(device: WiFiDevice, uptime: Duration, loadProfiles: () throws -> [WiFiProfile]) rethrows
        -> WiFiProfile?
    {
        if device.state == .activated { attemptCount = 0 }
        guard device.state == .disconnected, device.allowsAutoconnect else {
            disconnectedSince = nil
            return nil
        }
        let since = disconnectedSince ?? uptime
        disconnectedSince = since
        guard uptime - since >= min(Self.pollInterval * (1 << min(attemptCount, 8)), Self.maxRetryDelay) else {
            return nil
        }
        let candidates = try loadProfiles().filter { profile in
            profile.allowsAutoconnect
                && (profile.network.isHidden || device.accessPoints.contains { $0.ssid == profile.network.ssid })
        }.sorted { $0.object < $1.object }
        guard !candidates.isEmpty else { return nil }
        // Round robin, so that a profile with an outdated password does not starve the others.
        let profile = candidates[attemptCount % candidates.count]
        attemptCount += 1
        disconnectedSince = nil
        return profile
    }
}
