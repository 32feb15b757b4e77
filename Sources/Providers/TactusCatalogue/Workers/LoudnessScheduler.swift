import TactusCore
import TactusMedia

/// The scheduler of the worker that measures the loudness of new tracks. The worker never runs during a scan.
@MainActor package final class LoudnessScheduler {
    private let catalogue: CatalogueFile
    private let task = TaskSlot()
    private var runningJob: SupervisedJob?
    /// The catalogue revision that is being measured, or was measured last.
    private var measuredRevision: Int?

    package init(catalogue: CatalogueFile) { self.catalogue = catalogue }

    deinit { runningJob?.cancel() }

    package var isRunning: Bool { runningJob != nil }

    /// Runs the worker once per catalogue revision while `isEnabled` is true and no scan runs, and otherwise stops it.
    package func update(_ status: LibraryStatus, isEnabled: Bool, options: LibraryOptions) {
        let shouldRun = isEnabled && !status.isScanning && status.tracks > 0 && !status.roots.allSatisfy(\.isServer)
        // Saving a playlist increments both revisions, so their difference counts the changes of the catalogue.
        let revision = status.revision - status.playlistsRevision
        if let job = runningJob, !shouldRun || revision != measuredRevision {
            task.cancel()
            job.cancel()
            runningJob = nil
            measuredRevision = nil
        }
        guard shouldRun, revision != measuredRevision else { return }
        let job = SupervisedJob(options: options)
        runningJob = job
        measuredRevision = revision
        // The task holds `self` weakly, so that `deinit` can stop the worker.
        task.start { [weak self, catalogue] in
            defer { if self?.runningJob === job { self?.runningJob = nil } }
            do {
                try await BackgroundQueue.runOnNewThread(named: "loudness") {
                    let request = LibraryJob(
                        operation: .measureLoudness, roots: status.roots.filter { !$0.isServer },
                        catalogue: try catalogue.path())
                    try job.run(request) { _ in }
                }
            } catch {
                if !job.isCancelled { Log.warning("loudness is not being measured: \(error)") }
            }
        }
    }
}
