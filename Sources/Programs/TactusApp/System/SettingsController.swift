import TactusConfig
import TactusCore
import TactusDiagnostics
import TactusHost
import TactusKiosk
import TactusNetwork
import TactusPlayerAPI
import TactusSettingsForms

/// The model of the settings forms: the settings store, the system information and the system actions.
@MainActor
final class SettingsController: SettingsControlling {
    let interface: SettingsInterface
    let changes = Signal<Void>()
    private let kiosk: Kiosk
    private let store: SettingsStore
    private let cache: SystemInfoCache
    private let restorer: StateRestorer

    init(
        for interface: SettingsInterface, kiosk: Kiosk, store: SettingsStore, cache: SystemInfoCache,
        restorer: StateRestorer
    ) {
        self.interface = interface
        self.kiosk = kiosk
        self.store = store
        self.cache = cache
        self.restorer = restorer
        store.changes.observe(changes) { $0.emit() }
    }

    var settings: Settings { store.settings }

    var systemInfo: SystemInfo {
        cache.refresh()
        let snapshot = cache.snapshot
        let keys = Settings.keys
        var info = SystemInfo()
        info.choices[keys.audioDevice.name] = cache.outputChoices
        if !kiosk.hasBacklight {
            info.unavailable[keys.displayBrightness.name] = translatable("This screen has no dimmer")
        }
        if !snapshot.hasPrivilegedHelper {
            info.unavailable[keys.deviceTimeZone.name] = Message(verbatim: snapshot.timeZone)
        }
        let receiverRows: [ReceiverService: SettingRow] = [
            .airplay: keys.airplayEnabled.row, .bluetooth: keys.bluetoothEnabled.row,
        ]
        // A receiver that is on stays available, so that it can be switched off.
        for (service, row) in receiverRows where settings.text(of: row) == "off" {
            info.unavailable[row.name] = snapshot.missingPackages[service].map { translatable("Install \($0)") }
        }
        info.automatic = [keys.deviceName.name: snapshot.name, keys.deviceTimeZone.name: snapshot.timeZone]
        info.rotationDegrees = kiosk.geometry.rotation.rawValue
        info.login = snapshot.network?.login
        info.networkAddress = snapshot.network?.addresses.first
        info.version = CurrentProcess.version
        return info
    }

    func set(_ row: SettingRow, to value: String) async throws {
        try await store.set(row, to: value, through: interface)
    }

    func startTrial(of row: SettingRow, value: String, duration: Duration) throws {
        try store.applyTemporarily(row, as: value, for: duration)
    }

    func endTrial() { store.endTrial() }

    func perform(_ action: SystemAction) async throws {
        switch action {
        case .calibrate: _ = try await DiagnosticActivity.calibration.run(on: kiosk, limit: nil) { _ in }
        case .factoryReset: try await restorer.restore(nil)
        case .powerOff: try await runBlocking { try Power.powerOff() }
        }
    }
}

extension SystemInfoCache {
    /// Refreshes the cache soon after start-up, and whenever an input device or an output appears or disappears.
    func observeDevices(kiosk: Kiosk, player: any PlayerControlling) {
        // The first refresh is delayed so that it does not compete with start-up.
        kiosk.loop.schedule(after: .milliseconds(200)) { self.refresh() }
        kiosk.deviceChanges.observe(self) { $0.refresh() }
        player.events.observe(self) { cache, event in
            switch event {
            case .outputLost, .outputFound: cache.refresh()
            default: break
            }
        }
    }
}
