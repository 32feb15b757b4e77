import TactusCore
import TactusMedia
import TactusUserData

/// A snapshot of the local library that omits everything outside a caller's scope, except the scope's ancestor
/// directories. The threads of MPD clients read it.
package struct ScopedSnapshot: LibrarySnapshot, CatalogueReading {
    private let base: any LibrarySnapshot
    private let policy: AccessPolicy
    private let caller: Caller

    package init(_ base: any LibrarySnapshot, for caller: Caller, policy: AccessPolicy) {
        self.base = base
        self.caller = caller
        self.policy = policy
    }

    package var contents: any CatalogueReading { self }
    package var roots: [LibraryRoot] { base.contents.roots }

    /// The saved playlists within the scope. The names of the others would reveal hidden music.
    package var savedPlaylists: [PlaylistSummary] { base.savedPlaylists.filter(isVisible) }
    package func playlists() throws -> [PlaylistSummary] { try base.contents.playlists().filter(isVisible) }
    package func hasFavourites() -> Bool { false }

    package func stations() throws -> [Track] { try base.stations().filter(isVisible) }
    package func station(at address: Path) throws -> Track? {
        try base.station(at: address).flatMap { isVisible($0) ? $0 : nil }
    }

    package func track(id: Int) throws -> CatalogueTrack? {
        try base.contents.track(id: id).flatMap { isVisible($0.track) ? $0 : nil }
    }

    package func tracks(inFile path: Path) throws -> [CatalogueTrack] {
        try base.contents.tracks(inFile: path).filter { isVisible($0.track) }
    }

    package func tracks(beneath paths: [Path]) throws -> TrackList {
        try base.contents.tracks(beneath: paths).filter(isVisible)
    }

    package func forEachTrack(in selection: TrackSelection, _ body: (CatalogueTrack) throws -> Void) throws {
        try base.contents.forEachTrack(in: selection) { if isVisible($0.track) { try body($0) } }
    }

    package func forEachCombination(of tags: [Tag], _ body: ([String?]) throws -> Void) throws {
        try forEachTrack(in: TrackSelection()) { entry in try body(tags.map { entry.track[$0] }) }
    }

    package func hasDirectory(_ path: Path) throws -> Bool {
        try leadsToScope(path) && base.contents.hasDirectory(path)
    }
    package func subdirectories(of path: Path) throws -> [Path] {
        try base.contents.subdirectories(of: path).filter(leadsToScope)
    }

    package func totals() throws -> (artists: Int, seconds: Double) {
        let counts = try countContents()
        return (counts.artists, counts.seconds)
    }

    /// The totals of the tracks within the caller's scope.
    package func countContents() throws -> (artists: Int, albums: Int, tracks: Int, seconds: Double) {
        var artists: Set<String> = []
        var albums: Set<String> = []
        var trackCount = 0
        var seconds = 0.0
        try forEachTrack(in: TrackSelection()) { entry in
            if let artist = entry.track.artist { artists.insert(artist) }
            if let album = entry.track.album { albums.insert(album) }
            trackCount += 1
            seconds += entry.track.duration ?? 0
        }
        return (artists.count, albums.count, trackCount, seconds)
    }

    private func isVisible(_ track: Track) -> Bool { policy.isVisible(track.path, to: caller) }

    private func isVisible(_ playlist: PlaylistSummary) -> Bool {
        policy.scope(of: caller) == .playlist(playlist.path) || policy.isVisible(playlist.path, to: caller)
    }

    /// Whether `directory` is in the scope, or is an ancestor of anything in it.
    private func leadsToScope(_ directory: Path) -> Bool {
        if case .directory(let top) = policy.scope(of: caller), top.relative(to: directory) != nil { return true }
        return policy.isVisible(directory, to: caller)
            || policy.playlistPaths.contains { $0.relative(to: directory) != nil }
    }
}
