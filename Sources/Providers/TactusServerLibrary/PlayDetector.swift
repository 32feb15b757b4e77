import TactusCore
import TactusMedia

/// A detector of the plays that count as scrobbles: half of a server's track has played, or four minutes of it.
@MainActor package final class PlayDetector {
    private static let maxThreshold = 240.0

    /// Emits each track that counts as played, once for each play.
    package let plays = Signal<Track>()

    private let scheduler: any Scheduler
    private var track: Track?
    /// The playing time that is still needed at `resumeTime`, or nil once the play has been emitted.
    private var remainingTime: Duration?
    /// The time at which playback resumed, or nil while it is paused.
    private var resumeTime: Duration?
    private var timer: Timer?

    package init(scheduler: any Scheduler) { self.scheduler = scheduler }

    /// Takes the player's new state. `position` is in seconds.
    package func update(track current: Track?, isPlaying: Bool, position: Double) {
        timer?.cancel()
        if let start = resumeTime.take() { remainingTime? -= scheduler.now - start }
        let threshold = min(Self.maxThreshold, (current?.duration ?? .infinity) / 2)
        let hasRestarted = remainingTime == nil && position < min(2, threshold / 2)
        if current?.path != track?.path || hasRestarted { remainingTime = .seconds(threshold) }
        track = current
        guard isPlaying, let current, current.path.isOnServer, let remainingTime else { return }
        resumeTime = scheduler.now
        timer = scheduler.schedule(after: max(.zero, remainingTime)) { [weak self] in
            self?.remainingTime = nil
            self?.plays.emit(current)
        }
    }
}
