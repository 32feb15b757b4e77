import TactusCore

/// The input that a decoder opens to play a track.
package enum PlaybackSource: Hashable, Codable, Sendable {
    case file(Path)
    /// A URL, the HTTP headers of each request for it, and the hosts that it may lead to. It may contain credentials.
    case url(Path, headers: [String: String], scope: NetworkScope)
    /// An audio file on a server, which is read by range requests and decoded exactly as a `file` is. The URL may
    /// contain credentials.
    case remoteFile(Path, scope: NetworkScope)
}

/// A source of media, such as the local catalogue, the radio stations or a music server.
///
/// A method throws on failure and never returns an empty list instead. It must not block, and should throw
/// `CancellationError` soon after its task is cancelled.
@MainActor package protocol MediaProvider: AnyObject {
    var id: ProviderID { get }
    /// The provider's top-level items, which every front end lists.
    var roots: [LibraryItem] { get }

    func summary(of query: BrowseQuery) async throws -> BrowseSummary
    /// Returns one page of results. A `range` that extends past the end gives fewer items.
    func browse(_ query: BrowseQuery, in range: Range<Int>) async throws -> [LibraryItem]
    func search(_ text: String) async throws -> [LibraryItem]
    /// Returns the current item for `id`, or nil if it no longer exists.
    func lookUp(_ id: MediaID) async throws -> LibraryItem?
    /// Returns the picture of the item `id`, as any case of `CoverArt` except `.provider`.
    func artwork(for id: MediaID) async throws -> CoverArt?
    /// Returns the input for `track`. It is called each time that playback starts, so a URL may be short-lived.
    func resolve(_ track: Track) async throws -> PlaybackSource

    // The remaining members have default implementations, which assume that an item's `MediaID` never changes.

    /// The lists whose first items the home page shows as shelves. The default is none.
    var shelves: [LibraryItem] { get }

    /// Returns the chapters and the lyrics or notes of `track`. The default is none.
    func extras(of track: Track) async throws -> TrackExtras
    /// Performs one of the `LibraryItem.providerActions` of the item `id`. The default throws.
    func perform(_ action: ProviderAction, on id: MediaID) async throws
    /// Returns the provider's own id for a URL that the user gave, as for a subscribed feed. The default is nil.
    func findID(of url: Path) -> MediaID?
    /// Returns the playable tracks of `query`. The default walks the tree with `browse`.
    func tracks(in query: BrowseQuery, recursive: Bool) async throws -> TrackList
    /// Returns the id under which each of `targets` can be stored, or nil for a target that has none.
    func makeStableIDs(for targets: [LibraryItem.Target]) async throws -> [MediaID?]
    /// Returns the current item for each of `references`, or nil for one that no longer exists.
    func items(for references: [SavedMediaReference]) async throws -> [LibraryItem?]
    /// Returns those of the `stored` references that now denote the same item as one of `references`.
    func findMatches(of references: [SavedMediaReference], in stored: [SavedMediaReference]) async throws
        -> [SavedMediaReference]
    /// Finds the current tracks of `reference`. Throws if there are none.
    func loadMedia(for reference: SavedMediaReference) async throws -> ResolvedMedia
}

/// A provider that lists radio stations. Their tracks belong to the radio provider, which calls `resolve(_:)` and
/// `artwork(for:)` for those that have a `Track.directoryKey`.
@MainActor package protocol StationDirectory: MediaProvider {
    /// False while the owner has switched the directory off.
    var isEnabled: Bool { get }

    /// Stores what `station` needs to play and to show its logo while the directory is unreachable.
    func storeDetails(of station: Track)
    /// Looks up `station`, whose stream has failed. Returns its new stream, or nil if it has not moved.
    func relocate(_ station: Track) async -> PlaybackSource?
}

extension [any MediaProvider] {
    /// Whether one of the providers is an enabled `StationDirectory`.
    @MainActor package var hasStationDirectory: Bool { contains { ($0 as? any StationDirectory)?.isEnabled == true } }

    /// The providers that a general search asks. Saved stations are among the local matches, and the station
    /// directory is left out, so that it does not learn of every search.
    @MainActor package var searchProviderIDs: [ProviderID] {
        map { $0.id }.filter { $0 != .radio && $0 != .stationDirectory }
    }
}

extension MediaProvider {
    package var shelves: [LibraryItem] { [] }

    package func extras(of track: Track) async throws -> TrackExtras { TrackExtras() }
    package func findID(of url: Path) -> MediaID? { nil }

    package func perform(_ action: ProviderAction, on id: MediaID) async throws {
        throw TactusError("the provider \(self.id.rawValue) has no action for \(id)", code: .unsupported)
    }

    package func tracks(in query: BrowseQuery, recursive: Bool) async throws -> TrackList {
        var tracks = TrackList()
        var visited: Set<BrowseQuery> = []
        func appendTracks(in query: BrowseQuery, depth: Int) async throws {
            guard visited.insert(query).inserted else { return }
            guard depth <= LibraryLimits.directoryDepth, tracks.count + visited.count <= LibraryLimits.tracks else {
                throw TactusError(
                    "\(id.rawValue) has more than the limit of \(LibraryLimits.tracks) tracks or \(LibraryLimits.directoryDepth) levels",
                    code: .limitExceeded)
            }
            let count = min(try await summary(of: query).count, LibraryLimits.tracks)
            for start in stride(from: 0, to: count, by: browsePageSize) {
                try Task.checkCancellation()
                for item in try await browse(query, in: start..<start + browsePageSize) where !item.isOffline {
                    if let track = item.track { tracks.append(track) }
                    if recursive, let child = item.query { try await appendTracks(in: child, depth: depth + 1) }
                }
            }
        }
        try await appendTracks(in: query, depth: 0)
        return tracks
    }

    package func makeStableIDs(for targets: [LibraryItem.Target]) async throws -> [MediaID?] {
        targets.map { target in
            if case .opens(.node(let id)) = target { id } else { target.track?.id }
        }
    }

    package func items(for references: [SavedMediaReference]) async throws -> [LibraryItem?] {
        var items: [LibraryItem?] = []
        for reference in references {
            if let id = reference.id { items.append(try await lookUp(id)) } else { items.append(nil) }
        }
        return items
    }

    package func findMatches(of references: [SavedMediaReference], in stored: [SavedMediaReference]) async throws
        -> [SavedMediaReference]
    {
        let identities = Set(references.map(\.identity))
        return stored.filter { identities.contains($0.identity) }
    }

    package func loadMedia(for reference: SavedMediaReference) async throws -> ResolvedMedia {
        var updated = reference
        var tracks = TrackList()
        if let id = reference.id, let item = try await lookUp(id) {
            updated.title = item.title
            if let track = item.track { tracks = [track] }
            if let query = item.query { tracks = try await self.tracks(in: query, recursive: true) }
        }
        guard !tracks.isEmpty else { throw TactusError.noMusic(at: reference) }
        return ResolvedMedia(reference: updated, tracks: tracks)
    }
}

/// The number of items that the default `tracks(in:recursive:)` requests at a time.
private let browsePageSize = 500
