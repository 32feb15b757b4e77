import TactusLocalization
import TactusMedia
import TactusPlayerAPI
import TactusUI

/// The playback of one ringing alarm. It fades the music in, and falls back to the tone if that fails or stays silent.
///
/// It plays as an interruption of the player, so `end` restores the queue and the volume.
@MainActor final class AlarmPlayback {
    private enum Phase { case loading, music, tone, ended }

    private static let fadeDuration = Duration.seconds(30)
    /// The initial fade. The player cubes it, so a lower value would be inaudible.
    private static let initialFade = 0.3
    private static let silenceTimeout = Duration.seconds(15)

    /// Emitted when someone pauses the alarm or plays something else.
    let cancellations = Signal<Void>()

    private let player: any PlayerAdministration
    private let scheduler: any Scheduler
    private let ramp: FadeRamp
    private let startTask = TaskSlot()
    private let silenceTimer = Countdown()
    private let statusCheck = Countdown()
    private var phase = Phase.loading
    private var hasSkippedTrack = false

    init(_ alarm: Alarm, player: any PlayerAdministration, library: any LibraryBrowsing, clocks: AutomationClocks) {
        self.player = player
        scheduler = clocks.real
        ramp = FadeRamp(player: player, scheduler: clocks.screen)
        player.statusChanges.observe(self) { $0.scheduleStatusCheck() }
        player.events.observe(self) { this, event in if case .skipped = event { this.hasSkippedTrack = true } }
        let pause = player.submit(.pause)
        startTask.start { [self] in
            // At boot, the pause waits until the saved queue has been read.
            try? await pause.value
            if phase == .loading { await play(alarm, from: library) }
        }
    }

    func end() {
        let wasCurrentSource = isCurrentSource
        phase = .ended
        startTask.cancel()
        silenceTimer.cancel()
        statusCheck.cancel()
        if wasCurrentSource { player.send(.pause) }
        player.endInterruption()
        ramp.cancel()
    }

    private func play(_ alarm: Alarm, from library: any LibraryBrowsing) async {
        player.beginInterruption { [cancellations] in cancellations.emit() }
        player.send(.setSleepTimer(nil))
        player.send(.setVolume(alarm.volume))
        player.send(.setMuted(false))
        guard let music = alarm.music else { return playTone() }
        startSilenceTimer()
        do {
            let tracks = try await library.resolve(music).tracks
            if phase == .loading { fadeIn(.music) { player.playInterruption(tracks) } }
        } catch {
            if phase == .loading { fallBackToTone(reason: TactusError(error).message) }
        }
    }

    private var isCurrentSource: Bool {
        phase == .tone ? player.status.source == .tone : phase == .music && player.status.source == .queue
    }

    /// Falls back to the tone if no audio arrives, as from a station that connects and then sends nothing.
    private func startSilenceTimer() {
        silenceTimer.start(Self.silenceTimeout, on: scheduler) { [unowned self] in
            let status = player.status
            let hasAudio = isCurrentSource && status.format != nil && !status.isBuffering
            hasAudio || status.outputError != nil ? startSilenceTimer() : fallBackToTone(reason: "no sound came")
        }
    }

    /// Defers `checkStatus`, since a command must not be sent from within the player's notification.
    private func scheduleStatusCheck() {
        guard phase == .music || phase == .tone, !statusCheck.isRunning else { return }
        statusCheck.start(.zero, on: scheduler) { [unowned self] in checkStatus() }
    }

    private func checkStatus() {
        let status = player.status
        // `hasSkippedTrack` applies only to the first status check after the skip.
        defer { hasSkippedTrack = false }
        if phase == .music, isCurrentSource, hasSkippedTrack, status.state == .stopped {
            return fallBackToTone(reason: "its music cannot be played")
        }
        // With an `outputError`, the status is `paused` without a pause command, which must not cancel the alarm.
        if !isCurrentSource || status.state != .playing && status.outputError == nil { cancellations.emit() }
    }

    private func fallBackToTone(reason: Message) {
        Log.warning("the alarm rings with its tone: \(reason)")
        startTask.cancel()
        playTone()
    }

    private func playTone() {
        silenceTimer.cancel()
        fadeIn(.tone) { player.playTone(named: tr("Alarm")) }
    }

    private func fadeIn(_ newPhase: Phase, startingWith play: () -> Void) {
        phase = newPhase
        ramp.run(from: Self.initialFade, to: 1, over: Self.fadeDuration)
        play()
        scheduleStatusCheck()
    }
}
