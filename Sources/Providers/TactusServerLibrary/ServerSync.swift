import TactusCore

/// The schedule and the state of one server's syncs, each of which brings its listing up to date.
@MainActor package final class ServerSync {
    /// One sync. It reports the number of tracks that it has read.
    typealias Operation =
        @MainActor (_ isForced: Bool, _ onProgress: @escaping @MainActor (Int) -> Void) async throws ->
        Void

    private static let interval = Duration.seconds(3600)
    /// The delay after a failure, which doubles from the lower bound to the upper.
    private static let retryDelays = Duration.seconds(15)...Duration.seconds(600)

    /// The number of tracks that the running sync has read, or nil if none is running.
    package private(set) var trackCount: Int?
    /// The reason why the last sync failed.
    package private(set) var error: TactusError?

    private let scheduler: any Scheduler
    private let operation: Operation
    private let changes: Signal<Void>
    private let task = TaskSlot()
    private var timer: Timer?
    private var retryDelay = retryDelays.lowerBound

    /// - Parameter changes: The signal that is emitted when `trackCount` or `error` changes.
    init(scheduler: any Scheduler, changes: Signal<Void>, operation: @escaping Operation) {
        self.scheduler = scheduler
        self.changes = changes
        self.operation = operation
    }

    package var isRunning: Bool { trackCount != nil }

    /// Starts a sync now, in place of any that is running.
    ///
    /// - Parameter isForced: Whether the lists are read even if the server reports no change.
    func start(isForced: Bool = false) {
        timer?.cancel()
        setTrackCount(0)
        task.start { [weak self, operation] in
            var failure: TactusError?
            do { try await operation(isForced) { self?.setTrackCount($0) } } catch { failure = TactusError(error) }
            try Task.checkCancellation()
            self?.finish(with: failure)
        }
    }

    func stop() {
        timer?.cancel()
        task.cancel()
        setTrackCount(nil)
    }

    private func finish(with failure: TactusError?) {
        error = failure
        // A wrong password does not correct itself, and repeating it may lock the account.
        let isRetried = failure != nil && failure?.code != .permissionDenied
        timer = scheduler.schedule(after: isRetried ? retryDelay : Self.interval) { [weak self] in self?.start() }
        retryDelay = isRetried ? min(retryDelay * 2, Self.retryDelays.upperBound) : Self.retryDelays.lowerBound
        setTrackCount(nil)
    }

    private func setTrackCount(_ count: Int?) {
        guard count != trackCount else { return }
        trackCount = count
        changes.emit()
    }
}
