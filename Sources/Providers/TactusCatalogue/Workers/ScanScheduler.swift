import TactusCore
import TactusMedia

/// The scheduler of scans. It runs one at a time: when a root is added, on request, after inotify reports a change, and
/// periodically for a root that inotify cannot watch.
@MainActor package final class ScanScheduler {
    package enum Event {
        case progress(ScanProgress)
        /// A scan committed changes, or the catalogue was reset.
        case catalogueChanged
        /// A scan ended. `error` is nil after a success, a cancellation or `catalogueFailed`.
        case finished(error: TactusError?)
        /// The worker could not use the catalogue. The code is `.catalogueCorrupt` or `.catalogueUnwritable`.
        case catalogueFailed(TactusError)
    }

    private struct Request {
        let root: LibraryRoot
        /// The inotify watches of the directories to read, or nil to read the whole root.
        var changedWatches: Set<Int32>?
        var removesMissing = false
        /// Whether the scan reports no progress until it changes the catalogue.
        var isBackground = false
    }

    /// The kernel allows 128 inotify instances for each user. Further roots are scanned periodically.
    private static let maxWatcherCount = 64

    package var options: LibraryOptions
    package let events = Signal<Event>()

    private let loop: EventLoop
    private let catalogue: CatalogueFile
    private let queue = BackgroundQueue(name: "scans")
    private let tasks = TaskScope()
    private var roots: [LibraryRoot] = []
    private var watchers: [LibraryRoot: DirectoryWatcher] = [:]
    /// The reason why each music server that is offline cannot be reached.
    private var offlineReasons: [LibraryRoot: Message] = [:]
    private var rescanTimers: [LibraryRoot: Timer] = [:]
    /// The roots that have a pending request, in the order of their scans.
    private var pendingRoots: [LibraryRoot] = []
    private var pendingRequests: [LibraryRoot: Request] = [:]
    private var running: (request: Request, job: SupervisedJob, commitCount: Int)?

    package init(options: LibraryOptions, catalogue: CatalogueFile, loop: EventLoop) {
        self.options = options
        self.catalogue = catalogue
        self.loop = loop
    }

    deinit { running?.job.cancel() }

    /// Whether a scan that reports its progress is running or pending.
    package var isBusy: Bool { isReportingProgress || pendingRequests.values.contains { !$0.isBackground } }

    private var isReportingProgress: Bool { running?.request.isBackground == false }

    /// Scans and watches each root that `newRoots` adds, and cancels the scans and watches of each removed root.
    package func setRoots(_ newRoots: [LibraryRoot]) {
        let oldRoots = Set(roots)
        let removedRoots = oldRoots.subtracting(newRoots)
        pendingRoots.removeAll(where: removedRoots.contains)
        for root in removedRoots {
            pendingRequests[root] = nil
            watchers[root] = nil
            offlineReasons[root] = nil
            rescanTimers.removeValue(forKey: root)?.cancel()
            if running?.request.root == root { running?.job.cancel() }
        }
        roots = newRoots
        for root in newRoots where !oldRoots.contains(root) {
            if watchers.count < Self.maxWatcherCount, !root.isServer {
                watchers[root] = try? DirectoryWatcher(loop: loop, debounceInterval: options.debounceInterval)
                watchers[root]?.changes.observe(self) { scheduler, watches in
                    scheduler.enqueue(Request(root: root, changedWatches: watches, isBackground: true))
                }
            }
            requestScan(of: root)
        }
    }

    /// - Parameter removesMissing: Whether music that cannot be reached is deleted, rather than marked offline.
    package func requestScan(of root: LibraryRoot, removesMissing: Bool = false) {
        enqueue(Request(root: root, removesMissing: removesMissing))
    }

    /// Requests a scan of a music server's root, after a sync has stored its listing or has failed with `offlineReason`.
    package func requestImport(of root: LibraryRoot, offlineReason: Message?, isBackground: Bool) {
        offlineReasons[root] = offlineReason
        enqueue(Request(root: root, isBackground: isBackground))
    }

    /// Cancels the running scan, runs `prepare` in the background once its worker has exited, and scans every root.
    package func restart(after prepare: @escaping @Sendable () throws -> Void) {
        running?.job.cancel()
        tasks.start { [queue, events] in
            do { try await queue.runToCompletion(prepare) } catch {
                Log.warning("cannot reset the catalogue: \(error)")
            }
            events.emit(.catalogueChanged)
        }
        for root in roots { requestScan(of: root) }
    }

    /// Adds `request`, or merges it into the pending request for the same root.
    private func enqueue(_ request: Request) {
        var merged = request
        if let pending = pendingRequests[request.root] {
            merged.changedWatches = request.changedWatches.flatMap { pending.changedWatches?.union($0) }
            merged.removesMissing = pending.removesMissing || request.removesMissing
            merged.isBackground = pending.isBackground && request.isBackground
        } else {
            pendingRoots.append(request.root)
        }
        pendingRequests[request.root] = merged
        if !request.isBackground, !isReportingProgress { events.emit(.progress(ScanProgress())) }
        startNextScan()
    }

    private func startNextScan() {
        guard running == nil, !pendingRoots.isEmpty,
            let request = pendingRequests.removeValue(forKey: pendingRoots.removeFirst())
        else { return }
        let supervisedJob = SupervisedJob(options: options)
        running = (request, supervisedJob, 0)
        let job = LibraryJob(
            operation: makeOperation(for: request), roots: roots, textDecoder: options.settings.textDecoder)
        let descriptor = watchers[request.root]?.descriptor
        // The main actor runs tasks in order, so each report arrives before the result of the scan.
        let report: @Sendable (ScanProgress) -> Void = { [weak self] progress in
            Task { @MainActor in self?.report(progress) }
        }
        // The task holds `self` weakly, so that `deinit` can stop the worker.
        tasks.start { [weak self, queue, catalogue] in
            let result = await queue.runToCompletion {
                Result {
                    var job = job
                    job.catalogue = try catalogue.path()
                    return try supervisedJob.run(job, inotifyDescriptor: descriptor) {
                        if case .progress(let progress) = $0 { report(progress) }
                    }
                }
            }
            self?.finishScan(with: result.mapError { TactusError($0) })
        }
    }

    private func makeOperation(for request: Request) -> LibraryJob.Operation {
        let root = request.root
        guard root.isServer else {
            return .scan(root, changedWatches: request.changedWatches, removesMissing: request.removesMissing)
        }
        return .importListing(
            root, directory: options.getListingDirectory(of: root), offlineReason: offlineReasons[root],
            removesMissing: request.removesMissing)
    }

    private func report(_ progress: ScanProgress) {
        guard let commitCount = running?.commitCount else { return }
        if progress.commits != commitCount {
            running?.commitCount = progress.commits
            running?.request.isBackground = false
            events.emit(.catalogueChanged)
        }
        var clamped = progress
        clamped.fraction = progress.fraction.clamped(to: 0...1)
        if isReportingProgress { events.emit(.progress(clamped)) }
    }

    private func finishScan(with result: Result<RootState?, TactusError>) {
        guard let (request, job, _) = running else { return }
        running = nil
        var rescanDelay = options.rescanInterval
        var scanError: TactusError?
        switch result {
        case .success(.offline): rescanDelay = options.offlineRetryInterval
        case .success(.watched): rescanDelay = nil
        case .success: break
        case .failure where job.isCancelled: break
        case .failure(let error) where error.code == .catalogueCorrupt || error.code == .catalogueUnwritable:
            events.emit(.catalogueFailed(error))
        case .failure(let error):
            scanError = TactusError(
                translatable("cannot scan \(request.root.path): \(error.message)"), code: error.code,
                advice: error.terminalAdvice)
        }
        // Only a scan of the whole root shows that a scheduled rescan is unnecessary.
        if request.changedWatches == nil { rescanTimers.removeValue(forKey: request.root)?.cancel() }
        if let rescanDelay, roots.contains(request.root), rescanTimers[request.root] == nil {
            rescanTimers[request.root] = loop.schedule(after: rescanDelay) { [weak self] in
                self?.enqueue(Request(root: request.root, isBackground: true))
            }
        }
        events.emit(.finished(error: scanError))
        startNextScan()
    }
}
