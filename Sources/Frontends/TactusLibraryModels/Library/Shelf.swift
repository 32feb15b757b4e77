import TactusCore
import TactusMedia
import TactusServices

/// A row of covers on the home page: the first items of a list of any provider.
package struct Shelf {
    /// One cover of a shelf.
    package struct Entry {
        /// The view id, such as `home.recent.0`.
        package let id: String
        package let item: LibraryItem
        /// The request that plays `item`. Nil for what is in the player, which `Command.play` resumes.
        package let request: PlayRequest?
    }

    private static let maxEntryCount = 20
    private static let maxResumableBookCount = 4
    /// The number of the history's tracks whose albums its shelf can show.
    private static let historyTrackCount = 100

    /// The view id, such as `home.recent`.
    package let id: String
    package let title: Message
    /// The item that opens the whole list. Nil for Continue listening, which has none.
    package let list: LibraryItem?
    package let entries: [Entry]

    /// Loads the shelves of the local library and the user's lists. Empty ones are left out.
    @MainActor
    package static func loadBuiltIn(in session: ServiceSession) async throws -> [Shelf] {
        let lists: [(id: String, title: Message, query: BrowseQuery)] = [
            ("favourites", translatable("Favourites"), .favourites),
            ("recent", translatable("Recently added"), .recentlyAdded),
            ("stations", translatable("Stations"), .stations),
            ("history", translatable("Recently played"), .history),
            ("books", translatable("Audiobooks"), .books),
            ("unheard", translatable("Rediscover"), .unheard),
        ]
        var shelves: [Shelf] = []
        for list in lists {
            shelves.append(try await load(LibraryItem(list.query, titleMessage: list.title), id: list.id, in: session))
        }
        let books = shelves.first { $0.list?.query == .books }?.entries.map(\.item) ?? []
        return ([makeContinueListening(books: books, in: session)] + shelves).filter { !$0.entries.isEmpty }
    }

    /// Loads the shelf of `list`, which is one of `LibraryBrowsing.shelves`. If its provider fails, the only entry is
    /// an offline item with the error.
    @MainActor
    package static func load(providerList list: LibraryItem, in session: ServiceSession) async throws -> Shelf {
        let id = list.query?.id?.description ?? list.title
        do { return try await load(list, id: id, in: session) } catch {
            try Task.checkCancellation()
            var item = list
            item.isOffline = true
            item.error = TactusError(error).screenMessage
            return Shelf(list, id: id, items: [item])
        }
    }

    /// Loads the built-in shelves, and then those of the added providers.
    @MainActor
    package static func loadAll(in session: ServiceSession) async throws -> [Shelf] {
        var shelves = try await loadBuiltIn(in: session)
        for list in session.library.shelves { shelves.append(try await load(providerList: list, in: session)) }
        return shelves.filter { !$0.entries.isEmpty }
    }

    @MainActor
    private static func load(_ list: LibraryItem, id: String, in session: ServiceSession) async throws -> Shelf {
        let itemCount = list.query == .history ? historyTrackCount : maxEntryCount
        let items = try await session.library.items(of: list.query ?? .empty, in: 0..<itemCount)
        return Shelf(
            list, id: id, items: list.query == .history ? try await replaceTracksWithAlbums(items, in: session) : items)
    }

    /// Returns `items` with each album once in place of its local tracks, so that no cover is repeated.
    @MainActor
    private static func replaceTracksWithAlbums(_ items: [LibraryItem], in session: ServiceSession) async throws
        -> [LibraryItem]
    {
        var seenAlbums: Set<AlbumIdentity> = []
        var result: [LibraryItem] = []
        for item in items where result.count < maxEntryCount {
            guard let track = item.track, track.isLocalFile else {
                result.append(item)
                continue
            }
            guard seenAlbums.insert(AlbumIdentity(of: track)).inserted else { continue }
            result.append(try await session.library.findAlbum(of: track) ?? item)
        }
        return result
    }

    /// Returns the shelf with what is in the player, and the unfinished ones among `books`.
    @MainActor
    private static func makeContinueListening(books: [LibraryItem], in session: ServiceSession) -> Shelf {
        let current = session.queue.queuedTrack
        let unfinished = books.filter { $0.progress?.position != nil && !$0.isBook(containing: current) }
        var entries = unfinished.prefix(maxResumableBookCount).enumerated().map { index, book in
            Entry(id: "home.book.\(index)", item: book, request: .play(book.target, .inOrder(from: nil)))
        }
        if let current {
            let item = books.first { $0.isBook(containing: current) } ?? LibraryItem(current)
            entries.insert(Entry(id: "home.resume", item: item, request: nil), at: 0)
        }
        return Shelf(id: "home.continue", title: translatable("Continue listening"), list: nil, entries: entries)
    }
}

extension Shelf {
    private init(_ list: LibraryItem, id: String, items: [LibraryItem]) {
        let entries = items.enumerated().map { index, item in
            let selection = item.track.map { PlayRequest.select($0, at: index, in: list.query ?? .empty) }
            return Entry(
                id: "home.\(id).\(index)", item: item, request: selection ?? .play(item.target, .inOrder(from: nil)))
        }
        self.init(
            id: "home." + id, title: list.titleMessage ?? Message(verbatim: list.title), list: list, entries: entries)
    }
}

/// A button of the home page that plays music without a choice by the user.
package struct HomeShortcut {
    /// The view id: `home.shuffle` or `home.random`.
    package let id: String
    package let title: Message
    package let request: PlayRequest

    /// Returns the shortcuts that the caller may use. There are none while the library has no albums.
    @MainActor
    package static func makeAll(in session: ServiceSession) -> [HomeShortcut] {
        guard session.library.status.albums > 0, session.library.isVisible(.albums) else { return [] }
        let shuffle = HomeShortcut(
            id: "home.shuffle", title: translatable("Shuffle everything"), request: .play(.opens(.albums), .shuffled))
        let random = HomeShortcut(
            id: "home.random", title: translatable("Random album"),
            request: .play(.opens(.randomAlbum), .inOrder(from: nil)))
        return session.allows(.shuffle) ? [shuffle, random] : [random]
    }
}

extension LibraryItem {
    /// Whether this item is the audiobook that contains `track`. Copies share a key, so directories are compared too.
    fileprivate func isBook(containing track: Track?) -> Bool {
        guard case .book(let book) = query else { return false }
        return book.key == track?.book && cover?.file?.parent.withoutDisc == track?.path.parent.withoutDisc
    }
}
