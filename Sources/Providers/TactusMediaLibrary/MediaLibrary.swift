import TactusCore
import TactusLocalProvider
import TactusMedia
import TactusRadioProvider
import TactusServerLibrary

/// The registry of media providers. It routes each request to its provider, and assembles the lists that span all
/// providers: the roots, search results, the favourites and the history.
@MainActor package final class MediaLibrary: LibraryBrowsing {
    package let local: LocalProvider
    /// The music servers, whose tracks `local` lists under virtual paths.
    package var servers: ServerLibrary?

    /// Serialises writes to the favourites and the history, off the thread that answers queries.
    let writeQueue = BackgroundQueue(name: "listening")
    private let radio: RadioProvider
    private var providers: [any MediaProvider]
    /// The result of each provider's latest search, from which its pages are served.
    private var lastSearches: [ProviderID: (text: String, revision: Int, hidesServers: Bool, items: [LibraryItem])] =
        [:]
    /// The outcome of the latest change to the favourites, which the next one waits for.
    private var lastFavouritesChange: Promise<Void>?

    /// Creates a library with two providers: `local`, and the radio provider.
    package init(local: LocalProvider) {
        self.local = local
        radio = RadioProvider(savedLists: local.access.savedLists) { query in try await local.query { try query($0) } }
        providers = [local, radio]
    }

    package var status: LibraryStatus { local.status }
    package var statusChanges: Signal<LibraryStatus> { local.statusChanges }
    package var roots: [LibraryItem] { providers.flatMap { $0.roots } }
    package var shelves: [LibraryItem] { providers.flatMap { $0.shelves } }
    package var searchProviderIDs: [ProviderID] { providers.searchProviderIDs }
    package var hasStationDirectory: Bool { providers.hasStationDirectory }

    /// Adds `provider`, or replaces the provider that has the same id.
    package func register(_ provider: any MediaProvider) {
        providers.removeAll { $0.id == provider.id }
        providers.append(provider)
        if let directory = provider as? any StationDirectory { radio.directory = directory }
        advanceRevision()
    }

    /// Makes every front end load its lists again. Call it when the contents of an added provider change.
    package func advanceRevision() { local.updateStatus { $0.revision += 1 } }

    package func scan() { local.scan() }

    /// Blocks until the user's changes are written, or `timeout` passes. Failed writes are retried once.
    package func finishSaving(timeout: Duration = .seconds(3)) {
        writeQueue.drain(timeout: timeout)
        local.storage.flush(timeout: timeout)
    }

    // MARK: Browsing

    package func summary(of query: BrowseQuery) async throws -> BrowseSummary {
        switch query.unwrapped.query {
        case .roots: BrowseSummary(count: roots.count)
        case .search, .searchIn: BrowseSummary(count: try await search(query, usesCache: false).count)
        case .favourites, .history: BrowseSummary(count: try await readReferences(of: query).count)
        default: try await provider(query.provider).summary(of: query)
        }
    }

    package func items(of query: BrowseQuery, in range: Range<Int>) async throws -> [LibraryItem] {
        let range = range.clamped(to: 0..<Int.max)
        return switch query.unwrapped.query {
        case .roots: roots.page(range)
        case .search, .searchIn: try await search(query, usesCache: true).page(range)
        case .favourites, .history: try await items(for: readReferences(of: query).page(range))
        default: try await provider(query.provider).browse(query, in: range)
        }
    }

    package func tracks(in query: BrowseQuery, recursive: Bool) async throws -> TrackList {
        if let id = query.provider { return try await provider(id).tracks(in: query, recursive: recursive) }
        let items = try await items(of: query, in: 0..<Int.max)
        let includesContainers = [.favourites, .history].contains(query.unwrapped.query)
        var tracks = TrackList()
        for item in items where !item.isOffline || !includesContainers {
            // A live stream is left out, since no track after it would play.
            if let track = item.track, track.kind.hasEnd { tracks.append(track) }
            if includesContainers, let child = item.query {
                tracks.append(contentsOf: try await self.tracks(in: child))
            }
        }
        return tracks
    }

    /// Asks the providers of `query` concurrently, and concatenates their matches.
    private func search(_ query: BrowseQuery, usesCache: Bool) async throws -> [LibraryItem] {
        let (query, excludedSources) = query.unwrapped
        guard let text = query.searchText, !text.isEmpty else { return [] }
        if case .searchIn(let id, _) = query { return try await search(text, in: id, usesCache: usesCache) }
        let tasks = TaskScope()
        defer { tasks.cancelAll() }
        let results = searchProviderIDs.filter { !excludedSources.contains(provider: $0) }.map { id in
            let matches = Promise<[LibraryItem]>()
            tasks.start { [self] in
                do { matches.resolve(try await search(text, in: id, usesCache: usesCache)) } catch {
                    matches.reject(error)
                }
            }
            return matches
        }
        var items: [LibraryItem] = []
        for matches in results { items += try await matches.value }
        return items
    }

    /// Returns the matches of the provider `id`. If one of several providers fails, an offline item carries its error.
    private func search(_ text: String, in id: ProviderID, usesCache: Bool) async throws -> [LibraryItem] {
        let revision = status.revision
        if usesCache, let last = lastSearches[id], last.text == text, last.revision == revision,
            last.hidesServers == LibraryRoot.hidesServers
        {
            return last.items
        }
        let provider = try provider(id)
        var items: [LibraryItem]
        do { items = try await provider.search(text) } catch  where id != .local && id != .stationDirectory {
            try Task.checkCancellation()
            var item = provider.roots.first ?? LibraryItem(.opens(.empty), title: id.rawValue)
            item.isOffline = true
            item.error = TactusError(error).screenMessage
            items = [item]
        }
        if id == .local { items.insertBeforeTracks(try await radio.search(text)) }
        lastSearches[id] = (text, revision, LibraryRoot.hidesServers, items)
        return items
    }

    package func probeStation(at url: Path) async throws -> Track {
        try await local.perform { try $0.probeStation(at: url) }
    }

    package func extras(of track: Track) async throws -> TrackExtras {
        try await provider(track.provider).extras(of: track)
    }

    package func exhibit(in directory: Path) async throws -> Exhibit { try await local.exhibit(in: directory) }

    package func apply(_ change: LibraryChange) async throws {
        switch change {
        case .playlist(let name, let edit):
            try await startChange { try await $0.local.perform { try $0.edit(playlist: name, edit) } }.value
        case .addStation(let station):
            radio.directory?.storeDetails(of: station)
            try await startChange { try await $0.local.perform { try $0.addStations([station]) } }.value
        case .replaceStation(let url, let station):
            try await startChange { try await $0.replaceStation(at: url, with: station) }.value
        case .removeStation(let url): try await startChange { try await $0.replaceStation(at: url, with: nil) }.value
        case .providerAction(let action, let id):
            try await startChange { try await $0.provider(id.provider).perform(action, on: id) }.value
        case .clearHistory: try await clearHistory()
        case .favourites(let targets, let isOn):
            lastFavouritesChange = startChange { [previous = lastFavouritesChange] library in
                try? await previous?.value
                try await library.setFavourites(targets, isOn: isOn)
                if isOn { try await library.saveDirectoryStations(among: targets.compactMap(\.track)) }
                await library.servers?.reportFavourites(targets, isOn: isOn)
            }
            try await lastFavouritesChange?.value
        }
    }

    /// Saves those of `tracks` that are from the station directory, unless they are saved already.
    private func saveDirectoryStations(among tracks: [Track]) async throws {
        for station in tracks where station.directoryKey != nil {
            let savedStations = try await self.tracks(in: .stations)
            guard !savedStations.contains(where: { $0.directoryKey == station.directoryKey }) else { continue }
            try await apply(.addStation(station))
        }
    }

    /// Saves `station` before it removes the station at `url`, so that a power cut cannot lose both.
    private func replaceStation(at url: Path, with station: Track?) async throws {
        let oldTarget = LibraryItem.Target.plays(Track(streamURL: url))
        let wasFavourite = try await isFavourite(oldTarget)
        if let station {
            try await apply(.addStation(station))
            guard station.path != url else { return }
            if wasFavourite { try await apply(.favourite(.plays(station), isOn: true)) }
        }
        try await local.perform { try $0.savedLists.remove(station: url) }
        if wasFavourite { try await apply(.favourite(oldTarget, isOn: false)) }
    }

    /// Runs `change` in a separate task, so that it completes even if the caller's task is cancelled.
    private func startChange(_ change: @escaping @MainActor (MediaLibrary) async throws -> Void) -> Promise<Void> {
        let outcome = Promise<Void>()
        Task {
            do { outcome.resolve(try await change(self)) } catch { outcome.reject(error) }
        }
        return outcome
    }

    // MARK: Resolving

    package func makeReference(to item: LibraryItem) async throws -> SavedMediaReference? {
        let id = try await makeStableIDs(for: [item.target])[0]
        return id == nil && item.location == nil ? nil : SavedMediaReference(item, id: id)
    }

    package func resolve(_ reference: SavedMediaReference) async throws -> ResolvedMedia {
        do {
            return try await provider(reference.provider).loadMedia(for: reference)
        } catch let error as TactusError where error.code == .notFound && reference.id == nil {
            // A plain name that matches no playlist may be the name of a station.
            guard reference.location?.isAbsolute == false else { throw error }
            return try await radio.loadMedia(for: reference)
        }
    }

    package func resolveTracks(at locations: [Path]) async throws -> ResolvedTracks {
        let locations = locations.map { location in
            providers.lazy.compactMap { $0.findID(of: location) }.first.map { Path($0.description) } ?? location
        }
        // The local provider resolves each run of paths and stream URLs with one worker.
        func isBuiltIn(_ location: Path) -> Bool { MediaID(location: location).map { $0.provider == .radio } ?? true }
        guard !locations.allSatisfy({ isBuiltIn($0) }) else { return try await local.resolveTracks(at: locations) }
        var result = ResolvedTracks()
        var remaining = locations[...]
        while let location = remaining.first {
            let run = Array(remaining.prefix { isBuiltIn($0) })
            remaining = remaining.dropFirst(max(1, run.count))
            do {
                let part =
                    run.isEmpty
                    ? ResolvedTracks(tracks: try await resolve(SavedMediaReference(location)).tracks)
                    : try await local.resolveTracks(at: run)
                result.tracks.append(contentsOf: part.tracks)
                result.errors += part.errors
            } catch {
                try Task.checkCancellation()
                result.errors.append(FileError(location, TactusError(error).message))
            }
        }
        return result
    }

    package func resolveArtwork(_ art: CoverArt) async throws -> CoverArt? {
        if let path = art.file, path.isOnServer { return try await servers?.resolveCover(at: path) }
        guard case .provider(let id) = art else { return art }
        return try await provider(id.provider).artwork(for: id)
    }

    /// Asks the provider of `track` for the input to decode. The player calls this at play time.
    package func resolvePlayback(of track: Track) async throws -> PlaybackSource {
        if track.path.isOnServer, let servers { return try await servers.resolvePlayback(at: track.path) }
        return try await provider(track.provider).resolve(track)
    }

    /// Returns the new stream of `station`, or nil if it has not moved. The player calls this when its stream fails.
    package func relocate(_ station: Track) async -> PlaybackSource? { await radio.directory?.relocate(station) }

    // MARK: Routing

    /// Returns the provider named `id`, or the local provider if `id` is nil. Throws if none is registered.
    func provider(_ id: ProviderID?) throws -> any MediaProvider {
        guard let id else { return local }
        guard let provider = providers.first(where: { $0.id == id }) else {
            throw TactusError(
                "there is no media provider named \(id.rawValue)", code: .unavailable,
                screenMessage: translatable("Offline"))
        }
        return provider
    }

    /// Groups `inputs` by provider, calls `transform` once for each group, and returns the outputs in input order.
    func mapByProvider<Input, Output>(
        _ inputs: [Input], providerID: (Input) -> ProviderID,
        _ transform: @MainActor (ProviderID, [Input]) async throws -> [Output?]
    ) async rethrows -> [Output?] {
        var outputs = [Output?](repeating: nil, count: inputs.count)
        for (id, indexes) in Dictionary(grouping: inputs.indices, by: { providerID(inputs[$0]) }) {
            for (index, output) in zip(indexes, try await transform(id, indexes.map { inputs[$0] })) {
                outputs[index] = output
            }
        }
        return outputs
    }

    /// Returns each target's stable id. One of an unregistered provider keeps its id, so its favourite can be removed.
    func makeStableIDs(for targets: [LibraryItem.Target]) async throws -> [MediaID?] {
        let getProviderID = { (target: LibraryItem.Target) in target.provider ?? ProviderID.local }
        return try await mapByProvider(targets, providerID: getProviderID) { id, targets in
            try await (try? provider(id))?.makeStableIDs(for: targets) ?? targets.map { $0.track?.id ?? $0.query?.id }
        }
    }
}
