import TactusMedia
import TactusPlayerAPI

/// The commands for audiobooks.
extension QueueSource {
    func markBookFinished(_ parts: TrackList) {
        guard let lastPart = parts.last else { return }
        books.positions.migrateBookmarks(to: parts)
        if nowPlaying.track?.isOfSameBook(as: lastPart) == true { controller.stopAtEndOfQueue() }
        books.positions.recordPosition(lastPart, position: 0, isHeard: true, at: books.wallTime())
    }

    func markUnplayed(_ episode: Track) { books.positions.recordPosition(episode, position: 0, at: books.wallTime()) }

    func setBookmark(_ isOn: Bool, in part: Track, at seconds: Double) throws(PlayerError) {
        books.isCurrentUnplayed = false
        books.recordPosition()
        guard books.positions.setBookmark(isOn, in: part, at: seconds) else {
            throw .tooManyBookmarks(limit: ResumePositionStore.maxBookmarksPerBook)
        }
    }

    /// Sets the current audiobook's speed, rounded to hundredths, and reloads it at the same position.
    func setSpeed(_ speed: Double) throws(PlayerError) {
        guard Command.speedRange.contains(speed) else { throw .speedOutOfRange }
        let entry = try editor.currentEntry()
        let position = controller.position
        guard entry.track.kind.resumes else { throw .notABook }
        let speed = (speed * 100).rounded() / 100
        guard speed != books.positions.speed(of: entry.track) else { return }
        let savedPosition = gaplessPlayer.current == nil ? books.positions.position(in: entry.track) : nil
        books.positions.recordPosition(entry.track, position: savedPosition ?? position, at: books.wallTime())
        books.positions.setSpeed(speed, of: entry.track)
        if gaplessPlayer.current != nil {
            controller.start(entry, at: position, as: controller.targetState, isSkip: true)
        }
    }

    /// Maps `seconds` from the start of the current `entry`, which lasts `duration`, onto its audiobook's other parts.
    /// Returns `nil` if that time is within `entry`, or `entry` is not part of an audiobook.
    func findOtherPart(than entry: QueueEntry, at seconds: Double, duration: Double?)
        -> (entry: QueueEntry, position: Double)?
    {
        let entries = editor.queue.entries
        guard entry.track.kind.resumes, let current = editor.currentIndex else { return nil }
        let parts = entries.tracks.group(around: current)
        var index = current
        var position = seconds
        var duration: Double = duration ?? .infinity
        while position < 0, index > parts.lowerBound, let previous = entries.tracks[index - 1].duration {
            index -= 1
            position += previous
            duration = previous
        }
        while position >= duration, index + 1 < parts.upperBound {
            index += 1
            position -= duration
            duration = entries.tracks[index].duration ?? .infinity
        }
        return index == current ? nil : (entries[index], min(position, duration))
    }
}
