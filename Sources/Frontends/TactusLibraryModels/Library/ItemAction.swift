import TactusCore
import TactusMedia
import TactusServices

/// A question that the user must answer before an action that cannot be undone.
package struct Confirmation: Equatable {
    package let title: Message
    package let text: Message?
    package let buttonTitle: Message
}

/// An entry of a library item's menu, with its effect as data for a front end to perform.
package struct ItemAction {
    /// The raw values are the suffixes of view ids, as in `sheet.play` and `page.play`.
    package enum Kind: String, CaseIterable {
        case play, shuffle, next, add, favourite, album, artist, playlist, card, edit, rename, address, delete, clear
        case played, download, refresh, save
    }

    package enum Effect {
        case request(PlayRequest)
        case change(LibraryChange)
        /// Shows the page of a container.
        case open(LibraryItem)
        /// The front end asks for the input that `kind` needs: a playlist, an RFID card, an order, a name or a URL.
        case prompt
    }

    package let kind: Kind
    package let title: Message
    package let effect: Effect
    package var isOn = false
    package var confirmation: Confirmation?

    /// Returns the actions that the caller may apply to `item`, including those that need a request to the library.
    @MainActor
    package static func loadAll(for item: LibraryItem, in session: ServiceSession) async throws -> [ItemAction] {
        var actions = makePlaybackActions(for: item, in: session)
        if session.library.allowedActions(for: item).contains(.favourite) {
            let isOn = try await session.library.isFavourite(item.target)
            let change = LibraryChange.favourite(item.target, isOn: !isOn)
            let action = ItemAction(
                kind: .favourite, title: translatable("Favourite"), effect: .change(change), isOn: isOn)
            // An offline favourite must remain removable.
            if isOn || !item.isOffline { actions.append(action) }
        }
        guard !item.isOffline else { return actions }
        actions += try await loadLinks(from: item, in: session.library)
        return actions + makeSavingActions(for: item, in: session) + makeEditingActions(for: item, in: session)
    }

    /// Returns the actions that play or enqueue `item`. They are the first of `loadAll(for:in:)`.
    @MainActor
    package static func makePlaybackActions(for item: LibraryItem, in session: ServiceSession) -> [ItemAction] {
        let allowed = session.library.allowedActions(for: item)
        let candidates: [(required: LibraryItem.Actions, kind: Kind, title: Message, request: PlayRequest)] = [
            (.play, .play, translatable("Play"), .play(item.target, .inOrder(from: nil))),
            (.shuffle, .shuffle, translatable("Shuffle"), .play(item.target, .shuffled)),
            (.enqueue, .next, translatable("Play next"), .enqueue(item.target, .next)),
            (.enqueue, .add, translatable("Add to queue"), .enqueue(item.target, .end)),
        ]
        return candidates.filter { allowed.contains($0.required) }.map {
            ItemAction(kind: $0.kind, title: $0.title, effect: .request($0.request))
        }
    }

    /// Returns the action that saves `item`, if it is a station from the directory that the caller can still save.
    @MainActor
    package static func makeSaveAction(for item: LibraryItem, in session: ServiceSession) -> ItemAction? {
        guard let station = item.track, station.directoryKey != nil, !item.isSaved, session.allows(.editPlaylists)
        else {
            return nil
        }
        return ItemAction(kind: .save, title: translatable("Save station"), effect: .change(.addStation(station)))
    }

    @MainActor
    private static func loadLinks(from item: LibraryItem, in library: LibraryService) async throws -> [ItemAction] {
        var album = item.category == .album || item.category == .audiobook ? item : nil
        var artist: LibraryItem?
        if let track = item.track, track.isLocalFile {
            album = try await library.findAlbum(of: track)
            artist = try await library.findArtist(of: track)
        } else if case .album = item.query, let name = item.subtitle {
            artist = try await library.findArtist(credit: name)
        }
        let albumTitle = album?.category == .audiobook ? translatable("Go to audiobook") : translatable("Go to album")
        return [
            album.map { ItemAction(kind: .album, title: albumTitle, effect: .open($0)) },
            artist.map { ItemAction(kind: .artist, title: translatable("Go to artist"), effect: .open($0)) },
        ].compactMap { $0 }
    }

    @MainActor
    private static func makeSavingActions(for item: LibraryItem, in session: ServiceSession) -> [ItemAction] {
        let allowed = session.library.allowedActions(for: item)
        let playlist = ItemAction(kind: .playlist, title: translatable("Add to playlist"), effect: .prompt)
        let card = ItemAction(kind: .card, title: translatable("Assign an RFID card"), effect: .prompt)
        return (allowed.contains(.addToPlaylist) ? [playlist] : []) + (allowed.contains(.saveReference) ? [card] : [])
    }

    /// Returns the actions that change or delete the history, a saved playlist or a station.
    @MainActor
    private static func makeEditingActions(for item: LibraryItem, in session: ServiceSession) -> [ItemAction] {
        guard session.allows(.editPlaylists) else { return [] }
        if !item.providerActions.isEmpty, let id = item.track?.id ?? item.query?.id {
            return item.providerActions.map { ItemAction($0, on: id, named: item.title) }
        }
        let rename = ItemAction(kind: .rename, title: translatable("Rename"), effect: .prompt)
        if item.query == .history {
            let title = translatable("Clear the history")
            let question = Confirmation(title: translatable("Forget what was played?"), text: nil, buttonTitle: title)
            return [ItemAction(kind: .clear, title: title, effect: .change(.clearHistory), confirmation: question)]
        }
        if let station = item.track, station.provider == .radio {
            if let save = makeSaveAction(for: item, in: session) { return [save] }
            // A station in a playlist file among the music is read-only, but can be saved under another name.
            guard item.isSaved else { return [rename] }
            let title = translatable("Remove")
            let question = Confirmation(title: translatable("Remove “\(item.title)”?"), text: nil, buttonTitle: title)
            return [
                rename, ItemAction(kind: .address, title: translatable("Edit address"), effect: .prompt),
                ItemAction(
                    kind: .delete, title: title, effect: .change(.removeStation(station.path)), confirmation: question),
            ]
        }
        guard item.isSaved else { return [] }
        let question = Confirmation(
            title: translatable("Delete “\(item.title)”?"), text: translatable("Its music stays in the library"),
            buttonTitle: translatable("Delete"))
        return [
            ItemAction(kind: .edit, title: translatable("Reorder or remove"), effect: .prompt), rename,
            ItemAction(
                kind: .delete, title: translatable("Delete"), effect: .change(.playlist(item.title, .delete)),
                confirmation: question),
        ]
    }
}

extension ItemAction {
    /// Creates the menu entry that performs `action` on the item `id`, whose title is `name`.
    fileprivate init(_ action: ProviderAction, on id: MediaID, named name: String) {
        let effect = Effect.change(.providerAction(action, on: id))
        switch action {
        case .setPlayed(let isPlayed):
            let title = isPlayed ? translatable("Mark as played") : translatable("Mark as unplayed")
            self.init(kind: .played, title: title, effect: effect)
        case .setDownloaded(let isOn):
            let title = isOn ? translatable("Download") : translatable("Remove download")
            self.init(kind: .download, title: title, effect: effect)
        case .refresh: self.init(kind: .refresh, title: translatable("Check for new episodes"), effect: effect)
        case .remove:
            let title = translatable("Unsubscribe")
            let question = Confirmation(
                title: translatable("Unsubscribe from “\(name)”?"), text: translatable("Its downloads will be deleted"),
                buttonTitle: title)
            self.init(kind: .delete, title: title, effect: effect, confirmation: question)
        }
    }
}
