import TactusMedia

/// The player's privileged interface for schedules and alarms, which overrides every other caller.
@MainActor package protocol PlayerAdministration: PlayerControlling {
    var restriction: PlaybackRestriction { get set }
    /// A fade level from 0 to 1, applied in addition to the volume.
    var fade: Double { get set }

    /// Plays beeps, which need no file or worker, until playback is stopped or another source starts.
    func playTone(named title: String)
    /// Saves the volume and mute. Until `endInterruption`, those are the values that a restart restores.
    ///
    /// - Parameter onCancel: Called before a command that ends the interruption, such as one that plays other music.
    func beginInterruption(onCancel: @escaping () -> Void)
    /// Also saves the queue, its modes and its position, and loops `tracks` in a temporary queue. Commands then edit
    /// the temporary queue, and added tracks are appended to the saved queue too.
    func playInterruption(_ tracks: TrackList)
    /// Restores everything that the interruption saved.
    func endInterruption()
}

/// A scheduled limit on playback.
package struct PlaybackRestriction: Equatable, Sendable {
    /// A volume limit that applies in addition to `volume.max`.
    package var maxVolume: Int?
    /// The error for every command that would start playback, or `nil` if playback is allowed.
    package var blockingError: PlayerError?

    package init(maxVolume: Int? = nil, blockingError: PlayerError? = nil) {
        self.maxVolume = maxVolume
        self.blockingError = blockingError
    }
}
