import FoundationEssentials
import TactusBackup
import TactusConfig
import TactusControl
import TactusCore
import TactusInput
import TactusKiosk
import TactusLocalization
import TactusPlayer
import TactusUIComponents
import TactusUserData

/// The feature that creates backups, and registers the routes for backup, restore and factory reset.
final class BackupFeature: Feature {
    private struct Archive: Sendable {
        let bytes: [UInt8]
        /// The reason for each file that was left out.
        let omissions: [Message]
    }

    private static let uploadTimeout = Duration.seconds(60)

    let restorer: StateRestorer
    private let recoveryError: TactusError?
    private let store: SettingsStore
    private let player: Player
    private let userStore: UserStore
    private let documents: DocumentCache
    private let kiosk: Kiosk
    private let hud: PlayerHUD
    /// The archive received so far. The client sends it in chunks, since the service may not read the user's files.
    private var upload: [UInt8] = []
    private var uploadTimer: Timer?

    /// - Parameter recoveryError: The error of a restore that was interrupted before this start.
    init(
        restorer: StateRestorer, recoveryError: TactusError?, store: SettingsStore, player: Player,
        userStore: UserStore, documents: DocumentCache, kiosk: Kiosk, hud: PlayerHUD
    ) {
        self.restorer = restorer
        self.recoveryError = recoveryError
        self.store = store
        self.player = player
        self.userStore = userStore
        self.documents = documents
        self.kiosk = kiosk
        self.hud = hud
    }

    override var warnings: [Warning] { Warning.list([recoveryError]) }

    override func registerRoutes(in routes: ControlRoutes) {
        routes.register("backup") { [self] _ -> AttachedReply<[String]> in
            let archive = try await makeArchive()
            return AttachedReply(archive.omissions.map(\.description), attachment: archive.bytes)
        }
        routes.register("restore piece") { [self] in try receiveChunk($0) }
        routes.register("restore finish") { [self] _ in
            let archive = upload
            upload = []
            try await restorer.restore(archive)
        }
        routes.register("factory-reset") { [restorer] _ in try await restorer.restore(nil) }
    }

    /// Returns a new archive, and shows the first omission in the HUD.
    func makeBackup() async throws -> [UInt8] {
        let archive = try await makeArchive()
        if let omission = archive.omissions.first {
            hud.show(tr("The backup is incomplete"), detail: omission.localized, icon: .warning)
        }
        return archive.bytes
    }

    /// Archives the state, using the in-memory contents of each file that may have unsaved changes.
    private func makeArchive() async throws -> Archive {
        // Waits for the queued writes of RFID bindings and alarms.
        _ = try await documents.withStore { _ in }
        let sources = store.sourcesWithoutTrial
        let unsavedSettings = store.unsaved
        let encodePlayerState = player.makeStateEncoder()
        let documentEncoders = documents.encoders
        let unsavedCalibration = kiosk.calibrationSaver.error == nil ? nil : kiosk.calibration
        return try await runBlocking(named: "backup") { [userStore] () throws -> Archive in
            let backup = try userStore.stickers.withChangesBlocked { () throws -> Backup in
                var contents = try encodePlayerState().merging(userStore.files.pendingContents) { $1 }
                for (file, encode) in documentEncoders { contents[file] = try encode() }
                if let unsavedCalibration {
                    contents[Calibration.file(in: sources.stateDirectory)] = unsavedCalibration.encoded
                }
                return try Backup(of: sources, currentContents: contents, unsavedSettings: unsavedSettings)
            }
            for omission in backup.omissions { Log.warning("left out of the backup: \(omission)") }
            return Archive(bytes: try backup.archive(), omissions: backup.omissions)
        }
    }

    private func receiveChunk(_ request: ControlRequest) throws {
        let offset = try request.argument(0, expected: "an offset") { Int($0) }
        let chunk = try request.argument(1, expected: "Base64") { Data(base64Encoded: $0) }
        if offset == 0 { upload = [] }
        guard offset == upload.count else {
            throw TactusError(
                "another restore interfered: the offset is \(offset), expected \(upload.count). Nothing has changed")
        }
        guard offset + chunk.count <= Backup.sizeLimit else {
            throw TactusError("that is over the limit of \(Backup.sizeLimit >> 20) MB", code: .limitExceeded)
        }
        upload += chunk
        uploadTimer?.cancel()
        uploadTimer = kiosk.loop.schedule(after: Self.uploadTimeout) { [self] in upload = [] }
    }
}
