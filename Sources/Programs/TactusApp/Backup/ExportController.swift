import Glibc
import TactusAutomation
import TactusBackup
import TactusCore
import TactusHost
import TactusMounts
import TactusNetwork
import TactusPrivilegedHelper
import TactusUIComponents

/// The model of the Backup page, which exports files to USB drives and restores backups from them.
@MainActor
final class ExportController: BackupControlling {
    let changes = Signal<Void>()
    private let watcher: DriveWatcher
    private let backup: BackupFeature
    private let health: HealthChecker
    private let playCounts: PlayCounts
    private let bluetooth: any BluetoothProviding
    private let hud: PlayerHUD
    private let tasks = TaskScope()

    init(
        watcher: DriveWatcher, backup: BackupFeature, health: HealthChecker, playCounts: PlayCounts,
        bluetooth: any BluetoothProviding, hud: PlayerHUD
    ) {
        self.watcher = watcher
        self.backup = backup
        self.health = health
        self.playCounts = playCounts
        self.bluetooth = bluetooth
        self.hud = hud
        watcher.changes.observe(changes) { $0.emit() }
    }

    var drives: [Drive] { watcher.drives }

    func export(_ kind: ExportKind, to drive: Drive) async throws -> String {
        let timestamp = formatLocalTime(time(nil), as: "%Y-%m-%d-%H%M%S")
        let file: (name: String, contents: [UInt8]) =
            switch kind {
            case .backup: ("tactus-\(timestamp).\(Backup.fileExtension)", try await backup.makeBackup())
            case .report: ("tactus-report-\(timestamp).tar.gz", try await health.makeReport())
            case .plays: ("tactus-plays-\(timestamp).csv", try await playCounts.exportCSV())
            }
        let request = PrivilegedRequest.saveToDrive(drive: drive.path, name: file.name, contents: file.contents)
        return try await PrivilegedHelperClient.send(request).text ?? file.name
    }

    func restore(from file: Path) async throws {
        try await backup.restorer.restore(runBlocking { try Files.read(file, limit: Backup.sizeLimit) })
    }

    func eraseNetworksAndShares() async throws {
        if let controller = bluetooth.bluetooth {
            for device in controller.devices where device.isPaired {
                tasks.start(reportingTo: hud) { try await controller.forget(device) }
            }
        }
        try await runBlocking {
            for share in Shares().all { try PrivilegedHelperClient.perform(.removeShare(name: share.name)) }
            // Listing fails without NetworkManager or a radio, in which case there is nothing to erase.
            let networks = (try? NetworkManager().listNetworks(rescan: false)) ?? []
            for network in networks where network.isKnown { try NetworkManager().forget(network) }
        }
    }

}
