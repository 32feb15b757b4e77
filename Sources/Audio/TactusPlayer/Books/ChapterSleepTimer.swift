import TactusAudioEngine
import TactusCore
import TactusPlayerAPI

/// A sleep timer that pauses at the end of the chapter or track. It does not fade, so the last words stay audible.
@MainActor final class ChapterSleepTimer {
    /// The allowed drift between the card's clock and the timer, in seconds. If more remains, the timer is rescheduled.
    private static let tolerance = 0.05

    var isEnabled = false { didSet { update() } }
    let expirations = Signal<Void>()

    private let player: GaplessPlayer
    private let controller: QueueController
    private let clock: any Scheduler
    /// The position to pause at, valid until another item is loaded. A `nil` end means the end of the track.
    private var target: (item: PlayerItem, end: Double?)?
    private var timer: Timer?

    init(player: GaplessPlayer, controller: QueueController, clock: any Scheduler) {
        self.player = player
        self.controller = controller
        self.clock = clock
        controller.advances.observe(self) { $0.isEnabled = false }
    }

    /// The seconds of real time until the pause, or `nil` if the timer is off or the duration is unknown.
    var timeLeft: Double? {
        guard isEnabled, let end = target?.end ?? player.current?.duration else { return nil }
        return max(0, end - controller.position) / (player.current?.speed ?? 1)
    }

    /// Recomputes the target and the timer. Call it after every change of the `GaplessPlayer`.
    func update() {
        timer?.cancel()
        if !isEnabled || target?.item != player.current?.item { target = nil }
        if isEnabled, target == nil, let loaded = player.current, loaded.decoded != nil {
            // The rewind after a long pause is ignored, or the timer could stop at the same chapter end again.
            let position = max(controller.position, controller.positionBeforeRewind)
            target = (loaded.item, controller.chapterStarts.first { $0 > position + Self.tolerance })
        }
        controller.pausesAfterTrack = isEnabled && target?.end == nil
        guard let (item, end) = target, let end, let timeLeft, controller.targetState == .playing else { return }
        timer = clock.schedule(after: Duration(clampingSeconds: timeLeft)) { [weak self] in
            self?.expire(at: end, in: item)
        }
    }

    private func expire(at end: Double, in item: PlayerItem) {
        guard controller.position >= end - Self.tolerance else { return update() }
        isEnabled = false
        controller.start(QueueEntry(id: item.id, track: item.track), at: end, as: .paused)
        expirations.emit()
    }
}
