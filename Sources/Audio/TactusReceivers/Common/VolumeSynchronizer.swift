import TactusCore
import TactusPlayerAPI

/// A two-way link between a sender's volume, from 0 to 1, and the player's, from 0 to its limit.
///
/// The player follows changes of the sender's volume, never its absolute value. A sender that connects at full volume
/// or ignores the player's volume therefore cannot cause a jump.
@MainActor final class VolumeSynchronizer {
    /// How long to ignore the volume reports that a sender makes when it connects or starts.
    private static let settlingTime = Duration.seconds(3)
    private static let echoTime = Duration.seconds(1)
    /// Slightly more than one step of a phone's volume buttons, as a fraction of the full range.
    private static let step = 0.07
    private static let maxIncrease = 0.25

    var sendVolume: (Double) -> Void = { _ in }

    private let player: any PlayerControlling
    private let clock: any Scheduler
    private var senderLevel: Double?
    private var sentLevel: Double?
    private var ignoreReportsUntil = Duration.zero
    /// The player's volume at the last synchronisation, before rounding.
    private var exactVolume: Double?
    /// The sender's level and the player's volume before the sender jumped to zero, as its mute does.
    private var beforeMute: (level: Double, volume: Double)?
    private var subscription: Subscription?

    init(player: any PlayerControlling, clock: any Scheduler) {
        self.player = player
        self.clock = clock
    }

    /// Whether the sender is the active source. Volume is synchronised only then.
    var isActive = false {
        didSet {
            guard isActive != oldValue else { return }
            subscription = isActive ? player.statusChanges.observe { [weak self] in self?.updateSender($0) } : nil
            if isActive { resynchronize() }
        }
    }

    /// Sends the player's volume, and ignores reports for `settlingTime`. Call it when a sender or its remote control
    /// appears.
    func resynchronize() {
        exactVolume = nil
        beforeMute = nil
        ignoreReportsUntil = clock.now + Self.settlingTime
        if isActive { updateSender(player.status) }
    }

    func senderVolumeChanged(to reported: Double) {
        guard reported.isFinite else { return }
        let level = reported.clamped(to: 0...1)
        let previousLevel = senderLevel
        let status = player.status
        senderLevel = level
        let isEcho = sentLevel.map { abs($0 - level) < Self.step / 2 } ?? false
        if isEcho || clock.now >= ignoreReportsUntil { sentLevel = nil }
        guard isActive, !isEcho, clock.now >= ignoreReportsUntil, let previousLevel, level != previousLevel,
            !status.isVolumeFixed
        else {
            return
        }
        // An increase is ignored while muted, since raising the player's volume would unmute it.
        guard level < previousLevel || !status.isMuted else { return }
        let cap = Double(status.maximumVolume)
        let from = beforeMute.take() ?? (level: previousLevel, volume: exactVolume ?? Double(status.volume))
        if level == 0, previousLevel > 2 * Self.step { beforeMute = from }
        let moved = from.volume + min(level - from.level, Self.maxIncrease) * cap
        let target = level == 0 ? 0 : moved.clamped(to: 0...cap)
        // If `maxIncrease` limited the change, `nil` makes `updateSender` send the player's volume back.
        exactVolume = level - from.level > Self.maxIncrease ? nil : target
        player.send(.setVolume(Int(rounding: target)))
        // The access policy may have rejected or limited the command.
        updateSender(player.status)
    }

    private func updateSender(_ status: Status) {
        guard exactVolume.map(Int.init(rounding:)) != status.volume, !status.isVolumeFixed else { return }
        let level = Double(status.volume) / Double(max(1, status.maximumVolume))
        exactVolume = Double(status.volume)
        sentLevel = level
        ignoreReportsUntil = max(ignoreReportsUntil, clock.now + Self.echoTime)
        beforeMute = nil
        sendVolume(level)
    }
}
