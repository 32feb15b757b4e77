import TactusCatalogue
import TactusConfig
import TactusCore
import TactusMedia
import TactusUserData

/// The provider of the music files beneath the library's root directories, and of the music servers' tracks in the
/// catalogue.
///
/// It never blocks the main actor: catalogue queries run on a background thread, and workers read the files.
@MainActor package final class LocalProvider {
    /// The limit on catalogue repairs, so that a failing SD card is not rescanned indefinitely.
    private static let maxRepairCount = 3

    package private(set) var status = LibraryStatus() {
        didSet {
            guard status != oldValue else { return }
            updateLoudnessScheduler()
            statusChanges.emit(status)
        }
    }
    package let statusChanges = Signal<LibraryStatus>()
    /// Whether the loudness of music without ReplayGain tags is measured in idle time.
    package var measuresLoudness = false { didSet { if measuresLoudness != oldValue { updateLoudnessScheduler() } } }
    /// Supplies the resume positions by which the list of audiobooks is ordered.
    package var resumePositions: () -> ResumePositionStore = { ResumePositionStore() }
    package private(set) var pendingQueryCount = 0
    package private(set) var pendingJobCount = 0
    /// The owner of the user's files, which reports their faults and retries failed writes.
    package let storage: UserStoreMonitor

    /// The most recently opened playlist, cached so that each of its pages does not start a worker.
    var cachedPlaylist: (path: Path, revision: Int, roots: [LibraryRoot], contents: Promise<ResolvedTracks>)?
    let tasks = TaskScope()

    private let queryQueue = BackgroundQueue(name: "library")
    private let catalogue: CatalogueFile
    private let scanScheduler: ScanScheduler
    private let loudnessScheduler: LoudnessScheduler
    package private(set) var options: LibraryOptions
    /// Every root that was added, including those nested in another root.
    private var addedRoots: [LibraryRoot] = []
    private var serverRoots: [LibraryRoot] = []
    private var repairCount = 0
    private var isCounting = false
    /// The `hasChanges` argument of the next `updateCounts` call, or nil if no call is pending.
    private var pendingCountHasChanges: Bool?

    /// Creates the provider without any file I/O, so that start-up does not delay the first frame.
    package init(options: LibraryOptions, loop: EventLoop) {
        self.options = options
        storage = UserStoreMonitor(stateDirectory: options.stateDirectory, clock: loop)
        catalogue = CatalogueFile(stateDirectory: options.stateDirectory, files: storage.userStore.files)
        scanScheduler = ScanScheduler(options: options, catalogue: catalogue, loop: loop)
        loudnessScheduler = LoudnessScheduler(catalogue: catalogue)
        scanScheduler.events.observe(self) { this, event in this.handle(event) }
        storage.listChanges.observe(self) { this in
            this.updateStatus {
                $0.revision += 1
                $0.playlistsRevision += 1
            }
        }
    }

    package var isMeasuringLoudness: Bool { loudnessScheduler.isRunning }
    package var isHistoryEnabled: Bool { options.settings.libraryHistory }

    /// The value of the filter by source.
    var source: String { options.settings.librarySource }
    /// The roots that the caller of the current task may see.
    var visibleRoots: [LibraryRoot] { LibraryRoot.hidesServers ? status.roots.filter { !$0.isServer } : status.roots }

    /// The blocking interface for other threads, with the current roots and settings.
    package var access: LocalLibraryAccess {
        LocalLibraryAccess(roots: visibleRoots, userStore: storage.userStore, options: options, catalogue: catalogue)
    }

    /// Removes the temporary catalogue, if there is one. Call it when the process exits.
    package func shutDown() { catalogue.removeFallbackDirectory() }

    /// Applies `settings`. A change of code page starts a scan, which reads the tags again.
    package func apply(_ settings: Settings) {
        let oldCodePage = options.settings.libraryCodePage
        let oldSource = source
        options.settings = settings
        scanScheduler.options = options
        if settings.libraryCodePage != oldCodePage { scan() }
        if source != oldSource, !serverRoots.isEmpty { status.revision += 1 }
    }

    /// Applies `change` to the status, and notifies observers once.
    package func updateStatus(_ change: (inout LibraryStatus) -> Void) {
        var newStatus = status
        change(&newStatus)
        status = newStatus
    }

    // MARK: Roots and scans

    /// Lists the catalogued music of `root` at once, and starts a scan of it. The directory may be absent.
    package func add(_ root: LibraryRoot) { changeRoots(adding: [root]) }

    /// Hides the music of the root at `path`. The catalogue keeps its rows in case the root returns.
    package func removeRoot(at path: Path) { changeRoots(removing: [path]) }

    /// Adds and removes any number of roots with a single status change.
    package func changeRoots(adding added: [LibraryRoot] = [], removing removed: [Path] = []) {
        guard !added.isEmpty || !removed.isEmpty else { return }
        let replacedPaths = Set(removed.map(\.normalized) + added.map(\.path))
        addedRoots = addedRoots.filter { !replacedPaths.contains($0.path) } + added
        // A nested root is scanned as part of the enclosing one, so that its music is not listed twice.
        let rootsByPath = Dictionary(addedRoots.map { ($0.path, $0) }) { $1 }
        var volumes: Set<String> = []
        let outermost = addedRoots.filter { root in
            (root.path == "/" || rootsByPath.enclosing(root.path.parent) == nil) && volumes.insert(root.volume).inserted
        }
        guard Set(outermost + serverRoots) != Set(status.roots) else { return scan() }
        setRoots(outermost + serverRoots)
    }

    /// Replaces the roots of the music servers, which follow all other roots. The catalogue rows of a removed root are
    /// deleted if its listing is gone.
    package func setServerRoots(_ roots: [LibraryRoot]) {
        guard roots != serverRoots else { return }
        let removedRoots = serverRoots.filter { !roots.contains($0) }
        serverRoots = roots
        setRoots(status.roots.filter { !$0.isServer } + roots)
        for root in removedRoots { scanScheduler.requestScan(of: root, removesMissing: true) }
    }

    /// Updates the catalogue from the listing of the server at `root`.
    ///
    /// - Parameters:
    ///   - offlineReason: The reason why the server cannot be reached, or nil if it can.
    ///   - isBackground: Whether `status` shows no scan unless the catalogue changes.
    package func importListing(of root: LibraryRoot, offlineReason: Message?, isBackground: Bool) {
        scanScheduler.requestImport(of: root, offlineReason: offlineReason, isBackground: isBackground)
    }

    private func setRoots(_ roots: [LibraryRoot]) {
        status.roots = roots
        requestCount(hasChanges: true)
        scanScheduler.setRoots(roots)
    }

    /// Returns the absolute path for `key`, or nil if its volume is not among the roots.
    package func path(for key: Track.Key) -> Path? { status.roots.path(for: key) }

    /// Starts a scan of every root.
    ///
    /// - Parameter removesMissing: Whether the music of an absent or empty root is removed rather than marked offline.
    package func scan(removesMissing: Bool = false) {
        for root in status.roots { scanScheduler.requestScan(of: root, removesMissing: removesMissing) }
    }

    /// Empties the catalogue and scans every root again. Saved playlists and stations are unaffected.
    package func rebuild() { scanScheduler.restart { [catalogue] in catalogue.reset() } }

    // MARK: Background work

    /// Runs slow `work` on a new thread, where it delays neither queries nor other such work.
    package func perform<Value: Sendable>(_ work: @escaping @Sendable (LocalLibraryAccess) throws -> Value) async throws
        -> Value
    {
        pendingJobCount += 1
        defer { pendingJobCount -= 1 }
        return try await BackgroundQueue.runOnNewThread(named: "library-job") { [access] in try work(access) }
    }

    /// Runs fast `work` on the query thread, with the catalogue connection that stays open.
    package func query<Value: Sendable>(_ work: @escaping @Sendable (BrowseQueryExecutor) throws -> Value) async throws
        -> Value
    {
        pendingQueryCount += 1
        defer { pendingQueryCount -= 1 }
        do {
            return try await queryQueue.run { [access, positions = resumePositions()] in
                try access.catalogue.read(roots: access.roots) {
                    try work(
                        BrowseQueryExecutor(catalogue: $0, userStore: access.userStore, resumePositions: positions))
                }
            }
        } catch let error as DatabaseError where error.isCorruption {
            repairCatalogue(after: TactusError(error))
            throw error
        }
    }

    // MARK: Scan events

    private func updateLoudnessScheduler() {
        loudnessScheduler.update(status, isEnabled: measuresLoudness, options: options)
    }

    private func handle(_ event: ScanScheduler.Event) {
        switch event {
        case .progress(let progress): status.scan = progress
        case .catalogueChanged: requestCount(hasChanges: true)
        case .catalogueFailed(let error): repairCatalogue(after: error)
        case .finished(let error):
            if let error, error != status.scanError { Log.warning(error.description) }
            status.scanError = error
            requestCount(hasChanges: false)
        }
    }

    /// Replaces a corrupt catalogue, or moves an unwritable one to a temporary directory, and scans again.
    private func repairCatalogue(after error: TactusError) {
        Log.warning("the catalogue: \(error)")
        let isUnwritable = error.code == .catalogueUnwritable
        if !isUnwritable { catalogue.reportCorruption() }
        repairCount += 1
        guard repairCount <= Self.maxRepairCount else {
            status.scanError = TactusError(translatable("the catalogue cannot be kept: \(error)"), code: error.code)
            return
        }
        scanScheduler.restart { [catalogue] in
            if isUnwritable { try catalogue.moveToFallbackDirectory() } else { catalogue.deleteFile() }
        }
    }

    /// Schedules an update of the counts in `status`. Requests that arrive during an update are coalesced.
    ///
    /// - Parameter hasChanges: Whether the catalogue changed, so that `status.revision` must increase.
    private func requestCount(hasChanges: Bool) {
        pendingCountHasChanges = hasChanges || pendingCountHasChanges == true
        guard !isCounting else { return }
        isCounting = true
        tasks.start { [self] in
            while let hasChanges = pendingCountHasChanges.take() { await updateCounts(hasChanges: hasChanges) }
            isCounting = false
        }
    }

    private func updateCounts(hasChanges: Bool) async {
        let wasScanning = scanScheduler.isBusy
        let counts = try? await query { try $0.catalogue.readStatus() }
        updateStatus { status in
            // A scan is reported as finished only once the counts include all of its changes.
            if !wasScanning, !scanScheduler.isBusy, pendingCountHasChanges == nil { status.scan = nil }
            if hasChanges { status.revision += 1 }
            guard let counts else { return }
            status.tracks = counts.tracks
            status.albums = counts.albums
            status.facets = counts.facets
            status.hasBooks = counts.hasBooks
            status.errorCount = counts.errorCount
            status.offlineTracks = counts.offlineTracks
            status.offlineRoots = counts.offlineRoots
        }
    }
}
