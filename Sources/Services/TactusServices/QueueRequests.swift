import TactusMedia
import TactusPlayerAPI

/// A request to play or enqueue media from the library.
package enum PlayRequest {
    /// Replaces the queue with the container `in`, and plays its track at index `at`, as a tap on a row does.
    case select(Track, at: Int, in: BrowseQuery)
    /// Replaces the queue with one track or a whole container.
    case play(LibraryItem.Target, Command.QueueStartMode)
    case enqueue(LibraryItem.Target, Command.Placement)
    /// Replaces the queue with tracks that are already loaded.
    case playTracks(TrackList, Command.QueueStartMode)
}

/// A request to play, remove or move queue entries. An `index` is in `QueueOrder.list`.
package enum QueueEdit {
    case play(index: Int)
    case remove(index: Int)
    case clear
    case move(from: Int, to: Int, in: QueueOrder)
}

/// The order in which positions in the queue are counted. The two differ only in shuffle mode.
package enum QueueOrder: Sendable {
    /// The order in which the entries play, which the screen and the web page show.
    case playback
    /// The order in which the entries are stored, which `tactus queue` shows.
    case list
}

/// The command that `QueueService` has chosen for a request.
package struct QueueChange {
    package let command: Command
    /// The state that an undo would restore, or nil if the command discards nothing.
    package let undo: UndoKind?
}

/// The kinds of state that an undo restores.
package enum UndoKind: Sendable {
    case previousQueue
    /// The resume position of an audiobook.
    case previousPosition
    case removal
    case clearing
}

/// The identity of a remote client, which may undo only its own change.
package enum ClientID: Equatable, Sendable {
    /// A paired web client, by its unique name.
    case paired(name: String)
    /// A connection to the control socket.
    case connection(Int)
}
