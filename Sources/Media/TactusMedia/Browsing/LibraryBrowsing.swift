import TactusCore

/// The interface through which services and front ends use the media of all providers and the user's lists.
///
/// Cancelling the calling task cancels a request. A failure is thrown, never reported as an empty list.
@MainActor package protocol LibraryBrowsing: AnyObject {
    var status: LibraryStatus { get }
    /// Emits each new status. Summaries and items that were loaded under an earlier `revision` are out of date.
    var statusChanges: Signal<LibraryStatus> { get }
    /// The top-level items of every provider, in the order of registration.
    var roots: [LibraryItem] { get }
    /// The lists that the providers offer for the home page, in the order of registration.
    var shelves: [LibraryItem] { get }
    /// The providers for which a search makes a `BrowseQuery.searchIn` each. The first is `local`.
    var searchProviderIDs: [ProviderID] { get }
    /// Whether a `StationDirectory` is enabled. `BrowseQuery.searchIn` then finds its stations by name.
    var hasStationDirectory: Bool { get }

    func summary(of query: BrowseQuery) async throws -> BrowseSummary
    /// Returns one page of results. A `range` that extends past the end gives fewer items.
    func items(of query: BrowseQuery, in range: Range<Int>) async throws -> [LibraryItem]
    /// Returns the playable tracks of `query` in order.
    ///
    /// - Parameter recursive: Whether a directory or a node includes the tracks of the containers in it.
    func tracks(in query: BrowseQuery, recursive: Bool) async throws -> TrackList

    /// Reads the chapters, lyrics and captions of `track` from its files.
    func extras(of track: Track) async throws -> TrackExtras
    /// Reads the exhibit in `directory`, which need not be in the library.
    func exhibit(in directory: Path) async throws -> Exhibit
    /// Connects to `url` and decodes its first samples. Throws if it does not play.
    ///
    /// - Returns: The station at `url`, whose title is the name that it broadcasts, if any.
    func probeStation(at url: Path) async throws -> Track

    func isFavourite(_ target: LibraryItem.Target) async throws -> Bool
    /// Applies `change`, even if the calling task is cancelled. Changes to the favourites take effect in call order.
    func apply(_ change: LibraryChange) async throws

    /// Returns a storable reference to `item`, or nil if it has no stable identity, as for a genre.
    func makeReference(to item: LibraryItem) async throws -> SavedMediaReference?
    /// Finds the current tracks of `reference`. Throws if there are none.
    func resolve(_ reference: SavedMediaReference) async throws -> ResolvedMedia
    /// Converts absolute paths, URLs and ids to tracks, in order, with an error for each entry that is left out.
    /// A path may name a file, a directory, a playlist or a CUE sheet, and may lie outside the library.
    func resolveTracks(at locations: [Path]) async throws -> ResolvedTracks
    /// Asks the provider of a `CoverArt.provider` for its picture. Any other `art` is returned unchanged.
    func resolveArtwork(_ art: CoverArt) async throws -> CoverArt?

    /// Starts a scan of every root directory for new, changed and missing files.
    func scan()
}

extension LibraryBrowsing {
    package func tracks(in query: BrowseQuery) async throws -> TrackList {
        try await tracks(in: query, recursive: true)
    }
}

/// A change to the user's playlists, favourites, history or stations.
package enum LibraryChange: Equatable, Sendable {
    /// An operation on one saved playlist. Indexes refer to the listed items, not to the entries of the file.
    package enum PlaylistEdit: Equatable, Sendable {
        /// Replaces the entries, and creates the playlist if it does not exist.
        case replace(TrackList)
        /// Appends entries, and creates the playlist if it does not exist.
        case append(TrackList)
        case move(Int, to: Int)
        case remove(Int)
        case rename(to: String)
        case delete
    }

    case playlist(String, PlaylistEdit)
    case favourites([LibraryItem.Target], isOn: Bool)
    case clearHistory
    /// Saves a station, or renames the station that has the same URL.
    case addStation(Track)
    /// Replaces the saved station at a URL, in the favourites too.
    case replaceStation(Path, with: Track)
    /// Removes the saved station at a URL, from the favourites too.
    case removeStation(Path)
    /// Performs one of the `LibraryItem.providerActions` of the item with the id.
    case providerAction(ProviderAction, on: MediaID)

    package static func favourite(_ target: LibraryItem.Target, isOn: Bool) -> LibraryChange {
        .favourites([target], isOn: isOn)
    }
}

extension RandomAccessCollection where Index == Int {
    /// Returns the elements in `range`, clamped to the collection's indices.
    package func page(_ range: Range<Int>) -> [Element] { Array(self[range.clamped(to: startIndex..<endIndex)]) }
}

extension String {
    package var nonEmpty: String? { isEmpty ? nil : self }
}
