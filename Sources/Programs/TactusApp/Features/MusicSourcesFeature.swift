import TactusAutomation
import TactusConfig
import TactusCore
import TactusLocalProvider
import TactusLocalization
import TactusMedia
import TactusMounts
import TactusPlayerAPI
import TactusUIComponents
import TactusWorkerProtocol

/// The feature that manages the library's roots, which come from the command line, the settings, the demo album and the
/// mounted drives. At start-up it plays the files on the command line, or starts autoplay.
final class MusicSourcesFeature: Feature {
    /// The longest time for which a slow drive may delay the later features and the control socket.
    private static let startTimeout = Duration.seconds(4)

    private let options: LaunchOptions
    private let followsRestore: Bool
    private let local: LocalProvider
    private let library: any LibraryBrowsing
    private let player: any PlayerControlling
    private let automation: AutomationCoordinator
    private let drives: DriveWatcher
    private let hud: PlayerHUD
    private let loop: EventLoop
    private let firstAlbumTask = TaskSlot()
    private let demoTask = TaskSlot()
    /// The roots from `library.roots`.
    private var configuredRoots: [Path] = []
    /// The roots from the command line and the demo, which last until the program exits.
    private var transientRoots: [Path] = []

    init(
        _ options: LaunchOptions, followsRestore: Bool, local: LocalProvider, library: any LibraryBrowsing,
        player: any PlayerControlling, automation: AutomationCoordinator, drives: DriveWatcher, hud: PlayerHUD,
        loop: EventLoop
    ) {
        self.options = options
        self.followsRestore = followsRestore
        self.local = local
        self.library = library
        self.player = player
        self.automation = automation
        self.drives = drives
        self.hud = hud
        self.loop = loop
        super.init()
        drives.changes.observe(self) { this, change in this.handle(change) }
        automation.autoplay.changes.observe(statusChanges) { $0.emit() }
    }

    override var warnings: [Warning] { Warning.list([automation.autoplay.error], for: .everyone) }

    override func start(with settings: Settings) async {
        apply(settings)
        for drive in drives.drives { local.add(LibraryRoot(drive)) }
        let completion = Promise<Void>()
        let timer = loop.schedule(after: Self.startTimeout) { completion.resolve() }
        tasks.start { [self] in
            let files = await addTransientRoots()
            await play(followsRestore ? [] : files)
            await automation.start(autoplays: followsRestore || files.isEmpty)
            completion.resolve()
        }
        try? await completion.value
        timer.cancel()
    }

    override func apply(_ settings: Settings) {
        let oldRoots = configuredRoots
        configuredRoots = settings.libraryRoots
        let oldSet = Set(oldRoots)
        let retainedSet = Set(configuredRoots + transientRoots)
        local.changeRoots(
            adding: configuredRoots.filter { !oldSet.contains($0) }.map { LibraryRoot($0) },
            removing: oldRoots.filter { !retainedSet.contains($0) })
    }

    /// Plays the first album that a scan finds, or the demo if it finds none. Does nothing while music is playing.
    func playFirstAlbum() {
        firstAlbumTask.start { [self] in
            while local.status.tracks == 0, local.status.isScanning { try await local.statusChanges.next() }
            guard player.status.state != .playing else { return }
            guard let album = try? await library.items(of: .albums, in: 0..<1).first?.query,
                let tracks = try? await library.tracks(in: album), !tracks.isEmpty
            else { return Task.isCancelled ? () : playDemo() }
            player.send(.open(tracks, .keepingShuffle(from: nil)))
        }
    }

    /// Generates the demo album, adds it to the library until the program exits, and plays it.
    func playDemo() {
        hud.show(tr("Making the demo album…"), icon: .rescan)
        guard !demoTask.isRunning else { return }
        demoTask.start { [self, stateDirectory = options.sources.stateDirectory] in
            guard let directory = await runBlocking(named: "demo", { Self.generateDemo(in: stateDirectory) }) else {
                return hud.show(tr("There is no demo album"), icon: .warning)
            }
            transientRoots.append(directory.normalized)
            local.add(LibraryRoot(directory.normalized))
            await play([directory])
        }
    }

    /// Adds the directories on the command line and the demo as roots, and returns the paths to play.
    private func addTransientRoots() async -> [Path] {
        let result = try? await local.perform { [options] _ -> (directories: [Path], demo: [Path]) in
            let demo = options.playsDemo ? Self.generateDemo(in: options.sources.stateDirectory) : nil
            return (options.paths.filter(Self.isRoot), demo.map { [$0] } ?? [])
        }
        let directories = result?.directories ?? []
        let demo = result?.demo ?? []
        transientRoots = (directories + demo).map(\.normalized)
        local.changeRoots(adding: transientRoots.map { LibraryRoot($0) })
        let directorySet = Set(directories)
        return options.paths.filter { !directorySet.contains($0) } + demo
    }

    private func play(_ paths: [Path]) async {
        guard !paths.isEmpty else { return }
        let resolved: ResolvedTracks
        do { resolved = try await library.resolveTracks(at: paths) } catch { return hud.logAndReport(error) }
        for error in resolved.errors { Log.warning("skipped \(error)") }
        if let error = resolved.errors.first {
            hud.show(tr("Skipped “%s”", error.path.name.description), detail: error.reason.localized, icon: .warning)
        }
        guard !resolved.tracks.isEmpty else { return }
        try? await player.perform(.open(resolved.tracks, .keepingShuffle(from: nil)))
        if player.status.outputError != nil {
            Log.info("'tactus devices' lists the sound cards; --audio none plays without one")
        }
    }

    private func handle(_ change: DriveWatcher.Change) {
        switch change {
        case .added(let drive):
            local.add(LibraryRoot(drive))
            hud.show(tr("%s added", drive.name), icon: .drive)
        case .removed(let drive) where drive.kind == .share:
            // A share is expected to return, so its tracks stay in the library, marked as offline.
            local.scan()
            hud.show(tr("%s is offline", drive.name), icon: .warning)
        case .removed(let drive):
            local.removeRoot(at: drive.path)
            hud.show(tr("%s removed", drive.name), icon: .warning)
        }
    }

    /// Returns whether `path` is a directory. A missing path without an extension counts as one that is not mounted yet.
    private nonisolated static func isRoot(_ path: Path) -> Bool {
        guard MediaID(location: path) == nil else { return false }
        guard !Files.exists(path), path.fileExtension.isEmpty else { return Files.isDirectory(path) }
        Log.warning("\(path): no such file or folder; it will be scanned if it appears")
        return true
    }

    /// Runs the worker that generates the demo album, and returns its directory, or `nil` after logging an error.
    private nonisolated static func generateDemo(in stateDirectory: Path) -> Path? {
        let directory = stateDirectory / "demo"
        do {
            try ChildProcess.run(Worker.defaultProgram, ["demo", directory], timeout: .seconds(600)).requireSuccess()
            return directory
        } catch {
            Log.error("there is no demo album: \(error). Name a writable folder with --state-dir.")
            return nil
        }
    }
}

extension LibraryRoot {
    fileprivate init(_ drive: Drive) { self.init(drive.path, volume: drive.volume, name: drive.name) }
}
