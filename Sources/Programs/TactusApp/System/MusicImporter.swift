import Synchronization
import TactusCore
import TactusLocalProvider
import TactusLocalization
import TactusMounts
import TactusUIComponents

/// The model of the Add music page, which copies one USB drive at a time to the music directory.
@MainActor
final class MusicImporter: MusicImporting {
    /// The smallest change of the completed fraction that is reported.
    private nonisolated static let progressStep = 0.005

    let changes = Signal<Void>()
    private(set) var copyProgress: CopyProgress? { didSet { if copyProgress != oldValue { changes.emit() } } }
    private let watcher: DriveWatcher
    private let local: LocalProvider
    private let music: MusicSourcesFeature
    private let stateDirectory: Path
    private let hud: PlayerHUD
    private let tasks = TaskScope()
    /// Set by the UI thread and polled by the copy thread.
    private nonisolated let isCancelled = Atomic(false)

    init(watcher: DriveWatcher, local: LocalProvider, music: MusicSourcesFeature, stateDirectory: Path, hud: PlayerHUD)
    {
        self.watcher = watcher
        self.local = local
        self.music = music
        self.stateDirectory = stateDirectory
        self.hud = hud
        watcher.changes.observe(changes) { $0.emit() }
    }

    var drives: [Drive] { watcher.drives }

    func copyMusic(from drive: Drive) {
        guard copyProgress == nil else { return }
        guard let directory = local.findMusicDirectory(stateDirectory: stateDirectory) else {
            return hud.logAndReport(TactusError(translatable("this device has no folder for music")))
        }
        copyProgress = CopyProgress(drive: drive)
        isCancelled.store(false, ordering: .relaxed)
        tasks.start(reportingTo: hud) { [self] in
            defer {
                copyProgress = nil
                local.scan()
            }
            hud.show(try await runBlocking { [self] in try copy(drive, to: directory) })
        }
    }

    func cancelCopy() { isCancelled.store(true, ordering: .relaxed) }

    func playDemo() { music.playDemo() }

    private nonisolated func copy(_ drive: Drive, to directory: Path) throws -> MusicCopy.Summary {
        let freeBytes = Files.freeSpace(at: directory) ?? 0
        var reportedFraction = -1.0
        return try MusicCopy(from: drive.path, to: directory / drive.path.name, freeBytes: freeBytes).run { fraction in
            if fraction >= reportedFraction + Self.progressStep {
                reportedFraction = fraction
                Task { @MainActor in self.copyProgress?.fraction = fraction }
            }
            return !isCancelled.load(ordering: .relaxed)
        }
    }
}

extension LocalProvider {
    /// Returns the root that receives copied and uploaded music: `/srv/music`, or else the first root that is neither a
    /// drive, a server nor inside `stateDirectory`.
    func findMusicDirectory(stateDirectory: Path) -> Path? {
        let candidates = status.roots.map(\.path).filter {
            !$0.isOnServer && Drive(mountedAt: $0) == nil && $0.relative(to: stateDirectory) == nil
        }
        return candidates.first { $0 == "/srv/music" } ?? candidates.first
    }
}

extension PlayerHUD {
    /// Shows the result of a copy from a USB drive, which may end after its page has closed.
    fileprivate func show(_ summary: MusicCopy.Summary) {
        let title = tr("Copied %d file", plural: "Copied %d files", count: summary.copiedCount)
        if summary.unreadableCount > 0 {
            let detail = tr("%d could not be read.", plural: "%d could not be read.", count: summary.unreadableCount)
            show(title, detail: detail, icon: .warning)
        } else {
            let wasUpToDate = summary.copiedCount == 0 && !summary.wasCancelled
            show(wasUpToDate ? tr("It is all copied already") : title, detail: tr("You can pull the drive out."))
        }
    }
}
