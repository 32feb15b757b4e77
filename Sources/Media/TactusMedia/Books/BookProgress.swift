import TactusCore

/// A position in an audiobook: a track, and an offset in seconds from its start.
package struct BookPosition: Comparable, Sendable {
    /// An index into the book's tracks.
    package var part: Int
    package var seconds: Double

    package init(part: Int, seconds: Double = 0) {
        self.part = part
        self.seconds = seconds
    }

    package static func < (left: Self, right: Self) -> Bool { (left.part, left.seconds) < (right.part, right.seconds) }
}

/// The listener's progress in an audiobook. Times are in seconds.
package struct BookProgress: Equatable, Sendable {
    package var length: Double
    package var elapsed = 0.0
    /// The resume position. Nil if the book is unplayed or finished.
    package var position: BookPosition?
    package var isFinished = false
    package var speed = 1.0
    /// The listener's bookmarks, in ascending order.
    package var bookmarks: [BookPosition] = []

    package init(length: Double) { self.length = length }

    /// The remaining listening time in seconds, at the book's playback `speed`.
    package var remainingTime: Double { max(0, length - elapsed) / speed }
}

/// The part of a resume position that orders the list of audiobooks. It is available without loading the tracks.
package struct BookSortInfo {
    /// A rank that is higher for a more recently played book.
    package let recency: Int
    package let file: Path?
    /// The track that was played to its end. Nil if the position is within a track.
    package let finishedPart: (name: Path, spanStart: Double?)?
}

extension TrackList {
    /// Returns the time from the start of this list, which is one audiobook, to `position`.
    package func seconds(to position: BookPosition) -> Double { duration(of: 0..<position.part) + position.seconds }
}
