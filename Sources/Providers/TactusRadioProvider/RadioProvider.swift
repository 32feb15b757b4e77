import TactusCatalogue
import TactusCore
import TactusMedia
import TactusText
import TactusUserData

/// The provider of radio stations: those that the user saved, those in playlist files, and any other stream URL.
@MainActor package final class RadioProvider: MediaProvider {
    /// A function that runs a blocking query for stations on a background thread.
    package typealias StationReader =
        @MainActor (_ query: @escaping @Sendable (any LibrarySnapshot) throws -> [Track]) async throws -> [Track]

    private nonisolated static let maxMatchCount = 30

    package let id = ProviderID.radio
    package let roots = [LibraryItem(.stations, titleMessage: translatable("Radio"))]
    /// The source of the stream and the logo of a station that has a `Track.directoryKey`.
    package var directory: (any StationDirectory)?

    private let savedLists: SavedLists
    private let readStations: StationReader

    package init(savedLists: SavedLists, readStations: @escaping StationReader) {
        self.savedLists = savedLists
        self.readStations = readStations
    }

    package func summary(of query: BrowseQuery) async throws -> BrowseSummary {
        BrowseSummary(sortedTitles: try await loadStations(of: query).map(\.displayTitle))
    }

    package func browse(_ query: BrowseQuery, in range: Range<Int>) async throws -> [LibraryItem] {
        try await makeItems(for: loadStations(of: query).page(range))
    }

    package func tracks(in query: BrowseQuery, recursive: Bool) async throws -> TrackList {
        TrackList(try await loadStations(of: query))
    }

    package func search(_ text: String) async throws -> [LibraryItem] {
        let matches = try await readStations { snapshot in
            let query = SearchQuery(text)
            return Array(
                try snapshot.stations().lazy.filter { query.matches($0.displayTitle) }.prefix(Self.maxMatchCount))
        }
        return try await makeItems(for: matches)
    }

    package func artwork(for id: MediaID) async throws -> CoverArt? { try await directory?.artwork(for: id) }

    package func resolve(_ track: Track) async throws -> PlaybackSource {
        guard track.directoryKey != nil else { return .url(track.path, headers: [:], scope: .ofFirstHost) }
        return try await directory?.resolve(track) ?? .url(track.streamURL, headers: [:], scope: .internet)
    }

    package func lookUp(_ id: MediaID) async throws -> LibraryItem? {
        try await makeItems(for: readStations { try $0.stations().filter { $0.id == id } }).first
    }

    /// Returns the listed station for each reference, or else a station built from the reference's URL.
    package func items(for references: [SavedMediaReference]) async throws -> [LibraryItem?] {
        let stations = try await readStations { snapshot in
            try references.map(\.station).map { try snapshot.station(at: $0.path) ?? $0 }
        }
        return try await makeItems(for: stations)
    }

    /// Finds the station by its URL, or by name if `reference` has no id. A saved station that was removed and then
    /// added again under the same name is found at its new URL.
    package func loadMedia(for reference: SavedMediaReference) async throws -> ResolvedMedia {
        let station: Track
        if reference.id == nil {
            let name = reference.location?.description.folded
            let matches = try await readStations { try $0.stations().filter { $0.displayTitle.folded == name } }
            guard let match = matches.first else { throw TactusError.noMusic(at: reference) }
            station = match
        } else {
            // A URL must play even while the catalogue is unreadable.
            let matches = try? await readStations { [savedLists] snapshot in
                try snapshot.station(at: reference.station.path).map { [$0] }
                    ?? savedLists.stations.filter { $0.title != nil && $0.title == reference.stationName }
            }
            try Task.checkCancellation()
            station = matches?.first ?? reference.station
        }
        var updated = SavedMediaReference(station)
        if reference.id == nil || station.path == reference.location { updated.title = reference.title }
        return ResolvedMedia(reference: updated, tracks: [station])
    }

    /// Returns an item for each of `stations`, with `isSaved` set for those that the user saved.
    private func makeItems(for stations: [Track]) async throws -> [LibraryItem] {
        guard !stations.isEmpty else { return [] }
        let saved = try await readStations { [savedLists] _ in stations.compactMap { savedLists.station(at: $0.path) } }
        let savedURLs = Set(saved.map(\.path))
        return stations.map { station in
            var item = LibraryItem(station)
            item.isSaved = savedURLs.contains(station.path)
            return item
        }
    }

    private func loadStations(of query: BrowseQuery) async throws -> [Track] {
        guard query == .stations else { throw TactusError("the radio provider has no such list", code: .notFound) }
        return try await readStations { try $0.stations() }
    }
}

extension SavedMediaReference {
    /// The station as it was when the reference was stored.
    fileprivate var station: Track { Track(streamURL: location ?? "", title: stationName) }
}
