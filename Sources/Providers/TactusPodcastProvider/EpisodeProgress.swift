import TactusMedia

/// A snapshot of how far each episode has been played, from the player's resume positions.
struct EpisodeProgress: Sendable {
    private let store: ResumePositionStore
    /// The book keys that have an entry in `store`, which rules out most episodes without a search.
    private let startedBooks: Set<Track.Key>

    init(_ store: ResumePositionStore) {
        self.store = store
        startedBooks = Set(store.sortInfo.keys)
    }

    /// Returns the progress in the episode `key`, or nil if it is unplayed.
    func findProgress(of key: Episode.Key, duration: Double? = nil) -> BookProgress? {
        let track = Track(id: key.id, kind: .episode, duration: duration)
        guard let book = track.book, startedBooks.contains(book) else { return nil }
        let progress = store.progress(in: [track])
        return progress.isFinished || progress.elapsed > 0 ? progress : nil
    }

    func isPlayed(_ key: Episode.Key) -> Bool { findProgress(of: key)?.isFinished == true }
    func isInProgress(_ key: Episode.Key) -> Bool { findProgress(of: key)?.isFinished == false }
}
