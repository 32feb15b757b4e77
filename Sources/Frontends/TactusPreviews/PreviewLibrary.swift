import TactusCore
import TactusMedia

/// An in-memory fake of `MediaLibrary`. It routes queries to its providers, and records changes to user data.
package final class PreviewLibrary: LibraryBrowsing {
    package let provider = PreviewProvider()
    package private(set) var playlists = ["Late Trains", "Sunday Morning"]
    package private(set) var favourites: [LibraryItem.Target] = []
    /// All changes that have been applied, in order.
    package private(set) var changes: [LibraryChange] = []
    package private(set) var requestCount = 0
    /// The result of `extras(of:)` for any track.
    package var extras = TrackExtras()
    /// The result of `exhibit(in:)` for any directory.
    package var exhibit = PreviewExhibit.inThreeLanguages
    /// The station name or the error that `probeStation(at:)` gives for any URL.
    package var probeResult: Result<String?, TactusError> = .success("Estuary Jazz")
    /// The latency of each request.
    package var delay = Duration.zero

    private let scheduler: any Scheduler
    private let providers: [any MediaProvider]

    package init(scheduler: any Scheduler, otherProviders: [any MediaProvider] = []) {
        self.scheduler = scheduler
        providers = [provider] + otherProviders
    }

    package var status: LibraryStatus {
        get { provider.status }
        set { provider.status = newValue }
    }

    package var statusChanges: Signal<LibraryStatus> { provider.statusChanges }
    package var roots: [LibraryItem] { providers.flatMap(\.roots) }
    package var shelves: [LibraryItem] { providers.flatMap(\.shelves) }
    package var searchProviderIDs: [ProviderID] { providers.searchProviderIDs }
    package var hasStationDirectory: Bool { providers.hasStationDirectory }

    package func summary(of query: BrowseQuery) async throws -> BrowseSummary {
        try await simulateLatency()
        if let items = try await assembleItems(of: query) { return BrowseSummary(count: items.count) }
        return try await findProvider(of: query).summary(of: query)
    }

    package func items(of query: BrowseQuery, in range: Range<Int>) async throws -> [LibraryItem] {
        try await simulateLatency()
        if let items = try await assembleItems(of: query) { return items.page(range) }
        return try await findProvider(of: query).browse(query, in: range)
    }

    package func tracks(in query: BrowseQuery, recursive: Bool) async throws -> TrackList {
        TrackList(try await items(of: query, in: 0..<Int(Int16.max)).compactMap(\.track))
    }

    package func extras(of track: Track) async throws -> TrackExtras {
        try await simulateLatency()
        return extras
    }

    package func exhibit(in directory: Path) async throws -> Exhibit {
        // The result is read before the latency, as a slow drive's files are.
        let result = exhibit
        try await simulateLatency()
        return result
    }

    package func probeStation(at url: Path) async throws -> Track {
        try await simulateLatency()
        return Track(streamURL: url, title: try probeResult.get())
    }

    package func isFavourite(_ target: LibraryItem.Target) async throws -> Bool {
        try await simulateLatency()
        return favourites.contains(target)
    }

    package func apply(_ change: LibraryChange) async throws {
        changes.append(change)
        switch change {
        case .playlist(let name, .replace): playlists = playlists.filter { $0 != name } + [name]
        case .favourites(let targets, let isOn):
            favourites = (isOn ? targets : []) + favourites.filter { !targets.contains($0) }
        case .addStation(let station): provider.replaceStation(at: station.path, with: station)
        case .replaceStation(let url, let station): provider.replaceStation(at: url, with: station)
        case .removeStation(let url): provider.replaceStation(at: url, with: nil)
        default: break
        }
        if case .playlist = change { status.playlistsRevision += 1 } else { status.listeningRevision += 1 }
        try await simulateLatency()
    }

    package func makeReference(to item: LibraryItem) async throws -> SavedMediaReference? {
        SavedMediaReference(title: item.title, location: item.location ?? "/music" / Path(item.title))
    }

    package func resolve(_ reference: SavedMediaReference) async throws -> ResolvedMedia {
        ResolvedMedia(reference: reference, tracks: try await tracks(in: .directory(reference.location ?? "")))
    }

    package func resolveTracks(at locations: [Path]) async throws -> ResolvedTracks {
        ResolvedTracks(tracks: TrackList(locations.map { Track(location: $0) }))
    }

    package func resolveArtwork(_ art: CoverArt) async throws -> CoverArt? { art }

    /// Sets the status of a scan in progress, which never finishes.
    package func scan() {
        var progress = ScanProgress()
        progress.files = 12_480
        progress.fraction = 0.6
        status.scan = progress
    }

    private func simulateLatency() async throws {
        requestCount += 1
        if delay > .zero { try await scheduler.sleep(for: delay) }
    }

    private func findProvider(of query: BrowseQuery) -> any MediaProvider {
        providers.first { $0.id == query.provider } ?? provider
    }

    /// Returns the items of `query` if it spans providers or lists user data, and otherwise `nil`.
    private func assembleItems(of query: BrowseQuery) async throws -> [LibraryItem]? {
        switch query {
        case .search(let text):
            var results: [LibraryItem] = []
            for provider in providers where !text.isEmpty && searchProviderIDs.contains(provider.id) {
                results += try await provider.search(text)
            }
            return results
        case .searchIn(let id, let text): return try await providers.first { $0.id == id }?.search(text)
        case .excluding(let sources, let query):
            var items = try await assembleItems(of: query)
            if items == nil { items = try await provider.browse(query, in: 0..<Int(Int16.max)) }
            return items?.filter { !sources.contains(provider: $0.target.provider) }
        case .favourites:
            return favourites.compactMap { target in
                if case .plays(let track) = target { return LibraryItem(track) }
                return provider.albums.first { $0.target == target }
            }
        case .playlists:
            return playlists.prefix(provider.albumCount > 0 ? .max : 0).map { name in
                var item = LibraryItem(.opens(.playlist(Path(name))), title: name, generatedText: .tracks(11))
                item.isSaved = true
                return item
            }
        default: return nil
        }
    }
}
