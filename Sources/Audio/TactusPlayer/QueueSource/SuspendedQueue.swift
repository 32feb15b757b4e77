import TactusMedia
import TactusPlayerAPI

/// The listener's queue, modes and position, kept while an alarm's temporary queue plays.
@MainActor final class SuspendedQueue {
    private let editor = QueueEditor()
    private let position: Double
    /// The state to restore: paused or stopped.
    private let state: NowPlaying.State

    init(_ source: QueueSource) {
        editor.restore(source.editor.queue)
        editor.modes = source.editor.savedModes
        editor.temporaryModes = source.editor.temporaryModes
        editor.currentID = source.editor.currentID
        position = source.controller.resumePosition
        state = source.controller.targetState == .stopped ? .stopped : .paused
    }

    /// Adds `tracks` to both this queue and the temporary queue of `source`, which is the one that callers can see.
    /// An index in `placement` refers to the temporary queue, so in this queue the tracks are appended instead.
    func add(_ tracks: TrackList, _ placement: Command.Placement, through source: QueueSource) throws(PlayerError) {
        try editor.validate(length: editor.queue.entries.count + tracks.count)
        try source.add(tracks.clearingBookKeys, placement)
        try editor.add(tracks, placement == .next ? .next : .end)
    }

    func restore(to source: QueueSource) {
        source.controller.stop()
        source.editor.currentID = nil
        source.editor.modes = editor.savedModes
        source.editor.revert(to: editor.queue, temporaryModes: editor.temporaryModes)
        source.controller.restorePosition(entryID: editor.currentID, position: position, state: state)
    }

    /// Returns this queue, and `checkpoint` with this queue's modes and position.
    func makeSnapshot(replacing checkpoint: Checkpoint) -> (Checkpoint, PlayQueue) {
        var checkpoint = checkpoint
        checkpoint.modes = editor.savedModes
        checkpoint.state = state
        checkpoint.entry = editor.currentID
        checkpoint.position = position
        return (checkpoint, editor.queue)
    }
}
