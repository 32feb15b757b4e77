import Glibc
import TactusCore
import TactusMedia
import TactusPlayerAPI

/// The subsystems that `idle` reports, with MPD's names and in its order.
enum IdleSubsystem: String, CaseIterable, Sendable {
    case database
    case storedPlaylist = "stored_playlist"
    case playlist, player, mixer, output, options, sticker, update
    case subscription, message, neighbor, mount, partition
}

/// The observer that converts changes of the player and the library to `idle` events. It also keeps the values that
/// only MPD reports, such as the play time.
@MainActor final class MPDChangeTracker {
    let changes = Signal<Set<IdleSubsystem>>()
    /// The reason why the last track was skipped, which `status` reports as `error`.
    var playbackError: Message?
    let startTime = Duration.uptime
    /// The time of the last change of the catalogue, in seconds since 1970.
    private(set) var databaseUpdateTime = time(nil)

    private var playerStatus: Status
    private var libraryStatus: LibraryStatus
    private var updateJobID = 1
    private var accumulatedPlayTime = Duration.zero
    private var playingSince: Duration?

    init(player: any PlayerControlling, library: any LibraryBrowsing) {
        playerStatus = player.status
        libraryStatus = library.status
        player.statusChanges.observe(self) { $0.update($1) }
        library.statusChanges.observe(self) { $0.update($1) }
        player.events.observe(self) { tracker, event in
            switch event {
            case .skipped(let track, let reason):
                tracker.playbackError = "Failed to decode \(track.path.redacted.name): \(reason)"
            case .seeked: tracker.changes.emit([.player])
            default: break
            }
        }
    }

    /// The id of the running scan, or nil if there is none.
    var updateJob: Int? { libraryStatus.isScanning ? updateJobID : nil }
    var playTime: Duration { accumulatedPlayTime + (playingSince.map { .uptime - $0 } ?? .zero) }

    private func update(_ new: Status) {
        let old = playerStatus
        playerStatus = new
        accumulatedPlayTime = playTime
        playingSince = new.state == .playing ? .uptime : nil
        // As in MPD, the error is cleared when playback restarts, or continues with another track.
        let isPlaybackContinuing =
            old.state != .playing || (new.position > max(1, old.position) && new.track == old.track)
        let endsError = playbackError != nil && new.state == .playing && isPlaybackContinuing
        if endsError { playbackError = nil }
        let hasMoved = new.track != old.track || new.position < old.position - 0.5
        let isOtherEntry = new.queueIndex != old.queueIndex && new.queueVersion == old.queueVersion
        report([
            .playlist: new.queueVersion != old.queueVersion,
            .player: new.state != old.state || hasMoved || isOtherEntry || endsError
                || new.outputError != old.outputError,
            .mixer: new.volume != old.volume,
            .output: new.isMuted != old.isMuted,
            .options: (new.repeatMode, new.single, new.consumes, new.isShuffled, new.replayGain, new.crossfade)
                != (old.repeatMode, old.single, old.consumes, old.isShuffled, old.replayGain, old.crossfade),
        ])
    }

    private func update(_ new: LibraryStatus) {
        let old = libraryStatus
        libraryStatus = new
        // Saving a playlist increments both revisions, and must not be reported as a `database` change.
        let hasChanged = new.revision - old.revision > new.playlistsRevision - old.playlistsRevision
        if hasChanged { databaseUpdateTime = time(nil) }
        if old.isScanning, !new.isScanning { updateJobID += 1 }
        report([
            .database: hasChanged, .update: new.isScanning != old.isScanning,
            .storedPlaylist: new.playlistsRevision != old.playlistsRevision,
        ])
    }

    private func report(_ isChanged: [IdleSubsystem: Bool]) {
        let subsystems = Set(isChanged.filter(\.value).keys)
        if !subsystems.isEmpty { changes.emit(subsystems) }
    }
}
