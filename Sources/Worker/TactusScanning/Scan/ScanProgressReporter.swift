import Glibc
import TactusCore
import TactusMedia

/// A reporter of a scan's progress. It also commits periodically, so that music is playable before the scan ends.
final class ScanProgressReporter {
    private static let reportInterval = Duration.milliseconds(200)
    private static let maxCommitInterval = Duration.seconds(2)
    /// `SCHED_IDLE`, which the Glibc module does not define. It also gives the process idle I/O priority.
    private static let idlePolicy: Int32 = 5

    private let writer: CatalogueWriter
    private let context: JobContext
    private let startTime = Duration.uptime
    private var progress = ScanProgress()
    private var lastReport = Duration.uptime
    private var lastCommit = Duration.uptime

    init(writer: CatalogueWriter, context: JobContext) {
        self.writer = writer
        self.context = context
    }

    func addFiles(count: Int) throws {
        progress.files += count
        guard progress.files <= LibraryLimits.tracks else {
            try finish()
            throw TactusError(
                "it holds more than the limit of \(LibraryLimits.tracks) tracks; choose a smaller folder",
                code: .limitExceeded)
        }
        try advance(to: progress.fraction)
    }

    func advance(to fraction: Double) throws {
        progress.fraction = fraction
        let now = Duration.uptime
        guard now - lastReport >= Self.reportInterval else { return }
        // The commit interval starts short so that tracks appear quickly, and grows since each rewrites many pages.
        if now - lastCommit >= min((now - startTime) / 2, Self.maxCommitInterval) {
            try writer.commit()
            lastCommit = .uptime
        }
        Self.lowerPriorityIfLongRunning()
        try report()
    }

    func finish() throws {
        try writer.commit()
        progress.fraction = 1
        try report()
    }

    private func report() throws {
        progress.commits = writer.commitCount
        try context.send(.progress(progress))
        lastReport = .uptime
    }

    /// Lowers the calling thread's priority once the process has used 0.5 s of CPU time. A small scan thus finishes
    /// quickly even on a busy machine.
    static func lowerPriorityIfLongRunning() {
        guard sched_getscheduler(0) != idlePolicy, clock() > CLOCKS_PER_SEC / 2 else { return }
        lowerPriority()
    }

    static func lowerPriority() {
        var parameters = sched_param()
        setpriority(__priority_which_t(PRIO_PROCESS.rawValue), 0, 19)
        sched_setscheduler(0, idlePolicy, &parameters)
    }
}
