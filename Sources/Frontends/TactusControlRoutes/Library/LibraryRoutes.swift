import TactusControl
import TactusCore
import TactusLocalProvider
import TactusMedia
import TactusPlayerAPI
import TactusReplyMapping
import TactusServices
import TactusText
import TactusUIComponents

extension ControlRoutes {
    /// Adds `play` and the `queue`, `library`, `favourite`, `playlist` and `radio` routes.
    ///
    /// - Parameter provider: The local provider, for the routes that administer its catalogue and its files.
    package func addLibraryRoutes(session: ServiceSession, provider: LocalProvider) {
        addQueueRoutes(session: session)
        let routes = LibraryRoutes(routes: self, session: session, provider: provider)
        routes.addCatalogueRoutes()
        routes.addFavouriteRoutes()
        routes.addPlaylistRoutes()
        routes.addRadioRoutes()
    }
}

/// The builder of the routes that read and edit the library.
@MainActor
struct LibraryRoutes {
    // `unowned` avoids a cycle: the routing table retains the handlers, which capture this value.
    unowned let routes: ControlRoutes
    let session: ServiceSession
    let provider: LocalProvider

    /// Adds the `library` routes. Unlike the screen's lists, those of albums and tag values include audiobooks.
    fileprivate func addCatalogueRoutes() {
        routes.register("library status") { _ in LibraryStatusReply(session.library.status) }
        routes.register("library scan") { try await scan($0) }
        routes.register("library lyrics") { try await readLyrics($0) }
        addPagedList("library problems") { executor, page, _ in
            try executor.catalogue.errors(in: page).map(FileErrorReply.init)
        }
        addCachedList("library search") { words in
            let limit = words.first.flatMap { Int($0) }?.clamped(to: 0...ControlProtocol.maxSearchResultCount) ?? 0
            return try await searchTracks(words.dropFirst().joined(separator: " "), limit: limit) { TrackReply($0) }
        }
        let tags: [String: Tag] = ["artists": .artist, "genres": .genre, "composers": .composer, "years": .date]
        for (name, tag) in tags {
            addPagedList("library \(name)") { executor, page, _ in
                try executor.items(of: .values(of: tag), in: page).map(NameReply.init)
            }
        }
        addPagedList("library albums") { executor, page, artist in
            let query: BrowseQuery = artist.isEmpty ? .albumsAndBooks : .artist(artist.joined(separator: " "))
            return try executor.items(of: query, in: page).map(AlbumReply.init)
        }
        // A second argument limits the number of rows, so that benchmarks can request a page as the screen does.
        addPagedList("library books") { executor, page, words in
            let count = words.first.flatMap { UInt8($0) }.map(Int.init) ?? page.count
            return try executor.items(of: .books, in: page.prefix(count)).map(BookReply.init)
        }
        for (name, query): (String, BrowseQuery) in [("recent", .recentlyAdded), ("unheard", .unheard)] {
            addCachedList("library \(name)") { _ in
                try await provider.query { try $0.items(of: query).map(AlbumReply.init) }
            }
        }
        addPlayRoute("library shuffle", query: .albums, startMode: .shuffled)
        addPlayRoute("library random", query: .randomAlbum, startMode: .inOrder(from: nil))
        routes.register("library play") { request -> AdditionReply in
            let text = request.texts.joined(separator: " ")
            let tracks = try await searchTracks(text, limit: ControlProtocol.maxSearchResultCount) { $0 }
            guard !tracks.isEmpty else {
                throw TactusError("nothing in the library matches '\(text)'. Try fewer words.", code: .notFound)
            }
            return try await session.play(ResolvedTracks(tracks: TrackList(tracks)), for: request)
        }
    }

    /// Returns up to `limit` tracks that match `text`: the local ones, then those of the added providers. `convert` runs
    /// off the UI thread for local tracks. A provider's error is thrown only if nothing matches.
    private func searchTracks<Row: Sendable>(
        _ text: String, limit: Int, as convert: @escaping @Sendable (Track) -> Row
    ) async throws -> [Row] {
        // The local provider's own search stops at 200 tracks.
        let rows = try await provider.query { try $0.catalogue.search(text, limit: limit).map { convert($0.track) } }
        guard rows.count < limit else { return rows }
        let (tracks, error) = try await session.library.searchAddedProviders(for: text)
        if rows.isEmpty, tracks.isEmpty, let error { throw TactusError(error, code: .unavailable) }
        return rows + tracks.prefix(limit - rows.count).map(convert)
    }

