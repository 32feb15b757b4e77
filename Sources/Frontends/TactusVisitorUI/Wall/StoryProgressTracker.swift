import TactusCore
import TactusMedia
import TactusPlayerAPI
import TactusServices
import TactusUIComponents

/// The source of the progress that the wall shows on each cover.
///
/// A directory's item has no progress of its own, so the tracker loads the tracks of each item that it is asked about.
@MainActor
final class StoryProgressTracker {
    /// The most items whose tracks are cached, and the most tracks that one story may have.
    private static let limits = (itemCount: 200, trackCount: 2000)
    /// The number of distinct progress values, which limits how often a playing story is redrawn.
    private static let stepCount = 100.0

    /// Emits when the tracks of an item have loaded.
    let changes = Signal<Void>()

    private let context: ScreenContext
    private let loadTask = TaskSlot()
    private var tracksByQuery: [BrowseQuery: TrackList] = [:]

    init(context: ScreenContext) { self.context = context }

    /// Discards the cached tracks, and cancels any request for them.
    func reset() {
        loadTask.cancel()
        tracksByQuery = [:]
    }

    /// Returns the heard fraction of `item`, which is 1 only if it is finished. It is nil for an unplayed story, for
    /// music that is not loaded, and until the item's tracks have loaded.
    /// - Parameter isCurrent: Whether the player has loaded one of the item's tracks.
    func getProgress(of item: LibraryItem, isCurrent: Bool) -> Double? {
        guard let tracks = getTracks(of: item, isCurrent: isCurrent), tracks.duration > 0 else { return nil }
        let status = context.player.status
        var elapsed = 0.0
        if isCurrent, let index = tracks.firstIndex(where: { $0.isSame(as: status.track) }) {
            elapsed = tracks.seconds(to: BookPosition(part: index, seconds: status.position))
        } else {
            guard tracks.first?.book != nil else { return nil }
            let progress = context.player.bookmarks.progress(in: tracks)
            guard progress.position != nil else { return progress.isFinished ? 1 : nil }
            elapsed = progress.elapsed
        }
        let step = ((elapsed / tracks.duration).clampedToUnit * Self.stepCount).rounded(.down)
        return min(step, Self.stepCount - 1) / Self.stepCount
    }

    /// Returns the cached tracks of `item`, or else starts loading them if no other request is in flight.
    private func getTracks(of item: LibraryItem, isCurrent: Bool) -> TrackList? {
        guard let query = item.query else { return item.track.map { [$0] } }
        if let tracks = tracksByQuery[query] { return tracks }
        let isDirectory = if case .directory = query { true } else { false }
        guard isCurrent || isDirectory || item.progress != nil, !loadTask.isRunning else { return nil }
        loadTask.start { [self] in
            // An error is not shown, since it only omits the item's progress.
            let tracks = (try? await context.library.tracks(in: query)) ?? []
            try Task.checkCancellation()
            if tracksByQuery.count >= Self.limits.itemCount { tracksByQuery = [:] }
            tracksByQuery[query] = tracks.count <= Self.limits.trackCount ? tracks : []
            changes.emit()
        }
        return nil
    }
}
