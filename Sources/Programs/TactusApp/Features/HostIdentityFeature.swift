import Glibc
import TactusConfig
import TactusHost
import TactusPrivilegedHelper
import TactusUIComponents

/// The feature that applies `box.name` and `box.time_zone` to the operating system through the root helper. It also
/// does so at start-up, which completes a change that a power cut interrupted.
final class HostIdentityFeature: Feature, TimeZoneProviding {
    private let systemInfo: SystemInfoCache
    private let hud: PlayerHUD
    private var requestedName: String?
    private var requestedZone: String?

    init(systemInfo: SystemInfoCache, hud: PlayerHUD) {
        self.systemInfo = systemInfo
        self.hud = hud
    }

    override func apply(_ settings: Settings) {
        let name = settings.deviceName
        let zone = settings.deviceTimeZone
        guard name != requestedName || zone != requestedZone, PrivilegedHelperClient.isAvailable else { return }
        requestedName = name
        requestedZone = zone
        tasks.start(reportingTo: hud) { [systemInfo] in
            defer { systemInfo.refresh() }
            try await runBlocking {
                if let name, name != DeviceName.current.text { try PrivilegedHelperClient.perform(.setName(name)) }
                if let zone, zone != TimeZones.current() { try PrivilegedHelperClient.perform(.setTimeZone(zone)) }
                tzset()
            }
        }
    }

    func loadTimeZones() async -> TimeZones { await runBlocking { TimeZones() } }
}
