import TactusCore
import TactusMedia
import TactusServices

/// The media providers other than the local library and radio, presented as MPD directories and songs.
///
/// A directory's URI is the path of titles from its root, as in `[Server]/Harbour Lights`, since clients display it.
/// A song's URI is its `MediaID`, as in `remote://track/1`, which holds no credential.
@MainActor struct ProviderBrowser {
    /// The contents of a provider's directory.
    struct Listing: Sendable {
        var directories: [(uri: String, query: BrowseQuery)] = []
        var tracks: [Track] = []
    }

    let library: LibraryService

    /// The top-level directories: one for each provider root that the caller may see.
    var roots: [(uri: String, query: BrowseQuery)] {
        Self.makeListing(of: library.roots.filter { Self.provider(of: $0) != nil }) { "[\($0)]" }.directories
    }

    /// Returns false if `uri` cannot belong to a provider, which saves a call to the main actor.
    nonisolated static func mayHandle(_ uri: String) -> Bool {
        uri.hasPrefix("[") || MediaID(location: Path(uri)).map { $0.provider != .radio } == true
    }

    /// Returns the contents of the directory or the song `uri`, or nil if it belongs to no provider.
    func list(_ uri: String) async throws -> Listing? {
        guard let query = try await findDirectory(uri) else {
            return try await resolveID(uri).map { Listing(tracks: Array($0)) }
        }
        return try await list(query, at: uri.hasSuffix("/") ? String(uri.dropLast()) : uri)
    }

    /// Returns the tracks at or under `uri`, or nil if it belongs to no provider.
    func tracks(at uri: String) async throws -> TrackList? {
        guard let query = try await findDirectory(uri) else { return try await resolveID(uri) }
        return try await library.tracks(in: query)
    }

    /// Parses `uri` as a `MediaID`. Returns nil if it is not one, or if the caller may not access its provider.
    func parseID(_ uri: String) -> MediaID? {
        MediaID(location: Path(uri)).flatMap { id in
            library.roots.contains { Self.provider(of: $0) == id.provider } ? id : nil
        }
    }

    private static func provider(of item: LibraryItem) -> ProviderID? {
        if case .node(let id) = item.query { id.provider } else { nil }
    }

    /// Partitions `items` into directories and tracks. A duplicate title gets a numeric suffix, so each URI is unique.
    private static func makeListing(of items: [LibraryItem], makeURI: (_ name: String) -> String) -> Listing {
        var listing = Listing()
        var counts: [String: Int] = [:]
        for item in items {
            if let track = item.track { listing.tracks.append(track) }
            guard let query = item.query else { continue }
            // `/` separates URI components, so it is replaced by the similar U+2215 DIVISION SLASH.
            let title = item.title.redactingURLs.printable.replacing("/", with: "\u{2215}").nonEmpty ?? "_"
            let count = counts[title, default: 0] + 1
            counts[title] = count
            listing.directories.append((makeURI(count == 1 ? title : "\(title) (\(count))"), query))
        }
        return listing
    }

    private func list(_ query: BrowseQuery, at uri: String) async throws -> Listing {
        let items = try await library.items(of: query, in: 0..<MPDLimits.maxProviderItemCount)
        return Self.makeListing(of: items) { uri + "/" + $0 }
    }

    /// Browses from a root down to `uri`. Returns nil if `uri` does not start with a provider's root.
    private func findDirectory(_ uri: String) async throws -> BrowseQuery? {
        let names = uri.split(separator: "/")
        guard var directory = roots.first(where: { $0.uri[...] == names.first }) else { return nil }
        for name in names.dropFirst() {
            let childURI = directory.uri + "/" + name
            let children = try await list(directory.query, at: directory.uri).directories
            guard let child = children.first(where: { $0.uri == childURI }) else { throw MPDError.noSuchDirectory }
            directory = child
        }
        return directory.query
    }

    private func resolveID(_ uri: String) async throws -> TrackList? {
        guard parseID(uri) != nil else { return nil }
        do {
            return try await library.resolve(SavedMediaReference(Path(uri))).tracks
        } catch let error as TactusError where error.code == .notFound {
            throw MPDError.noSuchSong
        }
    }
}

extension MPDSession {
    /// Runs `body` on the main actor if `uri` may belong to a provider, and otherwise returns nil.
    func callProviders<Value: Sendable>(
        for uri: String, _ body: @escaping @MainActor @Sendable (ProviderBrowser) async throws -> Value?
    ) throws -> Value? {
        guard ProviderBrowser.mayHandle(uri) else { return nil }
        return try client.callServer { try await body($0.providers) }
    }

    /// Returns the tracks at or under `uri`, or nil if it belongs to no provider.
    func findProviderTracks(at uri: String) throws -> TrackList? {
        try callProviders(for: uri) { try await $0.tracks(at: uri) }
    }

    /// Returns the tracks at or under `uri`, from a provider or from the catalogue.
    func findTracks(at uri: String) throws -> TrackList {
        try findProviderTracks(at: uri) ?? read { try $0.tracks(atOrBeneath: uri) }
    }
}
