import TactusAccess
import TactusConfig
import TactusControl
import TactusCore
import TactusMedia
import TactusServices
import TactusViewModels
import TactusWorkerProtocol

/// The objects that the web remote uses.
package struct WebDependencies {
    let services: MediaServices
    let covers: WorkerCoverProvider
    /// The size limit of an uploaded backup, in bytes.
    let maxBackupSize: Int
    let settings: SettingsStore
    let clients: PairedClientStore
    let host: any WebHost

    package init(
        services: MediaServices, covers: WorkerCoverProvider, maxBackupSize: Int, settings: SettingsStore,
        clients: PairedClientStore, host: any WebHost
    ) {
        self.services = services
        self.covers = covers
        self.maxBackupSize = maxBackupSize
        self.settings = settings
        self.clients = clients
        self.host = host
    }
}

/// The operations of the running application that the web remote needs beyond the service layer.
@MainActor
package protocol WebHost: AnyObject, Sendable {
    /// The complete status, as `tactus status` reports it.
    var status: StatusReply { get }
    /// Each `HOST:PORT` at which this device serves the web remote, the most stable first.
    var servedHosts: [String] { get }
    /// Returns the first page of the settings.
    func makeSettingsForm() -> any Form
    /// Returns the form that waits for an RFID card, and assigns `item` to it.
    func makeTagForm(for item: LibraryItem) -> any Form
    /// Returns the path for an uploaded update bundle, or throws if `size` more bytes cannot be accepted.
    func prepareUpdateUpload(size: Int64) async throws -> Path
    /// Verifies the uploaded bundle `file`, which the settings then offer to install.
    func inspectUpdate(_ file: Path) async throws
    /// Returns the choices of `row` if they depend on the connected hardware, and otherwise nil.
    func choices(for row: SettingRow) -> [SettingRow.Choice]?
    /// Returns `urls` with each redacted URL replaced by the stored one.
    func resolveURLs(_ urls: [Path]) async throws -> [Path]
    func makeBackup() async throws -> [UInt8]
    /// Restores the backup `archive`, after which the application restarts.
    func restore(_ archive: [UInt8]) async throws
}
