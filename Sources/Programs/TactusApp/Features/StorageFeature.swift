import TactusConfig
import TactusControl
import TactusCore
import TactusInput
import TactusKiosk
import TactusPlayerAPI
import TactusUserData

/// The feature that reports the files in the state directory that are corrupt or cannot be saved.
final class StorageFeature: Feature {
    private let store: SettingsStore
    private let kiosk: Kiosk
    private let storage: UserStoreMonitor
    private let optionalFileCheck = TaskSlot()
    private var playerErrors: [PlayerStorageError] { didSet { if playerErrors != oldValue { statusChanges.emit() } } }
    private var optionalFileFaults: [StorageFault] = [] { didSet { statusChanges.emit() } }

    init(store: SettingsStore, kiosk: Kiosk, player: any PlayerControlling, storage: UserStoreMonitor) {
        self.store = store
        self.kiosk = kiosk
        self.storage = storage
        playerErrors = player.status.storageErrors
        super.init()
        player.statusChanges.observe(self) { this, status in this.playerErrors = status.storageErrors }
        storage.faultChanges.observe(statusChanges) { $0.emit() }
        kiosk.calibrationSaver.changes.observe(self) { $0.checkOptionalFiles() }
        // Reads the lazily loaded files too, to detect corruption early. The tasks start once the event loop runs.
        checkOptionalFiles()
        tasks.start { [userStore = storage.userStore] in
            await runBlocking(named: "check-files") { StateInspector.checkFiles(in: userStore) }
        }
    }

    override var warnings: [Warning] {
        // A file that has been rebuilt needs no action from the user.
        let storeWarnings = storage.faults.map { Warning(error: $0, audience: $0.kind == .rebuilt ? .nobody : .owner) }
        return storeWarnings + Warning.list(playerErrors) + Warning.list(optionalFileFaults)
    }

    override func registerRoutes(in routes: ControlRoutes) {
        routes.register("storage-faults") { [self] _ in listFaults() }
    }

    /// Returns every fault of a state file, for `tactus doctor`.
    private func listFaults() -> [StorageFault] {
        let stateDirectory = store.sources.stateDirectory
        var faults: [StorageFault] = []
        if let error = store.saver.error {
            faults.append(StorageFault(.unsaved, file: store.sources.overrides.file, message: error.message))
        }
        if let error = kiosk.calibrationSaver.error {
            faults.append(StorageFault(.unsaved, file: Calibration.file(in: stateDirectory), message: error.message))
        }
        faults += storage.faults
        faults += playerErrors.map { error -> StorageFault in
            guard case .unreadable(let file, _, let renamedFile) = error else {
                return StorageFault(.unsaved, file: stateDirectory / "player.json", message: error.message)
            }
            var fault = StorageFault(.unreadable, file: file, message: error.message)
            fault.renamedFile = renamedFile
            return fault
        }
        return faults + optionalFileFaults
    }

    private func checkOptionalFiles() {
        let inspector = StateInspector(stateDirectory: store.sources.stateDirectory)
        optionalFileCheck.start { [self] in
            optionalFileFaults = try await BackgroundQueue.runOnNewThread(named: "check-files") {
                inspector.findOptionalFileFaults()
            }
        }
    }
}
