import TactusControl
import TactusCore
import TactusLibraryModels
import TactusLocalization
import TactusMedia
import TactusPlayerAPI

/// The body of `GET menu`: an item, and each action that the screen's menu has for it.
struct MenuReply: Reply {
    struct Action: Reply {
        let id: String
        let title: String
        let on: Bool
        /// The initial text of the action's prompt.
        @Nullable var value: String? = nil
        @Nullable var confirmation: Question? = nil
        /// The item that the action opens.
        @Nullable var item: LibraryItemReply? = nil
    }

    struct Question: Reply {
        let title: String
        @Nullable var text: String? = nil
        let button: String
    }

    let item: LibraryItemReply
    let actions: [Action]
}

extension RequestHandler {
    /// Handles `GET menu`.
    func listActions() async throws -> MenuReply {
        let item = try await findItem()
        let actions = try await ItemAction.loadAll(for: item, in: session)
        return localize {
            MenuReply(
                item: LibraryItemReply(item, in: .albums, session: session),
                actions: actions.map { describe($0, of: item) })
        }
    }

    /// Handles `POST menu`.
    func performAction() async throws -> PlaybackReply {
        let name = try request.parseText("action")
        if name == "undo" {
            guard let entry = undoLog.entry, entry.client == client else { throw PlayerError.notAllowed }
            undoLog.entry = nil
            try await session.library.apply(entry.change)
            return PlaybackReply()
        }
        guard let kind = ItemAction.Kind(rawValue: name) else { throw request.makeUnknownValueError("action") }
        let item = try await findItem()
        guard let action = try await ItemAction.loadAll(for: item, in: session).first(where: { $0.kind == kind }) else {
            throw PlayerError.notAllowed
        }
        switch action.effect {
        case .request(let playRequest): return try await play(playRequest)
        case .change(let change):
            try await session.library.apply(change)
            if kind == .favourite { undoLog.entry = (client, .favourite(item.target, isOn: action.isOn)) }
        case .prompt where kind == .rename || kind == .address: try await applyText(kind, to: item)
        case .prompt, .open: throw APIError(400, "the action '\(name)' is performed by the client")
        }
        return PlaybackReply()
    }

    /// Renames `item`, or changes its URL, to the request's `value`.
    private func applyText(_ kind: ItemAction.Kind, to item: LibraryItem) async throws {
        let value = try request.parseText("value")
        guard let station = item.track else {
            if value != item.title { try await session.library.apply(.playlist(item.title, .rename(to: value))) }
            return
        }
        let editor = StationEditor(library: session.library)
        if kind == .rename { return try await editor.rename(station, to: value) }
        try await editor.changeAddress(of: station, to: resolveURL(value))
    }

    private func describe(_ action: ItemAction, of item: LibraryItem) -> MenuReply.Action {
        var reply = MenuReply.Action(id: action.kind.rawValue, title: action.title.localized, on: action.isOn)
        if action.kind == .rename { reply.value = item.title }
        if action.kind == .address { reply.value = item.track?.streamURL.description.redacted }
        if case .open(let opened) = action.effect {
            reply.item = LibraryItemReply(opened, in: .albums, session: session)
        }
        reply.confirmation = action.confirmation.map {
            MenuReply.Question(title: $0.title.localized, text: $0.text?.localized, button: $0.buttonTitle.localized)
        }
        return reply
    }
}
