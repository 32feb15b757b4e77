import TactusCore

/// A request for a list of library items.
///
/// Most cases are lists of the local catalogue. Every container of an added provider is a `node`.
package enum BrowseQuery: Hashable, Sendable {
    /// The top-level items of every provider.
    case roots
    /// A container of an added provider: any provider other than the built-in local and radio providers.
    case node(MediaID)
    /// The favourites of every provider, newest first.
    case favourites
    /// The recently played tracks of every provider, newest first.
    case history
    /// The items of every provider that match the text, once all of them have answered.
    case search(String)
    /// The items of one provider that match the text. Those of `local` are artists, albums, audiobooks, composers,
    /// genres, playlists and saved stations, and then tracks.
    case searchIn(ProviderID, String)
    case stations
    /// The results of a query that spans providers, without those of the sources. `AccessPolicy` creates it.
    indirect case excluding(Set<OnlineSource>, from: BrowseQuery)

    case sortedAlbums(AlbumSortOrder)
    case albumsAndBooks
    /// The artists, album artists, genres, composers or years.
    case values(of: Tag)
    /// The albums on which any track has the given artist, genre, composer or year.
    case albumsWith(Tag, String)
    case album(AlbumReference)
    /// The range of an album's tracks that makes up one disc or one work.
    case section(of: AlbumReference, Range<Int>)
    /// The audiobooks: those in progress, most recent first, then the unplayed, then the finished.
    case books
    case book(BookReference)
    /// The newest albums, newest first.
    case recentlyAdded
    /// A daily sample of the albums that have not been played for a long time.
    case unheard
    /// The one album or audiobook that contains the track.
    case containing(Track)
    /// One album, chosen at random for each request.
    case randomAlbum
    /// The library's root directories, or the contents of the only one.
    case directories
    /// The subdirectories of a directory, then its tracks.
    case directory(Path)
    /// The saved playlists, and the playlist files among the music.
    case playlists
    case playlist(Path)
    /// The tracks beneath a directory that match the text.
    case searchBeneath(Path, String)

    /// A query that has no results.
    package static let empty = BrowseQuery.search("")
    /// The top level of the station directory. Listing it contacts no server.
    package static let stationDirectory = BrowseQuery.node(MediaID(provider: .stationDirectory, key: ""))
    /// The subscribed podcasts.
    package static let podcasts = BrowseQuery.node(MediaID(provider: .podcast, key: ""))
    package static let albums = BrowseQuery.sortedAlbums(.title)
    /// The artists of whole albums, without guests and the artists of a compilation's tracks.
    package static let albumArtists = BrowseQuery.values(of: .albumArtist)
    /// Every artist that any track credits.
    package static let artists = BrowseQuery.values(of: .artist)
    package static func artist(_ name: String) -> BrowseQuery { .albumsWith(.artist, name) }

    /// The text of a `search` or a `searchIn`. Nil for any other query.
    package var searchText: String? {
        switch self {
        case .search(let text), .searchIn(_, let text): text
        default: nil
        }
    }

    /// Whether the query is a list of the station directory, or a search in it.
    package var isInStationDirectory: Bool {
        if case .searchIn(let id, _) = self { id == .stationDirectory } else { provider == .stationDirectory }
    }

    /// The query and the sources of an `excluding`. Any other query gives itself and no source.
    package var unwrapped: (query: BrowseQuery, excludedSources: Set<OnlineSource>) {
        if case .excluding(let sources, let query) = self { (query, sources) } else { (self, []) }
    }

    /// The provider that executes the query. Nil for a list that the library assembles from all providers.
    package var provider: ProviderID? {
        switch self {
        case .roots, .favourites, .history, .search, .searchIn, .excluding: nil
        case .node(let id): id.provider
        case .stations: .radio
        default: .local
        }
    }

    /// The default layout of the results.
    package var layout: BrowseLayout {
        switch self {
        case .sortedAlbums, .albumsWith, .recentlyAdded, .unheard, .stations: .grid
        case .album: .album
        case .node, .playlist, .directory, .directories, .history: .list
        default: .columns
        }
    }
}

/// The arrangement of a list's items on a screen.
package enum BrowseLayout: Sendable {
    /// Tiles with covers.
    case grid
    /// Rows, in as many columns as fit.
    case columns
    /// Rows in one column, in playing order.
    case list
    /// Numbered rows in one column, beneath a header with the cover.
    case album
}
