import TactusPlayerAPI
import TactusUI

/// A linear ramp of the player's `fade`.
@MainActor final class FadeRamp {
    private static let stepInterval = Duration.milliseconds(100)

    private let player: any PlayerAdministration
    private let scheduler: any Scheduler
    private let nextStep = Countdown()
    private var isActive = false

    init(player: any PlayerAdministration, scheduler: any Scheduler) {
        self.player = player
        self.scheduler = scheduler
    }

    /// Moves the fade from `start` to `end`, each from 0 to 1. It stays at `end` until `cancel` is called.
    func run(from start: Double, to end: Double, over duration: Duration) {
        nextStep.cancel()
        isActive = true
        player.fade = start
        guard duration > .zero else { return }
        let fraction = Self.stepInterval / duration
        let nextLevel = fraction < 1 ? start + (end - start) * fraction : end
        nextStep.start(min(Self.stepInterval, duration), on: scheduler) { [unowned self] in
            run(from: nextLevel, to: end, over: duration - Self.stepInterval)
        }
    }

    /// Stops the ramp, and restores the full level.
    func cancel() {
        nextStep.cancel()
        if isActive { player.fade = 1 }
        isActive = false
    }
}
