import TactusAudioEngine
import TactusCore
import TactusMedia

/// A helper that waits for a network share that went offline during playback, so that its tracks are not skipped.
@MainActor final class ShareRecovery {
    /// The maximum wait. It exceeds the restart time of a router or NAS, and prevents an unexpected resume hours later.
    static let timeout = Duration.seconds(600)

    /// The result of waiting for the share of `track`, which failed at `position`. `isOnline` is false after `timeout`.
    struct Outcome {
        let track: LoadedTrack
        let position: Double
        let isOnline: Bool
    }

    let outcomes = Signal<Outcome>()
    var monitor: (any ShareMonitoring)?

    private let clock: any Scheduler
    private let tasks = TaskScope()
    /// Whether a track has played since the last command. Until then a failure is reported to that command at once.
    private var isMidPlayback = false
    /// The last failure while the share was online. A second failure at that position is treated as a file error.
    private var onlineFailure: (entryID: Int, position: Double)?

    init(clock: any Scheduler) { self.clock = clock }

    var isWaiting: Bool { tasks.isRunning }

    func isOnShare(_ track: Track) -> Bool { track.isLocalFile && monitor?.isOnShare(track.path) == true }

    /// Clears the recorded failure state. Call it when a command starts playback.
    func reset() {
        isMidPlayback = false
        onlineFailure = nil
    }

    /// Starts to wait if `track` failed at `position` on a share, and returns whether it did.
    func startWaiting(after track: LoadedTrack, at position: Double) -> Bool {
        if track.hasSamples { isMidPlayback = true }
        guard track.error != nil, isMidPlayback, isOnShare(track.item.track), let monitor else { return false }
        if let failure = onlineFailure.take(), failure.entryID == track.item.id, position < failure.position + 1 {
            return false
        }
        tasks.start { [weak self, clock] in
            try await clock.sleep(for: Self.timeout)
            self?.finish(Outcome(track: track, position: position, isOnline: false))
        }
        tasks.start { [weak self] in
            let wasOffline = try await monitor.waitUntilOnline(shareOf: track.item.track.path)
            try Task.checkCancellation()
            if !wasOffline { self?.onlineFailure = (track.item.id, position) }
            self?.finish(Outcome(track: track, position: position, isOnline: true))
        }
        return true
    }

    func cancel() { tasks.cancelAll() }

    private func finish(_ outcome: Outcome) {
        cancel()
        outcomes.emit(outcome)
    }
}
