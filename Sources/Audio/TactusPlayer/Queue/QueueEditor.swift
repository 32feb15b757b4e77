import TactusCore
import TactusMedia
import TactusPlayerAPI

/// The owner of the queue, its modes and the current entry. It validates each edit and is independent of playback.
@MainActor final class QueueEditor {
    /// Emits when the current entry's successor may have changed. The value is true if the entries changed.
    let edits = Signal<Bool>()

    private(set) var queue = PlayQueue()
    var modes: PlayModes {
        get { temporaryModes ?? savedModes }
        set {
            savedModes = newValue
            temporaryModes = nil
            edits.emit(false)
        }
    }
    /// The modes that the listener chose, which are saved.
    private(set) var savedModes = PlayModes()
    /// The modes that override `savedModes` until the queue is replaced.
    var temporaryModes: PlayModes?
    /// The id of the loaded entry, or of the entry that `play` would start.
    var currentID: Int?

    var keepsWorks: Bool {
        get { queue.keepsWorks }
        set { queue.keepsWorks = newValue }
    }

    var currentIndex: Int? { currentID.flatMap(queue.index) }

    func currentEntry() throws(PlayerError) -> QueueEntry {
        guard let entry = currentID.flatMap(queue.entry) ?? queue.first else { throw .emptyQueue }
        return entry
    }

    /// Returns the entry at `index`, and moves it next in the shuffled order so that playing it skips no other entry.
    func jump(to index: Int) throws(PlayerError) -> QueueEntry {
        guard queue.entries.indices.contains(index) else { throw noSuchEntry }
        let entry = queue.entries[index]
        if queue.isShuffled { edit { [currentID] in $0.bringForward(entry.id, toFollow: currentID) } }
        return entry
    }

    /// Clears the new current entry's priority, and reshuffles at the end of a repeat cycle. `old` is the previous id.
    func currentEntryDidChange(from old: Int?) {
        if let currentID, queue.entries.priorities[currentID] != nil, let index = currentIndex {
            edit { $0.setPriority(0, of: [index..<index + 1], current: currentID) }
        }
        guard modes.repeats, let old, let currentID else { return }
        if queue.reshuffleForNextRound(movingFrom: old, to: currentID) { edits.emit(true) }
    }

    /// Replaces the still empty queue with `saved`.
    func restore(_ saved: PlayQueue) {
        let keepsWorks = keepsWorks
        queue = saved
        queue.keepsWorks = keepsWorks
    }

    func revert(to earlier: PlayQueue, temporaryModes modes: PlayModes?) {
        temporaryModes = modes
        edit { $0.revert(to: earlier) }
    }

    /// Replaces the queue, and returns the entry to start with. The caller loads that at once, so `edits` is not
    /// emitted.
    ///
    /// - Parameter shuffled: The new shuffle mode. `nil` keeps the mode, except that an audiobook turns it off.
    func replace(with tracks: TrackList, startingAt index: Int?, shuffled: Bool?) throws(PlayerError)
        -> QueueEntry
    {
        guard !tracks.isEmpty else { throw .nothingToPlay }
        guard tracks.indices.contains(index ?? 0) else { throw .noSuchTrack }
        try validate(length: tracks.count)
        let shuffles = shuffled ?? (queue.isShuffled && !tracks.shuffleGroupID(at: index ?? 0).isBook)
        queue.setShuffled(false, leader: nil)
        queue.remove(queue.entries.indices)
        queue.insert(tracks, at: 0, current: nil)
        currentID = index.map { queue.entries.ids[$0] }
        queue.setShuffled(shuffles, leader: currentID)
        return try currentEntry()
    }

    func add(_ tracks: TrackList, _ placement: Command.Placement) throws(PlayerError) {
        let count = queue.entries.count
        try validate(length: count + tracks.count)
        let index =
            switch placement {
            case .end: count
            case .next: currentIndex.map { $0 + 1 } ?? 0
            case .at(let index): index
            }
        guard (0...count).contains(index) else { throw noSuchEntry }
        guard !tracks.isEmpty else { return }
        edit { [currentID] in $0.insert(tracks, at: index, current: currentID, playsNext: placement == .next) }
    }

    func move(_ range: Range<Int>, to index: Int) throws(PlayerError) {
        try validate(range)
        guard (0...queue.entries.count - range.count).contains(index) else { throw noSuchEntry }
        edit { $0.move(range, to: index) }
    }

    func reorder(_ orderIndex: Int, to target: Int) throws(PlayerError) {
        guard queue.entries.indices.contains(orderIndex), queue.entries.indices.contains(target) else {
            throw noSuchEntry
        }
        edit { $0.reorder(orderIndex, to: target) }
    }

    func remove(_ range: Range<Int>) throws(PlayerError) {
        try validate(range)
        edit { $0.remove(range) }
    }

    /// Removes the played entry `id` if consume mode is on.
    func consume(_ id: Int) {
        guard modes.consumes, let index = queue.index(of: id) else { return }
        edit { $0.remove(index..<index + 1) }
    }

    func shuffleEntries(_ range: Range<Int>) throws(PlayerError) {
        try validate(range)
        edit { [currentID] in $0.shuffleEntries(range, current: currentID) }
    }

    func setPriority(_ priority: UInt8, of ranges: [Range<Int>]) throws(PlayerError) {
        for range in ranges { try validate(range) }
        edit { [currentID] in $0.setPriority(priority, of: ranges, current: currentID) }
    }

    func retag(at index: Int, as track: Track) throws(PlayerError) {
        guard queue.entries.indices.contains(index), track.isSame(as: queue.entries.tracks[index]) else {
            throw noSuchEntry
        }
        edit { $0.retag(at: index, as: track) }
    }

    /// Retags many entries in one edit. An update is skipped if its `index` no longer holds the same track.
    func updateTracks(_ updates: [(index: Int, track: Track)]) {
        edit { queue in
            for (index, track) in updates
            where queue.entries.indices.contains(index) && track.isSame(as: queue.entries.tracks[index]) {
                queue.retag(at: index, as: track)
            }
        }
    }

    func setShuffled(_ isOn: Bool) {
        if isOn != queue.isShuffled { edit { [currentID] in $0.setShuffled(isOn, leader: currentID) } }
    }

    /// Clears the current entry, so that `play` starts from the first one, in a new order if shuffled.
    func rewind() {
        currentID = nil
        if queue.isShuffled { edit { $0.setShuffled(true, leader: nil) } }
    }

    func validate(_ range: Range<Int>) throws(PlayerError) {
        guard range.lowerBound >= 0, range.upperBound <= queue.entries.count else { throw noSuchEntry }
    }

    func validate(length: Int) throws(PlayerError) {
        guard length <= PlayQueue.maxCount else { throw .queueFull(limit: PlayQueue.maxCount) }
    }

    private var noSuchEntry: PlayerError { .noSuchEntry(queueLength: queue.entries.count) }

    private func edit(_ change: (inout PlayQueue) -> Void) {
        change(&queue)
        if currentIndex == nil { currentID = nil }
        edits.emit(true)
    }
}
