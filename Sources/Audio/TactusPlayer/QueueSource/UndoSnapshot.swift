import TactusMedia
import TactusPlayerAPI

/// The state of the `QueueSource` before an undoable command. The queue is copied only when it is next edited.
@MainActor struct UndoSnapshot {
    private let queue: PlayQueue
    private let temporaryModes: PlayModes?
    private let bookPositions: ResumePositionStore
    /// The playback state to restore, or `nil` if the command does not affect playback.
    private let playback: (entryID: Int?, position: Double, state: NowPlaying.State)?

    init(of source: QueueSource, before command: Command) {
        source.books.recordPosition()
        queue = source.editor.queue
        temporaryModes = source.editor.temporaryModes
        bookPositions = source.books.positions
        let affectsPlayback =
            switch command {
            case .remove(let range): source.editor.currentIndex.map(range.contains) == true
            case .markBookFinished(let parts): parts.last?.isOfSameBook(as: source.nowPlaying.track) == true
            default: true
            }
        let controller = source.controller
        playback = affectsPlayback ? (source.editor.currentID, controller.position, controller.targetState) : nil
    }

    func restore(_ source: QueueSource) {
        let controller = source.controller
        let isPaused = controller.targetState == .paused
        if source.editor.queue.version != queue.version {
            // The loaded entry may not exist in the earlier queue.
            if playback != nil { controller.stop() }
            source.editor.revert(to: queue, temporaryModes: temporaryModes)
        }
        if let playback {
            // Undo does not resume playback that has been paused since.
            let state = isPaused && playback.state == .playing ? .paused : playback.state
            controller.restorePosition(entryID: playback.entryID, position: playback.position, state: state)
        }
        source.books.positions = bookPositions
    }
}

extension Command {
    /// Whether the command changes the position or the queue, so that undoing an earlier command would revert it too.
    var invalidatesUndo: Bool {
        switch self {
        case .stop, .next, .previous, .seek, .playEntry, .seekEntry, .add, .move, .remove, .clearQueue,
            .shuffleEntries, .previousEntry, .setPriority, .retag, .setShuffle, .discardUndo, .open, .reorder,
            .markBookFinished, .markUnplayed, .setBookmark, .setSpeed, .resumeQueue:
            true
        case .play, .pause, .togglePause, .setVolume, .changeVolume, .setMuted, .setRepeat, .setRepeating, .setSingle,
            .setConsume, .setReplayGain, .setCrossfade, .setSleepTimer, .sleepAfterChapter, .undoable, .undo:
            false
        }
    }
}
