import TactusCore
import TactusLibraryModels
import TactusMedia
import TactusPlayerAPI
import TactusPlaylists
import TactusServices

/// The parsing of the parameters that name a list or an item.
extension RequestHandler {
    private static let maxSearchLength = 200
    private static let staleListError = APIError(409, translatable("the list has changed. Try again"))

    var hasQuery: Bool { request.has("list") || request.has("search") }

    /// Returns the request's target: an entry of a `shelf`, the item at `index` in its list or search, the list itself
    /// if there is no `index`, or the current track if there is no list.
    func findItem() async throws -> LibraryItem {
        if request.has("shelf") { return try await findShelfEntry().item }
        guard hasQuery else {
            guard let index = session.queue.status.playingIndex else { throw PlayerError.emptyQueue }
            let track = session.queue.queue.tracks[index]
            return try await findListed(LibraryItem(track), in: track.provider == .radio ? .stations : nil)
        }
        let query = try parseQuery()
        guard request.has("index") else { return try await findContainer(query) }
        let index = try request.parseCount("index")
        guard let item = try await session.library.items(of: query, in: index..<index + 1).first else {
            throw APIError(404, "the list has no item at index \(index)")
        }
        guard try request.parseOptionalText("key") ?? item.target.key == item.target.key else {
            throw Self.staleListError
        }
        return item
    }

    func findShelfEntry() async throws -> Shelf.Entry {
        let id = try request.parseText("shelf")
        let key = try request.parseText("key")
        var shelf = try await Shelf.loadBuiltIn(in: session).first { $0.id == id }
        if shelf == nil { shelf = try await Shelf.loadAll(in: session).first { $0.id == id } }
        guard let entry = shelf?.entries.first(where: { $0.item.target.key == key }) else { throw Self.staleListError }
        return entry
    }

    /// Parses `search` and its `provider`, or else the media id in `list`.
    func parseQuery() throws -> BrowseQuery {
        if let text = try request.parseOptionalText("search").map({ String($0.prefix(Self.maxSearchLength)) }) {
            let provider = try request.parseOptionalText("provider").map { ProviderID(rawValue: $0) }
            return provider.map { .searchIn($0, text) } ?? .search(text)
        }
        let notFound = APIError(404, "there is no such list")
        guard let query = BrowseQuery(id: MediaID(try request.parseText("list"))) else { throw notFound }
        // A hidden list is empty whether or not it exists, so that the reply does not reveal the library's roots.
        guard query == .roots || session.library.isVisible(query) else { return .empty }
        // A playlist query opens its file, so the path must be in a library root or among the saved playlists.
        if case .playlist(let file) = query, query != session.library.scopeQuery {
            let savedDirectory = dependencies.settings.sources.stateDirectory.normalized / "playlists"
            guard session.library.status.roots.locate(file) != nil || file.parent == savedDirectory,
                Playlist.fileExtensions.contains(file.fileExtension)
            else { throw notFound }
        }
        let isSorted = try request.parseFlag("sorted", default: false)
        return isSorted ? query.applyingSortSettings(dependencies.settings.settings) : query
    }

    /// Returns the item that opens `query`. The request's `title` and `subtitle` stand in for those of an item that is
    /// in no short list.
    private func findContainer(_ query: BrowseQuery) async throws -> LibraryItem {
        if let root = session.webRoots.first(where: { $0.query == query }) { return root }
        let item = LibraryItem(
            .opens(query), title: try request.parseOptionalText("title") ?? "",
            subtitle: try request.parseOptionalText("subtitle"))
        return try await findListed(item, in: item.category == .playlist ? .playlists : nil)
    }

    /// Returns the item of `list` that has the target of `item`, since only that has `isSaved`, or else `item`.
    private func findListed(_ item: LibraryItem, in list: BrowseQuery?) async throws -> LibraryItem {
        guard let list else { return item }
        let key = item.target.key
        return try await session.library.items(of: list, in: 0..<Int.max).first { $0.target.key == key } ?? item
    }
}
