import TactusAccess
import TactusConfig
import TactusCore
import TactusMedia
import TactusPlayerAPI

/// A `LibraryBrowsing` proxy that enforces the access policy for one caller. A hidden container is empty, so that a
/// reply does not reveal whether it exists, and a forbidden change throws `PlayerError.notAllowed`.
@MainActor
package final class LibraryService: LibraryBrowsing {
    package let statusChanges = Signal<LibraryStatus>()
    /// The queue service of the same caller.
    weak var queue: QueueService?

    private let library: any LibraryBrowsing
    private let caller: Caller
    private let policies: AccessPolicyStore

    init(_ library: any LibraryBrowsing, caller: Caller, policies: AccessPolicyStore) {
        self.library = library
        self.caller = caller
        self.policies = policies
        library.statusChanges.observe(self) { this, status in this.statusChanges.emit(this.filterStatus(status)) }
    }

    // MARK: Visibility and permissions

    /// The query for the top level of the caller's scope, or nil if the caller may see the whole library.
    package var scopeQuery: BrowseQuery? { policy.scope(of: caller)?.query }
    package var allowsSearch: Bool { isVisible(.search("a")) }

    /// Whether the caller may not see the music of servers. What a scope holds needs no permission.
    package var hidesServers: Bool { scopeQuery == nil && !allows(.useServers) }

    package func isVisible(_ query: BrowseQuery) -> Bool { narrow(query) != nil }

    /// Returns the actions of `item` that the caller may use. An offline item can only be removed from the favourites.
    package func allowedActions(for item: LibraryItem) -> LibraryItem.Actions {
        var actions = item.isOffline ? item.actions.intersection(.favourite) : item.actions
        if !allows(.shuffle) { actions.remove(.shuffle) }
        if queue?.allows(.add([], .end)) != true { actions.remove(.enqueue) }
        if !allows(.editPlaylists) { actions.subtract([.favourite, .addToPlaylist]) }
        if !allows(.changeSettings) { actions.remove(.saveReference) }
        return actions
    }

    /// Whether `art` is the cover of a library item or a queue entry that the caller can see.
    package func isCoverVisible(_ art: CoverArt) -> Bool {
        guard let queue else { return false }
        if queue.status.source == .queue, queue.status.track?.coverArt == art { return true }
        switch art {
        case .file(let file):
            guard library.status.roots.locate(file) != nil else { return false }
            return policy.allowsListing(of: file, to: caller)
                || !queue.queue.tracks.allSatisfy(
                    directory: { $0.normalized != file.parent }, orTrack: { $0.path != file })
        case .provider(let id):
            return policy.allowsListing(of: Path(id.description), to: caller)
                || !queue.queue.tracks.allSatisfy(directory: { $0.isAbsolute }, orTrack: { $0.coverArt != art })
        default: return false
        }
    }

    // MARK: LibraryBrowsing

    package var status: LibraryStatus { filterStatus(library.status) }

    /// The roots of every provider that the caller may use, or only the top of the scope for a caller who is confined to one.
    package var roots: [LibraryItem] {
        guard allows(.browse) else { return [] }
        switch policy.scope(of: caller) {
        case nil: return library.roots.filter { !isFromHiddenSource($0) }
        case .directory(let path): return [LibraryItem(.opens(.directory(path)), title: path.name.description)]
        case .playlist(let path): return [LibraryItem(.opens(.playlist(path)), title: path.stem.description)]
        case .nothing: return []
        }
    }

    package var shelves: [LibraryItem] {
        allows(.browse) ? library.shelves.filter { $0.query.map { isVisible($0) } == true } : []
    }

    package var searchProviderIDs: [ProviderID] { library.searchProviderIDs.filter { isVisible(.searchIn($0, "a")) } }

    package var hasStationDirectory: Bool {
        library.hasStationDirectory && isVisible(.searchIn(.stationDirectory, "a"))
    }

    package func summary(of query: BrowseQuery) async throws -> BrowseSummary {
        if query == .roots { return BrowseSummary(count: roots.count) }
        guard let query = narrow(query) else { return BrowseSummary() }
        return try await withPermittedRoots { try await library.summary(of: query) }
    }

    package func items(of query: BrowseQuery, in range: Range<Int>) async throws -> [LibraryItem] {
        if query == .roots { return roots.page(range) }
        guard let query = narrow(query) else { return [] }
        // A saved playlist can hold any provider's tracks. A placeholder keeps the indexes of the other items.
        return try await withPermittedRoots { try await library.items(of: query, in: range) }.map {
            isFromHiddenSource($0) ? .hiddenItem : $0
        }
    }

    package func tracks(in query: BrowseQuery, recursive: Bool) async throws -> TrackList {
        guard let query = narrow(query) else { return [] }
        let tracks = try await withPermittedRoots { try await library.tracks(in: query, recursive: recursive) }
        guard scopeQuery == nil, !policy.allowsPlaying(tracks, to: caller) else { return tracks }
        return tracks.filter { policy.isVisible($0.path, to: caller) }
    }

    /// Returns the lyrics and chapters of `track`. It skips the access check, since callers get tracks only from a
    /// visible container or the queue.
    package func extras(of track: Track) async throws -> TrackExtras { try await library.extras(of: track) }

    package func exhibit(in directory: Path) async throws -> Exhibit {
        isVisible(.directory(directory)) ? try await library.exhibit(in: directory) : Exhibit()
    }

    package func probeStation(at url: Path) async throws -> Track {
        guard allows(.editPlaylists) else { throw PlayerError.notAllowed }
        return try await library.probeStation(at: url)
    }

    package func isFavourite(_ target: LibraryItem.Target) async throws -> Bool {
        isVisible(.favourites) ? try await library.isFavourite(target) : false
    }

    package func apply(_ change: LibraryChange) async throws {
        guard allows(.editPlaylists) else { throw PlayerError.notAllowed }
        try await library.apply(change)
        // The queue stores its own copy of each title.
        if case .addStation(let station) = change { queue?.renameEntries(of: station) }
    }

    package func makeReference(to item: LibraryItem) async throws -> SavedMediaReference? {
        try await library.makeReference(to: item)
    }

    /// Resolves `reference` with no access check, since only the owner can store one. `QueueService` checks whether its
    /// tracks may play.
    package func resolve(_ reference: SavedMediaReference) async throws -> ResolvedMedia {
        try await library.resolve(reference)
    }

    /// Omits the locations and the tracks that are not visible to the caller.
    package func resolveTracks(at locations: [Path]) async throws -> ResolvedTracks {
        guard policy.restricts(caller) else { return try await library.resolveTracks(at: locations) }
        var resolved = try await library.resolveTracks(at: locations.filter { policy.isVisible($0, to: caller) })
        resolved.tracks.removeAll { !policy.isVisible($0.path, to: caller) }
        // An error may name a file outside the scope.
        if scopeQuery != nil { resolved.errors = [] }
        return resolved
    }

    package func resolveArtwork(_ art: CoverArt) async throws -> CoverArt? {
        if case .provider = art, !isCoverVisible(art) { return nil }
        return try await library.resolveArtwork(art)
    }

    package func scan() { if allows(.scan) { library.scan() } }

    private var policy: AccessPolicy { policies.policy }

    private func allows(_ permission: Permission) -> Bool { policy.allows(permission, to: caller) }

    /// Whether the caller lacks the permission for the source of `item`. What a scope holds needs no permission.
    private func isFromHiddenSource(_ item: LibraryItem) -> Bool {
        if item.track?.path.isOnServer == true { return hidesServers }
        return item.target.provider?.onlineSource != nil && scopeQuery == nil
            && policy.hiddenSources(for: caller).contains(provider: item.target.provider)
    }

    /// Runs `body`, during which the library omits the roots that the caller may not see.
    private func withPermittedRoots<Value: Sendable>(_ body: @MainActor () async throws -> Value) async rethrows
        -> Value
    {
        try await LibraryRoot.$hidesServers.withValue(hidesServers) { try await body() }
    }

    private func narrow(_ query: BrowseQuery) -> BrowseQuery? {
        // A provider's root can have any key, so the policy cannot tell it from a search result.
        if !allows(.browse), library.roots.contains(where: { $0.query == query }) { return nil }
        return policy.narrow(query, for: caller)
    }

    /// Removes the scan error for a restricted caller, since it names drives and directories.
    private func filterStatus(_ status: LibraryStatus) -> LibraryStatus {
        var filtered = status
        if policy.restricts(caller) { filtered.scanError = nil }
        if hidesServers { filtered.roots.removeAll(where: \.isServer) }
        return filtered
    }
}

extension LibraryItem {
    /// The item that replaces one which the caller may not see.
    fileprivate static var hiddenItem: LibraryItem {
        var item = LibraryItem(.empty, titleMessage: translatable("Not available"))
        item.actions = []
        item.isOffline = true
        item.error = PlayerError.notAllowed.message
        return item
    }
}
