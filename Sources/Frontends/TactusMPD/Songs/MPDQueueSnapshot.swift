import TactusCore
import TactusMedia
import TactusPlayerAPI

/// A copy-on-write snapshot of the queue and the player's status.
struct MPDQueueSnapshot: Sendable {
    let entries: QueueEntries
    let status: Status
    let clientTitledEntryIDs: Set<Int>

    /// Returns the positions for `plchanges VERSION [RANGE]`. A version above the current one predates a restart, so
    /// every entry counts as changed.
    func changedPositions(_ arguments: [String]) throws -> [Int] {
        let version = try arguments[0].parseQueueVersion()
        let range = try arguments[optional: 1]?.parseRange() ?? .everything
        return range.clamped(to: entries.indices).filter {
            version > status.queueVersion || entries.versions[$0] > version
        }
    }
}

extension MPDSession {
    func getQueue() throws -> MPDQueueSnapshot {
        try client.callServer {
            MPDQueueSnapshot(
                entries: $0.player.queue, status: $0.player.status, clientTitledEntryIDs: $0.clientTitledEntryIDs)
        }
    }

    /// Writes the records of the queue entries at `positions` that match `filter`.
    func write(_ queue: MPDQueueSnapshot, at positions: some Collection<Int>, matching filter: SongFilter? = nil) throws
    {
        guard !positions.isEmpty else { return }
        try read { database in
            for position in positions {
                let song = try database.song(for: queue.entries[position].track)
                guard try filter?.matches(song, uriMapper: database.uriMapper) != false else { continue }
                try write(song, in: queue, at: position, uriMapper: database.uriMapper)
            }
        }
    }

    private func write(_ song: CatalogueTrack, in queue: MPDQueueSnapshot, at position: Int, uriMapper: SongURIMapper)
        throws
    {
        let id = queue.entries.ids[position]
        let isPlaying = position == queue.status.playingIndex
        let hasClientTitle = queue.clientTitledEntryIDs.contains(id)
        let currentTitle = queue.status.track?.title
        var song = song
        if !song.track.isLocalFile, isPlaying { song.track.duration = queue.status.duration }
        // The stream's own title replaces the one that a client set.
        if isPlaying, hasClientTitle { song.track.title = currentTitle }
        try write(song, uriMapper: uriMapper, isTitled: hasClientTitle)
        if song.track.provider == .radio, isPlaying, currentTitle != song.track.title,
            enabledTags.contains(.text(.title))
        {
            try connection.write("Title", currentTitle?.redacted)
        }
        try connection.write("Pos", position)
        try connection.write("Id", id)
        try connection.write("Prio", queue.entries.priorities[id])
    }
}
