import TactusMedia

/// One track in the queue.
package struct QueueEntry: Equatable, Sendable {
    /// The entry's id, which stays the same when the queue is reordered.
    package let id: Int
    package let track: Track

    package init(id: Int, track: Track) {
        self.id = id
        self.track = track
    }
}

/// The queue in list order, stored by column. Reading an entry unpacks its track, so full scans should use the columns.
package struct QueueEntries: RandomAccessCollection, Equatable, Sendable {
    package var ids: [Int] = []
    /// For each entry, the queue version in which it moved to its present index.
    package var versions: [UInt32] = []
    package var tracks = TrackList()
    /// The list indexes in play order, or `nil` if shuffle is off.
    package var shuffled: [Int32]?
    /// The priorities above 0, by entry id.
    package var priorities: [Int: UInt8] = [:]

    package init(_ entries: [QueueEntry] = []) {
        ids = entries.map(\.id)
        versions = entries.map { _ in 0 }
        tracks = TrackList(entries.lazy.map(\.track))
    }

    package var startIndex: Int { 0 }
    package var endIndex: Int { ids.count }

    package var tracksInPlayOrder: TrackList {
        var ordered = tracks
        if let shuffled { ordered.rearrange(indices, as: shuffled) }
        return ordered
    }

    /// Returns the list index of the entry at `orderIndex` in the play order.
    package func index(atOrderIndex orderIndex: Int) -> Int { shuffled.map { Int($0[orderIndex]) } ?? orderIndex }

    package subscript(index: Int) -> QueueEntry { QueueEntry(id: ids[index], track: tracks[index]) }
}
