import TactusMedia
import TactusPlayerAPI

/// The listener's volume and queue, kept while an alarm uses the player.
@MainActor struct PlaybackInterruption {
    let volumeLevel: Int
    let isMuted: Bool
    let onCancel: () -> Void
    /// The listener's queue, or `nil` while it is still the player's queue, as during the alarm's tone.
    var suspendedQueue: SuspendedQueue?

    /// Returns whether `command` targets the listener's own queue, so that the interruption must end before it runs.
    func isCancelled(by command: Command) -> Bool {
        switch command {
        case .open, .resumeQueue: true
        case .markBookFinished: suspendedQueue != nil
        case .undoable(let inner): isCancelled(by: inner)
        default: false
        }
    }

    /// Returns the state to save: `checkpoint` and `queue`, with the listener's values in place of the alarm's.
    func makeSnapshot(replacing checkpoint: Checkpoint, queue: PlayQueue) -> (Checkpoint, PlayQueue) {
        var checkpoint = checkpoint
        checkpoint.volume = volumeLevel
        checkpoint.isMuted = isMuted
        return suspendedQueue?.makeSnapshot(replacing: checkpoint) ?? (checkpoint, queue)
    }
}

extension Player {
    package func beginInterruption(onCancel: @escaping () -> Void) {
        interruption = PlaybackInterruption(volumeLevel: volume.level, isMuted: volume.isMuted, onCancel: onCancel)
    }

    package func playInterruption(_ tracks: TrackList) {
        if interruption?.suspendedQueue == nil { interruption?.suspendedQueue = SuspendedQueue(queueSource) }
        undoSnapshot = nil
        guard let opensTrack = try? execute(.open(tracks.clearingBookKeys, .looping)) else { return }
        queueSource.finishCommand(opensTrack: opensTrack)
    }

    package func endInterruption() {
        guard let ended = interruption.take() else { return }
        if let queue = ended.suspendedQueue {
            undoSnapshot = nil
            queue.restore(to: queueSource)
            queueSource.publish()
        }
        volume.level = ended.volumeLevel
        // If another source has started meanwhile, it must not be muted.
        volume.isMuted = ended.isMuted && status.state != .playing
        store?.scheduleSave(includingQueue: ended.suspendedQueue != nil)
        publishStatus()
    }
}
