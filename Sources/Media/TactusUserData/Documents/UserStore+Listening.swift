import TactusCore
import TactusMedia
import TactusText

/// The favourites and the history. Each list is ordered newest first.
extension UserStore {
    package static let favourites = Document<[SavedMediaReference]>("favourites", version: 2, empty: [])
    /// The recently played tracks and stations, each listed once.
    package static let history = Document<[SavedMediaReference]>("history", version: 2, empty: [])
    /// The day on which each album was last played, counted from 1970 and keyed by `digest(ofAlbum:by:)`. The
    /// entry for `firstDayKey` is the day on which the record began.
    package static let albumDays = Document<[String: Int]>("albums-played", empty: [:])

    private static let firstDayKey = "-"
    private static let maxHistoryCount = 200
    private static let maxAlbumDayCount = 10_000

    package static var favouriteLimitError: TactusError {
        TactusError(
            translatable("that is over the limit of \(LibraryLimits.favourites) favourites"), code: .limitExceeded)
    }

    /// Returns a short key for an album that does not depend on its location.
    package static func digest(ofAlbum title: String, by artist: String?) -> String {
        let artistBytes: [UInt8] = artist?.foldedBytes ?? []
        return String((title.foldedBytes + [0] + artistBytes).stableHash, radix: 36)
    }

    /// Removes the favourites with the identity of one of `removed`, then inserts `added` at the front.
    package func changeFavourites(removing removed: [SavedMediaReference], adding added: [SavedMediaReference]) throws {
        let removedIdentities = Set(removed.map(\.identity))
        try change(Self.favourites) { favourites in
            favourites.removeAll { removedIdentities.contains($0.identity) }
            var addedIdentities: Set<Path?> = []
            favourites.insert(contentsOf: added.filter { addedIdentities.insert($0.identity).inserted }, at: 0)
            guard favourites.count <= LibraryLimits.favourites else { throw Self.favouriteLimitError }
        }
    }

    /// Moves `reference` to the front of the history, and records `day` as the last play of `album`.
    package func recordPlay(of reference: SavedMediaReference, on album: AlbumReference?, day: Int) throws {
        // A failed write still takes effect in memory, so its error must not prevent the second change.
        let historyResult = Result {
            try change(Self.history) {
                $0 = [reference] + $0.filter { !$0.isSameRecording(as: reference) }.prefix(Self.maxHistoryCount - 1)
            }
        }
        if let album {
            try change(Self.albumDays) { days in
                days[Self.firstDayKey] = days.values.min() ?? day
                days[Self.digest(ofAlbum: album.title, by: album.artist)] = day
                if days.count > Self.maxAlbumDayCount, let oldest = days.min(by: { $0.value < $1.value }) {
                    days[oldest.key] = nil
                }
            }
        }
        try historyResult.get()
    }

    package func clearHistory() throws {
        let historyResult = Result { try remove(Self.history) }
        try remove(Self.albumDays)
        try historyResult.get()
    }
}

extension SavedMediaReference {
    /// Returns whether both have the same identity. Local tracks also match by location alone or by tags alone.
    fileprivate func isSameRecording(as other: SavedMediaReference) -> Bool {
        guard case .track(let left)? = localReference, case .track(let right)? = other.localReference else {
            return identity == other.identity
        }
        if left.key == right.key, left.spanStart == right.spanStart { return true }
        return left.title == right.title && left.artist == right.artist && left.album == right.album
            && left.duration == right.duration
    }
}
