import TactusConfig
import TactusPlayerAPI

extension Command {
    /// The command without any `undoable` wrapper.
    var unwrapped: Command { if case .undoable(let command) = self { command.unwrapped } else { self } }

    /// Returns the permission that the command needs. The switch has no default, so that each new command gets one.
    func requiredPermission(in status: Status) -> Permission {
        switch self {
        case .open(_, .shuffled), .setShuffle: .shuffle
        // `LibraryService` limits the tracks that a caller can choose from.
        case .play, .resumeQueue, .open, .undo, .discardUndo: .listen
        case .pause, .stop: .pause
        case .togglePause: status.state == .playing ? .pause : .listen
        case .next, .previous, .previousEntry, .playEntry: .skip
        case .seek, .setSpeed: .seek
        case .seekEntry(let index, _): index == status.queueIndex ? .seek : .skip
        case .setVolume, .changeVolume: .changeVolume
        case .setMuted: .mute
        case .add, .move, .reorder, .remove, .shuffleEntries, .setPriority, .retag, .setConsume: .editQueue
        case .clearQueue: .clearQueue
        case .setRepeat, .setRepeating, .setSingle: .repeat
        case .setReplayGain, .setCrossfade: .changeSettings
        case .setSleepTimer, .sleepAfterChapter: .setSleepTimer
        case .markBookFinished, .markUnplayed, .setBookmark: .editPlaylists
        case .undoable(let command): command.requiredPermission(in: status)
        }
    }
}
