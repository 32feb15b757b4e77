import TactusCore
import TactusMedia

/// A fake `MediaProvider` that replaces the local and radio providers. It generates items on demand, so its memory use
/// does not depend on `albumCount`.
package final class PreviewProvider: MediaProvider {
    private static let albumNames: [String] = [
        "After the Rain", "Amber Hours", "Blue Meridian", "Borrowed Light", "Cinder Path", "Drift", "Estuary",
        "Field Notes", "Glasshouse", "Halfway Home", "Isobars", "Juniper", "Kite Season", "Low Tide", "Meltwater",
        "Night Kitchen", "Overwinter", "Paper Boats", "Quiet Engines", "Rooftops", "Slow Orbit", "Tin Lanterns",
        "Updraft", "Vesper", "Weathervane", "Yellow Room", "Zenith", "夜の図書館",
    ]
    private static let artistNames: [String] = [
        "Copper Wire", "Harbour Lights", "Late Swallows", "North Quartet", "Paper Moons", LibraryItem.variousArtists,
        "Winter Radio",
    ]

    private static let defaultStations = ["Harbour FM", "Night Kitchen Radio", "Slow Classical"].enumerated().map {
        Track(streamURL: Path("http://radio.example/\($0)"), title: $1)
    }

    package let id = ProviderID.local
    package var status = LibraryStatus() { didSet { statusChanges.emit(status) } }
    package let statusChanges = Signal<LibraryStatus>()
    package var albumCount = PreviewProvider.albumNames.count { didSet { updateStatus() } }
    /// Whether every second album is offline.
    package var isHalfOffline = false
    /// Whether every album consists of works on two discs.
    package var isClassical = false
    /// A closure that overrides the built-in title and artist of the album or track with a given number.
    package var nameGenerator: ((Int) -> (title: String, artist: String))?

    package var stations = PreviewProvider.defaultStations { didSet { status.revision += 1 } }

    init() { updateStatus() }

    package var roots: [LibraryItem] {
        var roots: [(query: BrowseQuery, title: Message)] = [
            (.albums, "Albums"), (.albumArtists, "Artists"), (.directories, "Folders"), (.playlists, "Playlists"),
            (.stations, "Radio"),
        ]
        if status.hasBooks { roots.append((.books, "Audiobooks")) }
        if status.facets.contains(.genre) { roots.append((.values(of: .genre), "Genres")) }
        return roots.map { LibraryItem($0.query, titleMessage: $0.title) }
    }

    package func summary(of query: BrowseQuery) async throws -> BrowseSummary {
        if case .album(let album) = query {
            return BrowseSummary(of: album, tracks: TrackList(makeItems(of: query).compactMap(\.track)))
        }
        guard query == .albums else { return BrowseSummary(count: makeItems(of: query).count) }
        var summary = BrowseSummary(count: albumCount)
        let nameCount = Self.albumNames.count
        for (rank, name) in Self.albumNames.enumerated() {
            let letter: Character = name.first.flatMap { $0.isASCII ? $0 : nil } ?? "#"
            let start: Int = (rank * albumCount + nameCount - 1) / nameCount
            if letter != summary.sections.last?.letter, start < albumCount {
                summary.sections.append(.init(letter: letter, start: start))
            }
        }
        return summary
    }

    package func browse(_ query: BrowseQuery, in range: Range<Int>) async throws -> [LibraryItem] {
        query == .albums
            ? range.clamped(to: 0..<albumCount).map { makeAlbum(at: $0) } : makeItems(of: query).page(range)
    }

    package func search(_ text: String) async throws -> [LibraryItem] { makeItems(of: .search(text)) }
    package func lookUp(_ id: MediaID) async throws -> LibraryItem? { albums.first { $0.query?.id == id } }
    package func artwork(for id: MediaID) async throws -> CoverArt? { nil }
    package func resolve(_ track: Track) async throws -> PlaybackSource { .file(track.path) }

    func replaceStation(at url: Path, with station: Track?) {
        stations = (stations.filter { $0.path != url } + [station].compactMap { $0 }).sorted {
            $0.displayTitle < $1.displayTitle
        }
    }

    /// The first albums, at most one for each built-in name.
    package var albums: [LibraryItem] { (0..<min(albumCount, Self.albumNames.count)).map { makeAlbum(at: $0) } }

    private func updateStatus() {
        status.albums = albumCount
        status.tracks = albumCount * PreviewPlayer.trackTitles.count
        status.facets = albumCount > 0 ? [.artist, .genre] : []
        status.hasBooks = albumCount > 0
        status.revision += 1
    }

    private func makeAlbum(at index: Int) -> LibraryItem {
        let nameCount = Self.albumNames.count
        let name = Self.albumNames[min(index * nameCount / max(1, albumCount), nameCount - 1)]
        let names = nameGenerator?(index)
        let title = names?.title ?? (albumCount > nameCount ? "\(name) \(index)" : name)
        let artist = names?.artist ?? Self.artistNames[(index + 2) % Self.artistNames.count]
        let reference = AlbumReference(key: Track.Key(volume: "", relativePath: "\(index)"), title: name)
        var item = LibraryItem(
            .opens(.album(reference)), title: title, subtitle: artist, cover: .file(Path("/music/\(title)/cover.jpg")),
            isOffline: isHalfOffline && index % 2 == 1)
        item.year = 1990 + index * 7 % 30
        return item
    }

    private func makeTracks(of album: LibraryItem) -> [LibraryItem] {
        PreviewPlayer.trackTitles.enumerated().map { index, name in
            let title = nameGenerator?(Int(album.title.utf8.stableHash % 100_000) + index).title ?? name
            var track = Track(
                path: Path("/music/\(album.title)/\(title).flac"), title: title, artist: album.subtitle,
                album: album.title, duration: PreviewPlayer.duration(ofTrackAt: index))
            track.number = index + 1
            track.date = "2019"
            track.key = Track.Key(volume: "music", relativePath: track.path.name)
            if isClassical { track.makeMovement(index) }
            return LibraryItem(track, isOffline: album.isOffline)
        }
    }

    private func makeItems(of query: BrowseQuery) -> [LibraryItem] {
        guard albumCount > 0 else { return [] }
        switch query {
        case .sortedAlbums(.title): return albums
        case .albumsAndBooks: return albums + PreviewBooks.items
        case .sortedAlbums(.artist): return albums.sorted { $0.subtitle ?? "" < $1.subtitle ?? "" }
        case .sortedAlbums(.year): return albums.sorted { $0.year ?? 0 > $1.year ?? 0 }
        case .albumsWith(_, let name): return albums.filter { $0.subtitle == name }
        case .album(let reference):
            return makeTracks(of: makeAlbum(at: Int(reference.key.relativePath.description) ?? 0))
        case .section(let album, let range): return makeItems(of: .album(album)).page(range)
        case .recentlyAdded, .sortedAlbums(.added): return albums.reversed()
        case .unheard, .randomAlbum: return albums.page(4..<8)
        case .containing(let track): return (albums + PreviewBooks.items).filter { $0.title == track.album }
        case .books: return PreviewBooks.items
        case .book(let book): return PreviewBooks.parts(of: book.key).map { LibraryItem($0) }
        case .directory, .playlist, .history:
            return makeTracks(of: albums.first { $0.title == "Low Tide" } ?? albums[0])
        case .values(of: .genre):
            return ["Ambient", "Folk", "Jazz"].map {
                LibraryItem(.opens(.albumsWith(.genre, $0)), title: $0, generatedText: .albums(9))
            }
        case .values:
            return Self.artistNames.map { LibraryItem(.opens(.artist($0)), title: $0, generatedText: .albums(4)) }
        case .directories:
            return albums.map { LibraryItem(.opens(.directory("/music" / Path($0.title))), title: $0.title) }
        case .stations:
            return stations.map { station in
                var item = LibraryItem(station)
                item.isSaved = true
                return item
            }
        case .searchBeneath(let directory, let text):
            return makeItems(of: .search(text)).filter { $0.location?.relative(to: directory) != nil }
        case .search(let text):
            return (makeItems(of: .artists) + albums + makeItems(of: .stations) + makeTracks(of: albums[0])).filter {
                item in
                !text.isEmpty && item.title.lowercased().split(separator: " ").contains { $0.hasPrefix(text) }
            }
        case .roots, .node, .favourites, .playlists, .searchIn, .excluding: return []
        }
    }
}

extension Track {
    /// Tags the track as the movement at `index` of an album of four-movement string quartets.
    mutating func makeMovement(_ index: Int) {
        let key: String = ["D minor", "E major", "C major"][index / 4 % 3]
        self[.work] = "String Quartet No. \(index / 4 + 1) in \(key)"
        self[.movement] = ["Allegro", "Adagio", "Scherzo", "Presto"][index % 4]
        self[.movementNumber] = "\(index % 4 + 1)"
        self[.composer] = "Traditional"
        self[.ensemble] = "North Quartet"
        title = self[.movement]
        disc = index / 8 + 1
    }
}
