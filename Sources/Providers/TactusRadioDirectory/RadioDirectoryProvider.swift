import TactusCore
import TactusMedia
import TactusRadioBrowserProtocol
import TactusText

/// The provider that presents a `RadioDirectory` as lists by popularity, country, language and genre, and that gives
/// the radio provider the streams and logos of its stations.
@MainActor package final class RadioDirectoryProvider: StationDirectory {
    /// A station of the directory, and the same station among the user's own, if it is there.
    package struct Match: Sendable {
        package let station: DirectoryStation
        package let savedTrack: Track?

        package var track: Track { savedTrack ?? station.track }
    }

    package let id = ProviderID.stationDirectory
    package let directory: RadioDirectory

    private let loadSavedStations: @MainActor () async throws -> TrackList

    package init(directory: RadioDirectory, loadSavedStations: @escaping @MainActor () async throws -> TrackList) {
        self.directory = directory
        self.loadSavedStations = loadSavedStations
    }

    package var isEnabled: Bool { directory.source != .off }

    package var roots: [LibraryItem] {
        directory.isListed ? [Self.makeItem(opening: .root, title: translatable("Radio directory"))] : []
    }

    // MARK: Browsing

    package func summary(of query: BrowseQuery) async throws -> BrowseSummary {
        let node = try getNode(of: query)
        let items = try await loadItems(of: node)
        let isAlphabetical = [.countries, .languages, .genres].contains(node)
        return isAlphabetical ? BrowseSummary(sortedTitles: items.map(\.title)) : BrowseSummary(count: items.count)
    }

    package func browse(_ query: BrowseQuery, in range: Range<Int>) async throws -> [LibraryItem] {
        try await loadItems(of: getNode(of: query)).page(range)
    }

    /// Returns the stations that `query` lists directly. Walking the tree would cost a request for each category.
    package func tracks(in query: BrowseQuery, recursive: Bool) async throws -> TrackList {
        guard let filter = try getNode(of: query).filter else { return [] }
        return TrackList(try await findStations(filter).map(\.track))
    }

    package func search(_ text: String) async throws -> [LibraryItem] {
        try await makeItems(for: findStations(StationFilter(name: text)))
    }

    package func lookUp(_ id: MediaID) async throws -> LibraryItem? {
        guard case .station(let key) = DirectoryNode(key: id.key) else { return nil }
        var station = directory.findKnownStation(key: key)
        if station == nil { station = try await directory.lookUpStation(key: key) }
        guard let station else { return nil }
        directory.store(station)
        return try await makeItems(for: matchWithSavedStations([station])).first
    }

    package func findID(of url: Path) -> MediaID? {
        let station = Track(location: url).directoryKey.flatMap { directory.findKnownStation(key: $0) }
        return station.map { DirectoryNode.station(key: $0.key).id }
    }

    /// Returns the most popular stations that pass `filter`, with those of the owner's country first.
    package func findStations(_ filter: StationFilter) async throws -> [Match] {
        try await matchWithSavedStations(directory.findStations(filter))
    }

    // MARK: StationDirectory

    /// - Parameter id: An id of the radio provider, whose key is a `Track.directoryKey`.
    package func artwork(for id: MediaID) async throws -> CoverArt? {
        guard let station = directory.findKnownStation(key: id.key) else { return nil }
        return station.logoURL.map { .url(Path($0), headers: [:], scope: station.scope) }
    }

    package func resolve(_ track: Track) async throws -> PlaybackSource {
        storeDetails(of: track)
        return findSource(of: track)
    }

    package func storeDetails(of station: Track) { findKnownStation(of: station).map { directory.store($0) } }

    package func relocate(_ station: Track) async -> PlaybackSource? {
        let failedSource = findSource(of: station)
        guard let key = station.directoryKey, let current = try? await directory.lookUpStation(key: key) else {
            return nil
        }
        directory.store(current)
        let source = findSource(of: station)
        return source == failedSource ? nil : source
    }

    private func findKnownStation(of track: Track) -> DirectoryStation? {
        track.directoryKey.flatMap { directory.findKnownStation(key: $0) }
    }

    /// Returns the last known stream of `track`, which differs from its own URL after a move.
    private func findSource(of track: Track) -> PlaybackSource {
        let station = findKnownStation(of: track)
        return .url(
            station.map { Path($0.streamURL) } ?? track.streamURL, headers: [:], scope: station?.scope ?? .internet)
    }

    // MARK: Items

    private func getNode(of query: BrowseQuery) throws(TactusError) -> DirectoryNode {
        guard let node = query.id.flatMap({ DirectoryNode(key: $0.key) }) else {
            throw TactusError("the radio directory has no such list", code: .notFound)
        }
        return node
    }

    private func loadItems(of node: DirectoryNode) async throws -> [LibraryItem] {
        func makeCategoryItems(_ categories: [(node: DirectoryNode, name: String)]) -> [LibraryItem] {
            categories.map {
                (item: Self.makeItem(opening: $0.node, name: $0.name), key: SortKey.ignoringArticle($0.name))
            }
            .sorted { $0.key < $1.key }.map(\.item)
        }
        switch node {
        case .root:
            let lists: KeyValuePairs<DirectoryNode, Message> = [
                .popular: translatable("Popular"), .countries: translatable("Countries"),
                .languages: translatable("Languages"), .genres: translatable("Genres"),
            ]
            return lists.map { Self.makeItem(opening: $0.key, title: $0.value) }
        case .countries:
            let countries = try await directory.loadCountries().all
            guard !countries.isEmpty else {
                throw TactusError("the countries cannot be listed, since tzdata is not installed", code: .unavailable)
            }
            return makeCategoryItems(countries.map { (.country(code: $0.code), $0.name) })
        case .languages:
            return makeCategoryItems(try await directory.listCategories(.languages).map { (.language($0), $0) })
        case .genres: return makeCategoryItems(try await directory.listCategories(.genres).map { (.genre($0), $0) })
        case .popular, .country, .language, .genre, .station:
            guard let filter = node.filter else { return [] }
            return try await makeItems(for: findStations(filter))
        }
    }

    /// Pairs each of `stations` with the user's station that has its key or its stream.
    private func matchWithSavedStations(_ stations: [DirectoryStation]) async throws -> [Match] {
        let savedTracks = try await loadSavedStations()
        let tracksByIdentity = Dictionary(savedTracks.map { ($0.directoryKey ?? $0.path.description, $0) }) {
            track, _ in
            track
        }
        return stations.map {
            Match(station: $0, savedTrack: tracksByIdentity[$0.key] ?? tracksByIdentity[$0.streamURL])
        }
    }

    private func makeItems(for matches: [Match]) async throws -> [LibraryItem] {
        let countryNames = Dictionary(try await directory.loadCountries().all.map { ($0.code, $0.name) }) { name, _ in
            name
        }
        return matches.map { match in
            let station = match.station
            let details = [
                station.countryCode.map { countryNames[$0] ?? $0 }, station.bitRate.map { "\($0) kbit/s" },
                station.genres.joined(separator: ", ").nonEmpty,
            ]
            var item = LibraryItem(match.track)
            item.subtitle = details.compactMap { $0 }.joined(separator: " · ").nonEmpty
            item.isSaved = match.savedTrack != nil
            return item
        }
    }

    private static func makeItem(opening node: DirectoryNode, title: Message) -> LibraryItem {
        var item = makeItem(opening: node, name: title.description)
        item.titleMessage = title
        return item
    }

    /// - Parameter name: The title. The directory has languages and genres in lower case, so it is capitalised.
    private static func makeItem(opening node: DirectoryNode, name: String) -> LibraryItem {
        var item = LibraryItem(.opens(.node(node.id)), title: name.prefix(1).uppercased() + name.dropFirst())
        item.layout = .columns
        item.category = .directory
        return item
    }
}
