import TactusControl
import TactusCore
import TactusLibraryModels
import TactusLocalization

/// The body of `GET home`.
struct HomeReply: Reply {
    struct Row: Reply {
        let id: String
        let title: String
        /// The item that opens the whole list.
        @Nullable var list: LibraryItemReply? = nil
        let items: [LibraryItemReply]
    }

    let shelves: [Row]
    let shortcuts: [ActionTitleReply]
    /// What to show if there are no shelves.
    let empty: EmptyStateReply
}

extension RequestHandler {
    /// Handles `GET home`. With `added`, it lists the shelves of the added providers instead, which may be slow.
    func listShelves() async throws -> HomeReply {
        var shelves: [Shelf] = []
        if try request.parseFlag("added", default: false) {
            for list in session.library.shelves {
                shelves.append(try await Shelf.load(providerList: list, in: session))
            }
        } else {
            shelves = try await Shelf.loadBuiltIn(in: session)
        }
        return localize {
            let rows = shelves.filter { !$0.entries.isEmpty }.map { shelf in
                let query = shelf.list?.query ?? .books
                return HomeReply.Row(
                    id: shelf.id, title: shelf.title.localized,
                    list: shelf.list.map { LibraryItemReply($0, in: .roots, session: session) },
                    items: shelf.entries.map { LibraryItemReply($0.item, in: query, session: session) })
            }
            let shortcuts = HomeShortcut.makeAll(in: session).map { ActionTitleReply(id: $0.id, title: $0.title) }
            return HomeReply(
                shelves: rows, shortcuts: shortcuts, empty: EmptyStateReply(EmptyState(for: nil, in: session)))
        }
    }

    /// Handles `POST home`.
    func playFromHome() async throws -> PlaybackReply {
        if let id = try request.parseOptionalText("shortcut") {
            guard let shortcut = HomeShortcut.makeAll(in: session).first(where: { $0.id == id }) else {
                throw request.makeUnknownValueError("shortcut")
            }
            return try await play(shortcut.request)
        }
        let entry = try await findShelfEntry()
        try entry.item.checkAvailability()
        if let playRequest = entry.request { return try await play(playRequest) }
        try await session.queue.perform(.play)
        return PlaybackReply()
    }
}
