import TactusCore
import TactusMedia

extension LocalProvider: MediaProvider {
    /// The largest number of references that is looked up on the query thread, where it delays other queries.
    private static let maxQueryBatchSize = 200

    package var id: ProviderID { .local }

    /// The audiobooks, genres, composers and years are included only if the catalogue has any.
    package var roots: [LibraryItem] {
        let lists: [(query: BrowseQuery, title: Message, isIncluded: Bool)] = [
            (.albums, translatable("Albums"), true), (.albumArtists, translatable("Artists"), true),
            (.directories, translatable("Folders"), true), (.playlists, translatable("Playlists"), true),
            (.books, translatable("Audiobooks"), status.hasBooks),
            (.values(of: .genre), translatable("Genres"), status.facets.contains(.genre)),
            (.values(of: .composer), translatable("Composers"), status.facets.contains(.composer)),
            (.values(of: .date), translatable("Years"), status.facets.contains(.date)),
        ]
        return lists.filter(\.isIncluded).map { LibraryItem($0.query, titleMessage: $0.title) }
    }

    package func summary(of query: BrowseQuery) async throws -> BrowseSummary {
        guard case .playlist(let path) = query else {
            return try await queryPage(query) { try $0.summary(of: query) }
        }
        let contents = try await contents(ofPlaylist: path)
        return BrowseSummary(count: contents.tracks.count + contents.errors.count)
    }

    package func browse(_ query: BrowseQuery, in range: Range<Int>) async throws -> [LibraryItem] {
        guard case .playlist(let path) = query else {
            return try await queryPage(query) { try $0.items(of: query, in: range) }
        }
        let page = try await contents(ofPlaylist: path).page(range)
        return page.tracks.map { LibraryItem($0) } + page.errors.map { LibraryItem($0) }
    }

    package func tracks(in query: BrowseQuery, recursive: Bool) async throws -> TrackList {
        if case .playlist(let path) = query { return try await contents(ofPlaylist: path).tracks }
        // The favourites may hold thousands of albums, and a thread and a connection for each would be slow.
        if case .album = query { return try await self.query { try $0.tracks(in: query) } }
        return try await perform { [source] access in
            try access.read {
                try $0.makePageExecutor(for: query, source: source).tracks(in: query, recursive: recursive)
            }
        }
    }

    package func search(_ text: String) async throws -> [LibraryItem] {
        try await queryPage(.searchIn(.local, text)) { try $0.items(matching: text) }
    }

    package func lookUp(_ id: MediaID) async throws -> LibraryItem? {
        try await query { try LocalReference(id).flatMap($0.findItem) }
    }

    package func artwork(for id: MediaID) async throws -> CoverArt? { try await lookUp(id)?.cover }

    package func resolve(_ track: Track) async throws -> PlaybackSource { .file(currentPath(of: track)) }

    package func makeStableIDs(for targets: [LibraryItem.Target]) async throws -> [MediaID?] {
        try await read(batchSize: targets.count) { executor in
            try targets.map { try executor.makeReference(to: $0)?.id }
        }
    }

    package func items(for references: [SavedMediaReference]) async throws -> [LibraryItem?] {
        try await read(batchSize: references.count) { executor in
            try references.map(\.localReference).map { reference in
                try reference.flatMap { try executor.findItem(for: $0) ?? executor.makeOfflineItem(for: $0) }
            }
        }
    }

    package func findMatches(of references: [SavedMediaReference], in stored: [SavedMediaReference]) async throws
        -> [SavedMediaReference]
    {
        guard !stored.isEmpty else { return [] }
        return try await read(batchSize: references.count) { try $0.findMatches(of: references, in: stored) }
    }

    package func loadMedia(for reference: SavedMediaReference) async throws -> ResolvedMedia {
        try await perform { try $0.loadMedia(for: $0.savedLists.applyingRecentRenames(reference)) }
    }

    // MARK: Reading files

    /// Converts absolute paths and stream URLs to tracks with a worker. It does not wait for a scan.
    package func resolveTracks(at paths: [Path]) async throws -> ResolvedTracks {
        try await perform { $0.resolveTracks(at: paths) }
    }

    /// Returns the resolved entries of the playlist file at `path`.
    ///
    /// - Parameter reload: Whether to read the file again even if it is cached.
    package func contents(ofPlaylist path: Path, reload: Bool = false) async throws -> ResolvedTracks {
        if !reload, let cached = cachedPlaylist, cached.path == path, cached.revision == status.revision,
            cached.roots == visibleRoots
        {
            return try await cached.contents.value
        }
        // A separate task loads it, so that cancelling one caller does not fail the others.
        let contents = Promise<ResolvedTracks>()
        cachedPlaylist = (path, status.revision, visibleRoots, contents)
        tasks.start { [self] in
            do { contents.resolve(try await resolveTracks(at: [path])) } catch {
                cachedPlaylist = nil
                contents.reject(error)
            }
        }
        return try await contents.value
    }

    package func extras(of track: Track) async throws -> TrackExtras {
        guard track.isOnDisk else { return TrackExtras() }
        var track = track
        track.path = currentPath(of: track)
        return try await perform { [track] in try $0.worker.readExtras(of: track) }
    }

    package func exhibit(in directory: Path) async throws -> Exhibit {
        try await perform { try $0.worker.readExhibit(in: directory) }
    }

    /// Runs `work` on the query thread, with the executor for the page that lists `list`.
    private func queryPage<Value: Sendable>(
        _ list: BrowseQuery, _ work: @escaping @Sendable (BrowseQueryExecutor) throws -> Value
    ) async throws -> Value {
        try await query { [source] in try work($0.makePageExecutor(for: list, source: source)) }
    }

    /// Returns the path of `track` at the current mount point of its volume.
    private func currentPath(of track: Track) -> Path { track.key.flatMap(path) ?? track.path }

    /// Runs `work` on the query thread, or on a new thread if `batchSize` is large.
    private func read<Value: Sendable>(
        batchSize: Int, _ work: @escaping @Sendable (BrowseQueryExecutor) throws -> Value
    ) async throws -> Value {
        batchSize <= Self.maxQueryBatchSize ? try await query(work) : try await perform { try $0.read(work) }
    }
}
