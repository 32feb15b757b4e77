import TactusBackup
import TactusConfig
import TactusCore
import TactusPlayer
import TactusPodcastProvider
import TactusPrivilegedHelper
import TactusProvisioning
import TactusServerLibrary
import TactusUpdates
import TactusUserData

/// The coordinator of a restore or factory reset. It stages the new state files, stops the event loop, and then
/// replaces the files, so that no timer or client can overwrite them before the program restarts.
@MainActor
final class StateRestorer {
    /// Whether the state files have been replaced. The program must then restart without saving anything.
    private(set) var needsRestart = false
    private(set) var isRestoring = false
    /// Emitted just before the files are replaced. Observers must finish their pending writes before they return.
    let commitPreparations = Signal<Void>()

    private let store: SettingsStore
    private let player: Player
    private let files: RetryingFileStore
    private let loop: EventLoop
    private let transaction: RestoreTransaction
    private var isAborted = false
    /// The restore that is staged and waits for the event loop to stop.
    private var stagedRestore: CheckedContinuation<Void, Never>?

    init(store: SettingsStore, player: Player, files: RetryingFileStore, loop: EventLoop) {
        self.store = store
        self.player = player
        self.files = files
        self.loop = loop
        transaction = RestoreTransaction(stateDirectory: store.sources.stateDirectory)
    }

    /// Restores `archive`, or performs a factory reset if it is `nil`. Nothing has changed if this throws, unless
    /// `needsRestart` is set.
    func restore(_ archive: [UInt8]?) async throws {
        guard !isRestoring, !needsRestart else { throw TactusError(translatable("a restore is already under way")) }
        isRestoring = true
        defer { isRestoring = false }
        do {
            try await runBlocking(named: "backup") { [transaction, sources = store.sourcesWithoutTrial] in
                try (archive.map(Backup.init(archive:)) ?? Backup()).stage(in: transaction, for: sources)
                guard archive == nil, PrivilegedHelperClient.isAvailable else { return }
                // A reset appliance shows the guide again. A full disk must not prevent the reset that would free it.
                try? Files.createDirectory(transaction.stagingDirectory)
                try? GuideProgress(stateDirectory: transaction.stagingDirectory).save(.language)
            }
            if !isAborted {
                loop.stop()
                await withCheckedContinuation { stagedRestore = $0 }
            }
            if isAborted { throw transaction.abort(after: TactusError(translatable("the player is stopping"))) }
            try commit(keepsDeviceFiles: archive != nil)
        } catch {
            Log.warning("cannot restore: \(error)")
            throw error
        }
    }

    /// Resumes a staged restore once the event loop has stopped. With `aborts`, any restore in progress throws instead.
    func resumeAfterLoopStop(aborts: Bool) {
        isAborted = aborts
        stagedRestore.take()?.resume()
    }

    /// Replaces the files with the staged ones. It blocks the UI thread on purpose, so that no store starts a write.
    private func commit(keepsDeviceFiles: Bool) throws {
        player.finishSaving()
        commitPreparations.emit()
        files.setSuspended(true)
        let result = Result {
            if keepsDeviceFiles {
                var contents = files.pendingContents
                for fault in files.faults where fault.kind == .unreadable && fault.renamedFile == nil {
                    contents.merge([fault.file: nil]) { pendingBytes, _ in pendingBytes }
                }
                try Backup.stageDeviceFiles(in: transaction, currentContents: contents)
            }
            try transaction.commit()
            if !keepsDeviceFiles {
                StateVersions.removeCopies(in: transaction.stateDirectory)
                ServerLibrary.removeFiles(in: transaction.stateDirectory)
                PodcastLibrary.removeEpisodes(in: transaction.stateDirectory)
            }
        }
        needsRestart = result.error == nil || transaction.isInterrupted
        if needsRestart { player.stopSaving() } else { files.setSuspended(false) }
        try result.get()
    }
}