    /// Returns the lyrics of the file in the first argument, or else of the current track.
    private func readLyrics(_ request: ControlRequest) async throws -> [LyricsLineReply] {
        guard let track = request.arguments.first.map({ Track(location: $0) }) ?? session.queue.status.track else {
            throw TactusError("nothing is playing. Name a file.")
        }
        let extras = try await session.library.extras(of: track)
        if extras.lyrics.lines.isEmpty, let error = extras.error { throw TactusError("\(track.path): \(error).") }
        return extras.lyrics.lines.map(LyricsLineReply.init)
    }

    /// Starts a scan. With the argument `wait`, it streams the progress and returns when the scan has finished.
    private func scan(_ request: ControlRequest) async throws -> LibraryStatusReply {
        guard !provider.status.roots.isEmpty else {
            throw TactusError(
                "the library has no folders. Add one with 'tactus config set library.roots /path/to/music'.")
        }
        let flags = request.texts
        flags.contains("rebuild") ? provider.rebuild() : provider.scan(removesMissing: flags.contains("forget"))
        guard flags.contains("wait") else { return LibraryStatusReply(provider.status) }
        request.stream(LibraryStatusReply(provider.status))
        let finalStatus = Promise<LibraryStatusReply>()
        let subscription = provider.statusChanges.observe { status in
            guard !finalStatus.isSettled else { return }
            let reply = LibraryStatusReply(status)
            status.isScanning ? request.stream(reply) : finalStatus.resolve(reply)
        }
        defer { subscription.cancel() }
        return try await finalStatus.value
    }

    /// Adds a route that replaces the queue with the tracks of `query`.
    func addPlayRoute(_ name: String, query: BrowseQuery, startMode: Command.QueueStartMode) {
        routes.register(name) { request -> AdditionReply in
            let tracks = try await session.library.tracks(in: query)
            return try await session.play(ResolvedTracks(tracks: tracks), startMode: startMode, for: request)
        }
    }

    /// Adds a route for a list that `readRows` reads one page at a time. `words` follow the start index.
    private func addPagedList<Row: Reply>(
        _ name: String,
        _ readRows: @escaping @Sendable (BrowseQueryExecutor, _ page: Range<Int>, _ words: [String]) throws -> [Row]
    ) {
        routes.register(name) { request -> [Row] in
            let page = try request.parsePage()
            let words = Array(request.texts.dropFirst())
            return try await provider.query { try readRows($0, page, words) }
        }
    }

    /// Adds a route for a list that `readRows` can only read whole. The list is read for its first page, and cached
    /// until its last page has been sent.
    func addCachedList<Row: Reply>(
        _ name: String, _ readRows: @escaping @MainActor (_ words: [String]) async throws -> [Row]
    ) {
        var cache: (words: [String], rows: [Row])?
        routes.register(name) { request -> [Row] in
            let page = try request.parsePage()
            let words = Array(request.texts.dropFirst())
            let cachedRows = page.lowerBound > 0 && cache?.words == words ? cache?.rows : nil
            let rows = if let cachedRows { cachedRows } else { try await readRows(words) }
            cache = page.upperBound <= rows.count ? (words, rows) : nil
            return rows.page(page)
        }
    }
}

extension ControlRequest {
    /// Returns the first argument, which names a playlist or a station.
    func parseName() throws(TactusError) -> String { try argument(0, expected: "a name") { $0 } }
}

extension Array {
    /// Returns the element whose name is `name`, ignoring case and accents if none matches exactly.
    ///
    /// - Throws: An error that suggests the nearest name of this `kind`, and the `command` that lists them.
    func findElement(
        named name: String, by getName: (Element) -> String, kind: String, listedBy command: String
    ) throws -> Element {
        let match = first { getName($0) == name } ?? first { getName($0).folded == name.folded }
        if let match { return match }
        let hint = name.nearest(among: map(getName)).map { " Did you mean '\($0)'?" } ?? ""
        throw TactusError("there is no \(kind) named '\(name)'.\(hint) '\(command)' lists them.", code: .notFound)
    }
}
