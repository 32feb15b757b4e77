import TactusBackup
import TactusCore
import TactusHost
import TactusMounts
import TactusNetwork
import TactusProvisioning
import TactusSettingsForms

/// A fake of all system interfaces, which records the requests of the settings pages.
@MainActor package final class PreviewSystem {
    /// An operation that needs root on a real system.
    package enum Request: Equatable {
        case addShare(address: String, user: String?, password: String?)
        case removeShare(name: String)
        case applyProfile(name: String)
        case removeProfile(name: String)
        case protectRoot(Bool)
        case setCountry(String)
        case restart
    }

    /// The password of every protected network.
    package static let password = "open sesame "
    package static let usbDrive = Drive(mountedAt: "/run/media/tactus/1A2B/Holiday")

    package var drives: [Drive] = [] { didSet { changes.emit() } }
    package var copyProgress: CopyProgress? { didSet { changes.emit() } }
    package var bluetooth: (any BluetoothControlling)? { didSet { changes.emit() } }
    package let changes = Signal<Void>()
    package var shareList = ShareList()
    package var hardware = HardwareConfiguration()
    package var health = HealthReport()
    package var wifi = WiFiScanResult()
    /// The files in the top directories of the USB drives.
    package var driveFiles: [Path] = []
    package let updates = PreviewUpdates()
    /// The error thrown by each method that records a `Request`, or `nil` for success.
    package var injectedError: TactusError?
    package private(set) var requests: [Request] = []
    /// A description of each recorded operation that is not a `Request`, in call order.
    package private(set) var log: [String] = []
    package private(set) var guideStep: GuideProgress.Step?

    private let scheduler: any Scheduler

    package init(scheduler: any Scheduler) {
        self.scheduler = scheduler
        wifi.country = "DE"
        wifi.networks = [
            WiFiNetwork(name: "Harbour", signal: 84, security: .password),
            WiFiNetwork(name: "Ferry Café", signal: 51, security: .open),
            WiFiNetwork(name: "Office", signal: 30, security: .unsupported),
            WiFiNetwork(name: "Cottage", signal: 0, security: .password, isKnown: true),
        ]
        hardware.profiles = [
            .init(name: "pi-7", kind: .panel, title: "Pi 7\" Touch Display", isApplied: true),
            .init(name: "hdmi", kind: .panel, title: "HDMI"),
            .init(name: "hifiberry-dac", kind: .sound, title: "HiFiBerry DAC"),
        ]
        health.freeBytes = 21_400_000_000
        health.address = "192.168.1.20"
    }

    package var controls: SystemControls {
        SystemControls(
            timeZones: self, health: self, wifi: self, bluetooth: self, music: self, shares: self, hardware: self,
            guide: self, backup: self, updates: updates)
    }

    private func record(_ request: Request) throws {
        if let injectedError { throw injectedError }
        requests.append(request)
    }
}

extension PreviewSystem: TimeZoneProviding, HealthChecking, BluetoothProviding {
    package func loadTimeZones() -> TimeZones { TimeZones() }
    package func checkHealth() -> HealthReport { health }
}

extension PreviewSystem: WiFiControlling {
    package func listNetworks(rescan: Bool) -> WiFiScanResult { wifi }
    package func forget(_ network: WiFiNetwork) { wifi.networks.removeAll { $0.ssid == network.ssid } }
    package func setCountry(_ code: String) throws { try record(.setCountry(code)) }

    package func join(_ network: WiFiNetwork, password: String?) async throws {
        try await scheduler.sleep(for: .seconds(2))
        guard network.security == .open || password == Self.password else { throw WiFiError.wrongPassword }
        var joined = network
        joined.isJoined = true
        joined.isKnown = true
        wifi.networks = [joined] + wifi.networks.filter { $0.ssid != network.ssid }
    }
}

extension PreviewSystem: MusicImporting, ShareControlling {
    package func copyMusic(from drive: Drive) { copyProgress = CopyProgress(drive: drive, fraction: 0.42) }
    package func cancelCopy() { copyProgress = nil }
    package func playDemo() { log.append("demo") }
    package func listShares() -> ShareList { shareList }
    package func removeShare(named name: String) throws { try record(.removeShare(name: name)) }
    package func removeRestoredShare(address: String) { shareList.addressesAwaitingLogin.removeAll { $0 == address } }

    package func addShare(address: String, user: String?, password: String?) throws -> ShareError? {
        try record(.addShare(address: address, user: user, password: password))
        return nil
    }
}

extension PreviewSystem: HardwareControlling, GuideControlling {
    package func loadHardwareConfiguration() -> HardwareConfiguration { hardware }
    package func applyProfile(named name: String) throws { try record(.applyProfile(name: name)) }
    package func removeProfile(named name: String) throws { try record(.removeProfile(name: name)) }
    package func setRootProtection(_ isEnabled: Bool) throws { try record(.protectRoot(isEnabled)) }
    package func restart() throws { try record(.restart) }
    package func saveGuideStep(_ step: GuideProgress.Step?) { guideStep = step }
    package func playTestTone() { log.append("tone") }
    package func startMusic() { log.append("music") }
}

extension PreviewSystem: BackupControlling {
    package func listUSBFiles(withExtension fileExtension: String) -> [Path] {
        driveFiles.filter { $0.fileExtension == fileExtension }
    }

    package func restore(from backup: Path) { log.append("restore \(backup.name)") }
    package func eraseNetworksAndShares() { log.append("forget all") }

    package func export(_ kind: ExportKind, to drive: Drive) -> String {
        log.append("\(kind) to \(drive.name)")
        return "tactus-\(kind)"
    }
}
