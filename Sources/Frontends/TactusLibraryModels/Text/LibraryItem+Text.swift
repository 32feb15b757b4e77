import TactusLocalization
import TactusMedia

/// The localized texts of an item in a list.
extension LibraryItem {
    /// The localized `titleMessage` of a built-in item, or else `title`.
    package var screenTitle: String { titleMessage?.localized ?? title }

    /// The edition and the localized subtitle. The edition is first, because a narrow tile truncates the end.
    package var byline: String? { [edition, screenSubtitle].joinedWithDots }

    /// The fraction of an audiobook that has been heard, or `nil` unless the book is in progress.
    package var progressFraction: Double? {
        progress.flatMap { $0.position == nil ? nil : $0.elapsed / max(1, $0.length) }
    }

    /// Returns the second line of the item in the list `query`: its byline, after whatever that list needs first.
    package func makeSubtitle(in query: BrowseQuery) -> String? {
        if isOffline { return error?.localized ?? tr("Offline") }
        // Search results and favourites mix categories.
        if query.provider == nil, !query.isInStationDirectory { return [categoryCaption, byline].joinedWithDots }
        if query == .sortedAlbums(.year) { return [year.map(String.init), byline].joinedWithDots }
        return [progress?.summary, byline, statusText?.localized].joinedWithDots
    }

    private var screenSubtitle: String? {
        switch generatedText {
        case .albums(let count): tr("%d album", plural: "%d albums", count: count)
        case .tracks(let count): count.trackCountText
        default: subtitle == Self.variousArtists ? Self.variousArtistsMessage.localized : subtitle
        }
    }

    private var categoryCaption: String? {
        switch category {
        case .album: tr("Album")
        case .audiobook: tr("Audiobook")
        case .playlist: tr("Playlist")
        case .tagValue(let tag): tag.mapping.label.localized
        case .track: track?.provider == .radio ? tr("Station") : track?.kind == .episode ? tr("Episode") : nil
        case .directory, .collection: nil
        }
    }
}

/// The two lines of a track in the queue or in a playlist. A movement has its own name first and its work beneath,
/// since truncating the full title would drop one of them.
extension Track {
    package var queueTitle: String { isMovement ? movementTitle : fullTitle }

    package var queueSubtitle: String? { [isMovement ? work : nil, artist].joinedWithDots }

    private var isMovement: Bool { work != nil && movementTitle != fullTitle }
}
