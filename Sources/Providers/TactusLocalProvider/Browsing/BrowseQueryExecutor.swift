import TactusCatalogue
import TactusCore
import TactusMedia
import TactusText
import TactusUserData

/// The executor of local `BrowseQuery` values, against one snapshot of the catalogue and the saved lists. Every call
/// blocks. The entries of a playlist are not available here, since a worker must read them.
package struct BrowseQueryExecutor: LibrarySnapshot {
    private static let recentAlbumCount = 60
    private static let maxPlaylistMatchCount = 30
    private static let unheardAlbumCount = 12
    /// The number of albums from which the `.unheard` list is chosen.
    private static let unheardSampleSize = 300
    /// The number of days without a play after which an album can be in the `.unheard` list.
    private static let unheardDayCount = 60

    /// The number of days since 1970.
    static var currentDay: Int { Int(rounding: (WallClock.now / 86_400).rounded(.down)) }

    package private(set) var catalogue: Catalogue
    package let userStore: UserStore
    private let resumePositions: ResumePositionStore
    /// The day for which `.unheard` is evaluated, counted from 1970.
    var today = Self.currentDay

    init(catalogue: Catalogue, userStore: UserStore, resumePositions: ResumePositionStore = ResumePositionStore()) {
        self.catalogue = catalogue
        self.userStore = userStore
        self.resumePositions = resumePositions
    }

    /// A copy whose lists of albums and tag values leave out audiobooks, as on the touch screen.
    var excludingBooks: BrowseQueryExecutor { withBooks(excluded: true) }
    package var savedLists: SavedLists { userStore.lists }
    package var savedPlaylists: [PlaylistSummary] { savedLists.playlists }
    package var contents: any CatalogueReading { catalogue }

    /// Returns whether any favourite exists. A read error gives false, so that the other playlists are still listed.
    package func hasFavourites() -> Bool { (try? userStore.read(UserStore.favourites))?.isEmpty == false }

    /// Returns the saved playlists and the playlist files, sorted by name.
    package func playlists() throws -> [PlaylistSummary] {
        (savedPlaylists + (try catalogue.playlists())).sorted(byName: \.name)
    }

    /// Returns the stations sorted by name. A URL that is both saved and in a playlist file has its saved name.
    package func stations() throws -> [Track] {
        var urls: Set<Path> = []
        let stations = savedLists.stations + (try catalogue.stations())
        return stations.filter { urls.insert($0.path).inserted }.sorted(byName: \.displayTitle)
    }

    package func station(at url: Path) throws -> Track? {
        try savedLists.station(at: url) ?? catalogue.stations(where: "url = \(url)").first
    }

    /// Returns the containers of the catalogue, the playlists and then the tracks that match `text`.
    func items(matching text: String) throws -> [LibraryItem] {
        let query = SearchQuery(text)
        var items = try catalogue.items(matching: text)
        let matches = try playlists().filter { query.matches($0.name) }.prefix(Self.maxPlaylistMatchCount)
        items.insertBeforeTracks(matches.map(\.item))
        return items
    }

    func summary(of query: BrowseQuery) throws -> BrowseSummary {
        switch normalize(query) {
        case .sortedAlbums(let order): try catalogue.albumSummary(sortedBy: order)
        case .albumsAndBooks: try withBooks(excluded: false).summary(of: .albums)
        case .values(let facet): try catalogue.summary(of: facet)
        case .album(let album): try catalogue.summary(of: album)
        case .directory(let path): try catalogue.summary(ofDirectory: path)
        case .playlists: BrowseSummary(sortedTitles: try playlists().map(\.name))
        case .albumsWith(let facet, let name): BrowseSummary(count: try catalogue.albumCount(with: facet, name))
        case .books: BrowseSummary(count: try catalogue.bookCount())
        case .recentlyAdded: BrowseSummary(count: try recentAlbumIDs().count)
        default: BrowseSummary(count: try items(of: query).count)
        }
    }

    package func items(of query: BrowseQuery, in range: Range<Int> = 0..<Int.max) throws -> [LibraryItem] {
        switch normalize(query) {
        case .sortedAlbums(let order): try catalogue.albums(sortedBy: order, in: range)
        case .albumsAndBooks: try withBooks(excluded: false).items(of: .albums, in: range)
        case .values(let facet): try catalogue.values(of: facet, in: range)
        case .album(let album): try catalogue.tracks(of: album, in: range).map(\.item)
        case .directory(let path): try catalogue.items(ofDirectory: path, in: range)
        case .directories: try rootDirectoryItems().page(range)
        case .albumsWith(let facet, let name): try catalogue.albums(with: facet, name, in: range)
        case .searchBeneath(let path, let text): try catalogue.search(text, beneath: path).page(range).map(\.item)
        case .playlists: try playlists().page(range).map(\.item)
        case .section(let album, let section): try catalogue.tracks(of: album, in: section).page(range).map(\.item)
        case .books: try catalogue.books(orderedBy: resumePositions, in: range)
        case .book(let book): try catalogue.parts(of: book).page(range).map { LibraryItem($0) }
        case .recentlyAdded: try catalogue.albums(withIDs: recentAlbumIDs().page(range))
        case .containing(let track):
            try (catalogue.book(containing: track) ?? catalogue.album(containing: track)).map { [$0].page(range) } ?? []
        case .unheard: try unheardAlbums().page(range)
        case .randomAlbum:
            try catalogue.albums(withIDs: catalogue.albumIDs(orderedBy: "random()", limit: 1).page(range))
        case .roots, .node, .favourites, .history, .search, .searchIn, .stations, .excluding, .playlist:
            throw TactusError("the catalogue has no such list", code: .notFound)
        }
    }

    /// Returns the tracks of `query`. If `recursive` is false, a directory excludes its subdirectories.
    package func tracks(in query: BrowseQuery, recursive: Bool = true) throws -> TrackList {
        switch normalize(query) {
        case .directory(let path): try catalogue.tracks(beneath: path, withSubdirectories: recursive)
        case .directories, .values: try catalogue.tracks(beneath: catalogue.roots.map(\.path))
        case .sortedAlbums: try catalogue.allTracks()
        case .albumsAndBooks: try withBooks(excluded: false).tracks(in: .albums)
        case .recentlyAdded, .unheard, .randomAlbum, .containing: try tracks(onAlbumsOf: query) { _ in true }
        case .albumsWith(let facet, let name):
            try tracks(onAlbumsOf: query) { FacetTable.isListed($0, under: name, in: facet) }
        default: TrackList(try items(of: query).compactMap(\.track))
        }
    }

    /// Returns the tracks that pass `isIncluded` on each album of `query`. An album where none passes, as under
    /// "Various artists", is included whole.
    private func tracks(onAlbumsOf query: BrowseQuery, where isIncluded: (Track) -> Bool) throws -> TrackList {
        var list = TrackList()
        for album in try items(of: query).compactMap(\.query) {
            let albumTracks = try items(of: album).compactMap(\.track)
            let included = albumTracks.filter(isIncluded)
            list.append(contentsOf: included.isEmpty ? albumTracks : included)
        }
        return list
    }

    /// Returns a copy that sees only `roots`.
    func withRoots(_ roots: [LibraryRoot]) throws -> BrowseQueryExecutor {
        var executor = self
        executor.catalogue = try Catalogue(catalogue.database, roots: roots)
        return executor
    }

    private func withBooks(excluded: Bool) -> BrowseQueryExecutor {
        var executor = self
        executor.catalogue.excludesBooks = excluded
        return executor
    }

    /// Replaces `.directories` with the contents of the root if there is only one.
    private func normalize(_ query: BrowseQuery) -> BrowseQuery {
        query == .directories && catalogue.roots.count == 1 ? .directory(catalogue.roots[0].path) : query
    }

    private func rootDirectoryItems() throws -> [LibraryItem] {
        let offlineRoots = Set(try catalogue.readStatus().offlineRoots)
        return catalogue.roots.map {
            LibraryItem(.opens(.directory($0.path)), title: $0.name, isOffline: offlineRoots.contains($0))
        }
    }

    private func recentAlbumIDs() throws -> [Int] {
        try catalogue.albumIDs(orderedBy: AlbumSortOrder.added.terms, limit: Self.recentAlbumCount)
    }

    /// Returns albums from a sample that is seeded by `today`: first those played long ago, then those never played
    /// that are not new.
    private func unheardAlbums() throws -> [LibraryItem] {
        let playDays = try userStore.read(UserStore.albumDays)
        let cutoffDay = today - Self.unheardDayCount
        // A shorter history cannot tell whether an album has been played in that time.
        guard let firstDay = playDays.values.min(), firstDay <= cutoffDay else { return [] }
        var random = SeededRandom(seed: UInt64(clamping: today))
        let order: SQL = "id * \(Int.random(in: 100_000..<900_000, using: &random)) % 1000003"
        let candidates = try catalogue.albumIDs(orderedBy: order, limit: Self.unheardSampleSize).flatMap { id in
            try catalogue.database.map("SELECT title, artist, added / 86400 FROM albums WHERE id = \(id)") { row in
                let playDay = playDays[UserStore.digest(ofAlbum: row.string(), by: row.text())]
                let addedDay = row.int()
                return (id: id, day: playDay ?? max(addedDay, cutoffDay))
            }
        }
        let oldest = candidates.filter { $0.day <= cutoffDay }.sorted { $0.day < $1.day }
        return try catalogue.albums(withIDs: oldest.prefix(Self.unheardAlbumCount).map(\.id))
    }
}

extension PlaylistSummary {
    var item: LibraryItem {
        var item = LibraryItem(.opens(.playlist(path)), title: name, generatedText: .tracks(entries))
        item.isSaved = isSaved
        return item
    }
}

extension Array {
    /// Sorts by `name`, ignoring case, accents and a leading article.
    fileprivate func sorted(byName name: (Element) -> String) -> [Element] {
        map { (key: SortKey.ignoringArticle(name($0)), element: $0) }.sorted { $0.key < $1.key }.map(\.element)
    }
}
