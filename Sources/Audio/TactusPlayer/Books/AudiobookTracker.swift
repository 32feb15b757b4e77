import TactusAudioEngine
import TactusCore
import TactusMedia
import TactusWorkerProtocol

/// The recorder of each audiobook's resume position during playback.
@MainActor final class AudiobookTracker {
    /// After a pause of at least `longPauseSeconds`, playback resumes `maxRewindSeconds` earlier, to repeat context.
    private static let longPauseSeconds = 300.0
    private static let maxRewindSeconds = 5.0

    var positions = ResumePositionStore()
    /// Whether the loaded book has not played since loading. `recordPosition()` then keeps its saved position.
    var isCurrentUnplayed = false
    /// Returns the time in seconds since 1970, since a pause may span a restart.
    var wallTime: () -> Double = { WallClock.now }

    private let player: GaplessPlayer
    private let detection = TaskSlot()

    init(player: GaplessPlayer) { self.player = player }

    var isDetecting: Bool { detection.isRunning }

    /// Records the position of the loaded track.
    func recordPosition() {
        guard !isCurrentUnplayed, let loaded = player.current else { return }
        // A book that could not be opened keeps its previous position.
        guard loaded.hasSamples || (loaded.error == nil && !player.isPlaying) else { return }
        positions.recordPosition(loaded.item.track, position: player.position, at: wallTime())
    }

    /// Records the position at which `ended` stopped. A failed part counts as finished only at the end of its file.
    func recordPosition(after ended: LoadedTrack) {
        guard ended.isOpened else { return }
        let end = ended.end ?? ended.item.start
        // The decoder underestimates a truncated file's duration, so the greater of it and the tag's is used.
        let duration: Double = max(ended.duration ?? .infinity, ended.item.track.duration ?? 0)
        let isAtTruncatedEnd = ended.error?.code == .truncated && !ended.hasSamples
        let isFinished = ended.error == nil || end > duration - 1 || isAtTruncatedEnd
        positions.recordPosition(ended.item.track, position: end, isHeard: isFinished, at: wallTime())
    }

    /// Returns how many seconds before its saved position `track` should resume.
    func rewindSeconds(in track: Track) -> Double {
        guard let time = positions.time(ofPositionIn: track), wallTime() - time >= Self.longPauseSeconds else {
            return 0
        }
        return min(positions.position(in: track) ?? 0, Self.maxRewindSeconds)
    }

    /// Marks the books whose files are missing, so that their positions can be matched in another directory.
    func detectMovedBooks() {
        let files = positions.files
        guard !files.isEmpty, !isDetecting else { return }
        detection.start { [self] in
            // This needs its own thread, since access to an offline share can block indefinitely.
            let missing = try await BackgroundQueue.runOnNewThread(named: "books") {
                Set(files.filter { !Files.exists($0) })
            }
            positions.setMissingFiles(missing)
        }
    }
}
