import TactusMedia

/// A request to change playback or the queue. Every front end controls the player with these values alone.
package enum Command: Equatable, Sendable {
    /// A position in the current track.
    package enum SeekTarget: Equatable, Sendable {
        case seconds(Double)
        /// Seconds relative to the current position.
        case offset(Double)
        /// A fraction of the duration, from 0 to 1.
        case fraction(Double)
    }

    /// The position in the queue at which tracks are inserted.
    package enum Placement: Equatable, Sendable {
        case end
        case next
        case at(Int)
    }

    /// The first track and the modes of a new queue.
    package enum QueueStartMode: Equatable, Sendable {
        /// Turns shuffle off. A `nil` index starts at the first track, or at an audiobook's resume position.
        case inOrder(from: Int?)
        /// As `inOrder`, but the shuffle mode is unchanged, unless the track is part of an audiobook.
        case keepingShuffle(from: Int?)
        /// Turns shuffle off, and starts at a position in an audiobook.
        case at(BookPosition)
        case shuffled
        /// Plays in order with repeat, single and consume off. The listener's modes return with the next queue.
        case once
        /// As `once`, but with repeat on.
        case looping
        /// As `once`, but paused.
        case cued
    }

    case play
    case pause
    case togglePause
    case stop
    case next
    /// Restarts the track or chapter, or goes to the previous one if at most 3 s of it have played.
    case previous
    /// As `previous`, but never restarts the current entry.
    case previousEntry
    case seek(SeekTarget)

    case setVolume(Int)
    case changeVolume(by: Int)
    case setMuted(Bool)

    /// Replaces the queue and starts it.
    case open(TrackList, QueueStartMode)
    case playEntry(index: Int)
    /// Seeks to `seconds` in the entry at `index`, and plays unless paused.
    case seekEntry(index: Int, seconds: Double)
    case add(TrackList, Placement)
    /// Moves a range of entries so that the first has the index `to`.
    case move(Range<Int>, to: Int)
    /// Moves one entry within the play order, which is the list order unless shuffled.
    case reorder(Int, to: Int)
    case remove(Range<Int>)
    case clearQueue
    /// Permutes a range of the list randomly, without changing the shuffle mode.
    case shuffleEntries(Range<Int>)
    /// Sets the priority of entries. While shuffled, higher priorities play first. Starting an entry resets it to 0.
    case setPriority(UInt8, of: [Range<Int>])
    /// Replaces the tags of the entry at `index`. The track must have the same path and span.
    case retag(index: Int, as: Track)

    /// Turns the random play order on or off. The list is unchanged.
    case setShuffle(Bool)
    case setRepeat(RepeatMode)
    /// Sets MPD's `repeat` flag. Together with `single` it is `RepeatMode.one`.
    case setRepeating(Bool)
    case setSingle(SingleMode)
    /// Sets whether each entry is removed once it has played.
    case setConsume(Bool)
    /// Sets the ReplayGain mode from the next track or seek, until the setting changes.
    case setReplayGain(ReplayGainOptions.Mode)
    /// Sets the crossfade in seconds, up to `maxCrossfade`. The application saves it as the setting.
    case setCrossfade(Double)
    /// Sets the speed of the current audiobook, within `speedRange`.
    case setSpeed(Double)
    /// Makes the queue the active source again, and plays from its position.
    case resumeQueue
    /// Starts the sleep timer, or cancels it with `nil`.
    case setSleepTimer(Duration?)
    /// Pauses at the end of the chapter, or of a track without chapters. It replaces the sleep timer.
    case sleepAfterChapter
    /// Marks the audiobook with these parts as finished, and stops it if it is playing.
    case markBookFinished(TrackList)
    /// Resets the resume position of an episode, so that it counts as unplayed.
    case markUnplayed(Track)
    /// Adds or removes a bookmark at a time in seconds, in a part of an audiobook that has been started.
    case setBookmark(Bool, in: Track, at: Double)

    /// Runs a command that changes the position or the queue, and keeps the previous state for `undo`.
    /// The next such command from any caller discards that state.
    indirect case undoable(Command)
    /// Restores the queue, the position and the audiobook positions from before the last `undoable` command.
    case undo
    /// Frees the state that `undoable` kept, which may be a long queue.
    case discardUndo
}

extension Command {
    package static let speedRange = 0.5...3.0
    package static let maxCrossfade = 20.0

    /// Whether the command can start playback from a paused or stopped state.
    package var startsPlayback: Bool {
        switch self {
        case .open(_, .cued): false
        case .play, .togglePause, .open, .playEntry, .seekEntry, .undo, .resumeQueue: true
        case .undoable(let command): command.startsPlayback
        default: false
        }
    }
}

/// The subset of commands that the player forwards to the active `AudioSource`.
package enum TransportCommand: Equatable, Sendable {
    case play, pause, stop, next, previous
    case seek(Command.SeekTarget)
}

/// The unit that repeats: nothing, the current track or the queue.
package enum RepeatMode: String, CaseIterable, Codable, Sendable {
    case off, one, all
}

/// MPD's single mode: whether playback pauses when a track ends.
package enum SingleMode: String, CaseIterable, Codable, Sendable {
    case off, on, once
}
