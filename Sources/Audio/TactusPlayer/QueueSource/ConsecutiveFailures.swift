import TactusAudioEngine

/// A count of consecutive track failures and the position before the first, so that a missing drive loses no position.
struct ConsecutiveFailures {
    /// Playback stops after this many failures, however long the queue.
    private static let maxCount = 1000

    private(set) var count = 0
    /// The entry id and position at which the failures began. If playback stops, `play` retries from there.
    var resumePoint: (entry: Int, position: Double)?

    mutating func record(_ ended: LoadedTrack) {
        guard ended.error != nil else {
            self = ConsecutiveFailures()
            return
        }
        count = ended.hasSamples ? 0 : count + 1
        if ended.hasSamples {
            resumePoint = (ended.item.id, ended.end ?? 0)
        } else if count == 1, resumePoint == nil {
            resumePoint = (ended.item.id, ended.isOpened ? 0 : ended.item.start)
        }
    }

    /// Resets `count` and keeps `resumePoint`. Call it after a command that starts playback, to retry every track.
    mutating func resetCount() { count = 0 }

    func hasTriedAll(of queueLength: Int) -> Bool { count >= min(queueLength, Self.maxCount) }

    /// Returns whether an entry other than `id`, the last of the queue, has failed.
    func includesOtherEntries(lastEntry id: Int) -> Bool { count > 1 || count == 1 && resumePoint?.entry != id }
}
