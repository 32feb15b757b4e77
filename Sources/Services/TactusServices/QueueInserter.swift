import TactusCore
import TactusMedia
import TactusPlayerAPI

/// A helper that plays a guest's selection within the owner's queue, preserving its entries and play modes.
///
/// The tracks are inserted after the current entry, and they replace those of the previous selection.
@MainActor
final class QueueInserter {
    private let player: any PlayerControlling
    /// The entry ids of the previous selection.
    private var insertedIDs: Range<Int> = 0..<0

    init(player: any PlayerControlling) { self.player = player }

    /// Inserts and plays `selection`. `startMode` gives the first track and the order, but changes no play mode.
    func play(_ selection: TrackList, _ startMode: Command.QueueStartMode) -> Promise<Void> {
        let (tracks, startIndex) = arrange(selection, for: startMode)
        guard tracks.indices.contains(startIndex) else { return Promise { throw PlayerError.nothingToPlay } }
        let previousCount = player.queue.count
        let addition = player.submit(.add(tracks, .next))
        if player.queue.count > previousCount { return playNewEntries(count: tracks.count, from: startIndex) }
        // The player has rejected the command, or deferred it until the saved queue is loaded.
        return .start { [self] in
            try await addition.value
            try await playNewEntries(count: tracks.count, from: startIndex).value
        }
    }

    /// Plays from `startIndex` among the `count` newest entries, and removes the previous selection, or the new one if
    /// it did not start.
    private func playNewEntries(count: Int, from startIndex: Int) -> Promise<Void> {
        // New entries have the highest ids, in order.
        let endID = (player.queue.ids.max() ?? 0) + 1
        let newIDs = endID - count..<endID
        guard let firstIndex = player.index(ofEntry: newIDs.lowerBound) else { return Promise {} }
        let result = player.submit(.playEntry(index: firstIndex + startIndex))
        let isAccepted = player.status.queueIndex.map { newIDs.contains(player.queue.ids[$0]) } == true
        removeEntries(withIDs: isAccepted ? insertedIDs : newIDs)
        if isAccepted { insertedIDs = newIDs }
        return result
    }

    /// Returns the tracks to insert. A book is inserted whole, since its progress spans all its parts. Other music is
    /// inserted from its start track.
    private func arrange(
        _ selection: TrackList, for startMode: Command.QueueStartMode
    ) -> (tracks: TrackList, startIndex: Int) {
        switch startMode {
        case .shuffled where !selection.removingBooks.isEmpty:
            var tracks = selection.removingBooks
            tracks.rearrange(tracks.indices, as: Array(0..<Int32(tracks.count)).shuffled())
            return (tracks, 0)
        case .inOrder(let index?), .keepingShuffle(let index?):
            guard selection.indices.contains(index), !selection.shuffleGroupID(at: index).isBook else {
                return (selection, index)
            }
            var tracks = selection
            tracks.removeSubrange(0..<index)
            return (tracks, 0)
        case .at(let position): return (selection, position.part)
        case .inOrder(nil), .keepingShuffle(nil), .shuffled, .once, .looping, .cued:
            return (selection, selection.first?.book == nil ? 0 : player.bookmarks.resumeIndex(among: selection) ?? 0)
        }
    }

    /// Removes the entries with `ids`, one contiguous range at a time, from the end.
    private func removeEntries(withIDs ids: Range<Int>) {
        while let last = player.queue.ids.lastIndex(where: ids.contains) {
            let first = player.queue.ids[..<last].lastIndex { !ids.contains($0) }.map { $0 + 1 } ?? 0
            let count = player.queue.count
            player.send(.remove(first..<last + 1))
            guard player.queue.count < count else { return }
        }
    }
}
