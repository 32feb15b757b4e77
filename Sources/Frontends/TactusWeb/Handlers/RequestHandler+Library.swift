import TactusControl
import TactusCore
import TactusLibraryModels
import TactusMedia
import TactusPlayerAPI
import TactusServices

extension RequestHandler {
    /// Handles `GET library`.
    func listLibrary() async throws -> LibraryPageReply {
        let library = session.library
        let query = try parseQuery()
        let page = try request.parsePage()
        let summary =
            query == .roots ? BrowseSummary(count: session.webRoots.count) : try await library.summary(of: query)
        let items = query == .roots ? session.webRoots.page(page) : try await library.items(of: query, in: page)
        let category = LibraryItem(.opens(query), title: "").category
        let hasTrackSummary = page.lowerBound == 0 && summary.count > 0 && (category == .album || category == .playlist)
        let tracks = hasTrackSummary ? try? await library.tracks(in: query) : nil
        return localize {
            LibraryPageReply(query: query, summary: summary, items: items, tracks: tracks, session: session)
        }
    }

    /// Plays or enqueues what `playRequest` names.
    func play(_ playRequest: PlayRequest) async throws -> PlaybackReply {
        do {
            let change = try await session.queue.prepare(playRequest)
            try await session.queue.perform(change, for: clientID)
            return PlaybackReply(undoable: change.undo != nil && session.queue.status.canUndo ? true : nil)
        } catch is CancellationError {
            // A later play request superseded this one while its tracks were loading, which is not an error.
            return PlaybackReply()
        }
    }

    /// Handles `POST sort`, which stores the order of the albums or the artists for the screen too.
    func changeSortOrder() async throws {
        try session.require(.changeSettings)
        let id = try request.parseText("id")
        guard let choice = SortChoice.makeAll(for: try parseQuery()).first(where: { $0.id == id }) else {
            throw request.makeUnknownValueError("id")
        }
        try await dependencies.settings.set(choice.setting.row, to: choice.setting.value)
    }

    /// Handles `GET cover`.
    func loadCover() async throws -> AttachedReply<WebReply> {
        let id = try request.parseText("id")
        let nowPlaying = session.queue.status.nowPlaying
        let receiverArt = nowPlaying.source != .queue && nowPlaying.coverID == id ? nowPlaying.artwork : nil
        let art = receiverArt ?? CoverArt(id: id)
        guard receiverArt != nil || session.library.isCoverVisible(art) else {
            throw APIError(404, "there is no such cover")
        }
        // There are only three sizes, so that one thumbnail cache serves every client.
        let requestedSide = try request.parseCount("size", default: 320)
        let side = [96, 320].first { $0 >= requestedSide } ?? 720
        var jpeg: [UInt8] = []
        if let resolved = try await session.library.resolveArtwork(art) {
            jpeg = try await dependencies.covers.jpeg(of: resolved, side: side)
        }
        return AttachedReply(
            jpeg.isEmpty ? WebReply(status: 204) : WebReply(contentType: "image/jpeg"), attachment: jpeg)
    }

    /// Handles `POST playlists`.
    func editPlaylist() async throws {
        try session.require(.editPlaylists)
        let name = try request.parseText("name")
        // With a `key`, this throws if `index` no longer names the item that the user saw.
        if request.has("key") { _ = try await findItem() }
        let edit: LibraryChange.PlaylistEdit
        switch try request.parseText("action") {
        case "save": edit = .replace(session.queue.queue.tracksInPlayOrder)
        case "add": edit = .append(try await session.queue.loadTracks(of: findItem().target))
        case "remove": edit = .remove(try request.parseCount("index"))
        case "move": edit = .move(try request.parseCount("index"), to: try request.parseCount("to"))
        case "rename": edit = .rename(to: try request.parseText("to"))
        case "delete": edit = .delete
        default: throw request.makeUnknownValueError("action")
        }
        try await session.library.apply(.playlist(name, edit))
    }

    /// Parses the parameters of `POST library`.
    func parsePlayRequest() async throws -> PlayRequest {
        let action = try request.parseText("action")
        let item = try await findItem()
        try item.checkAvailability()
        switch action {
        case "shuffle": return .play(item.target, .shuffled)
        case "next": return .enqueue(item.target, .next)
        case "add": return .enqueue(item.target, .end)
        case "play":
            guard let track = item.track, hasQuery else { return .play(item.target, .inOrder(from: nil)) }
            return .select(track, at: try request.parseCount("index"), in: try parseQuery())
        default: throw request.makeUnknownValueError("action")
        }
    }
}

extension ServiceSession {
    /// The lists that the web page shows as tabs: the roots, then the favourites, the history and two album lists.
    var webRoots: [LibraryItem] {
        let lists: KeyValuePairs<BrowseQuery, Message> = [
            .favourites: translatable("Favourites"), .history: translatable("Recently played"),
            .recentlyAdded: translatable("Recently added"), .unheard: translatable("Rediscover"),
        ]
        return tabRoots + lists.filter { library.isVisible($0.key) }.map { LibraryItem($0.key, titleMessage: $0.value) }
    }
}
