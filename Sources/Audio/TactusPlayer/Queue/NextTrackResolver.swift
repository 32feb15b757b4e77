import TactusMedia
import TactusPlayerAPI

/// The rules that choose the next or previous queue entry, shared by skipping, track ends, preloading and the status.
struct NextTrackResolver {
    /// The way in which a track ended.
    enum EndReason {
        case completed
        /// The track failed or was skipped, so single mode neither repeats it nor pauses after it.
        case aborted
    }

    /// The entry to play next, and how to start it.
    struct Step {
        var entry: QueueEntry
        /// The start position in seconds.
        var position: Double
        var pauses = false
        /// Whether `entry` may be decoded before the previous track ends. False if it pauses or may still change.
        var canPreload = true
    }

    let queue: PlayQueue
    let modes: PlayModes
    let bookmarks: ResumePositionStore
    /// Whether the sleep timer pauses playback after the current track, regardless of `modes`.
    var pausesAfterTrack = false

    /// Returns what plays after `previous`, or `nil` at the end of the queue.
    func step(after previous: QueueEntry, _ reason: EndReason) -> Step? {
        guard let (listed, pauses) = entry(after: previous.id, reason) else { return nil }
        var step = step(to: resumeEntry(listed, after: previous.track), from: previous.track)
        // In consume mode, the entry after a wrap-around is known only once the earlier ones have been removed.
        let isUncertain = modes.consumes && queue.entry(1, from: previous.id, wrapping: false) == nil
        step.pauses = pauses
        step.canPreload = !pauses && !isUncertain
        return step
    }

    func step(before current: QueueEntry) -> Step? {
        guard var entry = queue.entry(-1, from: current.id, wrapping: modes(for: current.id).repeats) else {
            return nil
        }
        if entry.track.kind.resumes, !entry.track.isOfSameBook(as: current.track), let index = queue.index(of: entry.id)
        {
            entry = resumeEntry(queue.entries[queue.entries.tracks.group(around: index).lowerBound], after: nil)
        }
        return step(to: entry, from: current.track)
    }

    /// Returns the list index of the entry after `id`. It skips the resume position lookup, as every `Status` calls it.
    func nextIndex(after id: Int) -> Int? {
        entry(after: id, .completed).flatMap { $0.pauses ? nil : queue.index(of: $0.entry.id) }
    }

    /// Returns the most recently played part of the audiobook at `entry`. Returns `entry` itself if it is not an
    /// audiobook, or if `previous` is part of the same book.
    func resumeEntry(_ entry: QueueEntry, after previous: Track?) -> QueueEntry {
        guard entry.track.kind.resumes, !entry.track.isOfSameBook(as: previous),
            let index = queue.index(of: entry.id)
        else { return entry }
        let parts = queue.entries.tracks[index...].lazy.prefix { $0.isOfSameBook(as: entry.track) }
        return bookmarks.resumeIndex(among: AnySequence(parts)).map { queue.entries[index + $0] } ?? entry
    }

    private func entry(after id: Int, _ reason: EndReason) -> (entry: QueueEntry, pauses: Bool)? {
        let modes = modes(for: id)
        let sleeps = pausesAfterTrack && reason == .completed
        let isSingle = modes.single != .off && reason == .completed
        if isSingle, modes.repeats, !modes.consumes { return queue.entry(id).map { ($0, sleeps) } }
        guard let next = queue.entry(1, from: id, wrapping: modes.repeats) else { return nil }
        return modes.consumes && next.id == id ? nil : (next, isSingle || sleeps)
    }

    /// Returns the modes that apply to the entry `id`. An audiobook ignores the repeat mode.
    private func modes(for id: Int) -> PlayModes {
        guard modes.repeats, let index = queue.index(of: id), queue.entries.tracks.shuffleGroupID(at: index).isBook
        else {
            return modes
        }
        var modes = modes
        modes.repeatMode = .off
        return modes
    }

    /// Returns a step to `entry`, at 0 if `previous` is part of the same audiobook, and otherwise at its resume
    /// position.
    private func step(to entry: QueueEntry, from previous: Track) -> Step {
        let isSameBook = entry.track.isOfSameBook(as: previous)
        return Step(entry: entry, position: isSameBook ? 0 : bookmarks.position(in: entry.track) ?? 0)
    }
}
