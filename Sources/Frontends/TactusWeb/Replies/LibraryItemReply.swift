import TactusControl
import TactusCore
import TactusLibraryModels
import TactusLocalization
import TactusMedia
import TactusServices

/// An item of a list, with its texts in the current language.
struct LibraryItemReply: Reply {
    /// The identity of the item's target, which a request can pass to detect a changed list.
    let key: String
    let title: String
    @Nullable var subtitle: String?
    /// The second line, as the screen shows it in this list.
    @Nullable var caption: String?
    let category: String
    /// The id of the list that the item opens, or null for a track.
    @Nullable var list: String?
    /// The layout of `list`.
    @Nullable var layout: String?
    @Nullable var cover: String?
    /// The name of the icon for an item without a cover.
    let icon: String
    @Nullable var number: Int?
    @Nullable var duration: Double?
    /// The fraction of an audiobook that has been heard.
    @Nullable var progress: Double?
    let offline: Bool
    /// The reason why the item is offline, if there is a specific one.
    @Nullable var error: String?
    /// Whether the item is a saved playlist or station, which can be edited.
    let saved: Bool
    /// The actions that the client may use.
    let actions: [String]

    @MainActor
    init(_ item: LibraryItem, in query: BrowseQuery, session: ServiceSession) {
        key = item.target.key
        title = item.screenTitle
        category = item.categoryName
        icon = item.category == .directory ? "folder" : "note"
        offline = item.isOffline
        saved = item.isSaved
        actions = session.library.allowedActions(for: item).names
        var withoutEdition = item
        withoutEdition.edition = nil
        subtitle = withoutEdition.byline
        caption = item.makeSubtitle(in: query)
        list = item.query.map { $0.id?.description ?? "" }
        layout = item.query == nil ? nil : item.layout.name
        cover = item.cover?.id
        number = item.track?.number
        duration = item.track?.duration
        progress = item.progressFraction
        error = item.error?.localized
    }
}

extension LibraryItem.Target {
    /// A hash that identifies the track or the list. It does not depend on the credentials in a URL.
    var key: String {
        let identity =
            switch self {
            case .plays(let track): "\(track.path) \(track.span?.start ?? 0)"
            case .opens(let query): query.id?.description ?? ""
            }
        return String(identity.utf8.stableHash, radix: 16)
    }
}

extension LibraryItem {
    /// Throws the reason why the item cannot be played, if it is offline.
    func checkAvailability() throws {
        guard isOffline else { return }
        throw APIError(422, error ?? translatable("Its drive or share is not connected."))
    }

    fileprivate var categoryName: String {
        switch category {
        case .track: track?.provider == .radio ? "station" : "track"
        case .album: "album"
        case .audiobook: "book"
        case .directory: "directory"
        case .playlist: "playlist"
        case .tagValue(.artist), .tagValue(.albumArtist), .tagValue(.composer): "artist"
        case .tagValue, .collection: "collection"
        }
    }
}

extension LibraryItem.Actions {
    /// The names that docs/web-api.md gives the actions.
    var names: [String] {
        let names: KeyValuePairs<Self, String> = [
            .play: "play", .shuffle: "shuffle", .enqueue: "enqueue", .favourite: "favourite",
            .addToPlaylist: "playlist",
        ]
        return names.filter { contains($0.key) }.map(\.value)
    }
}

extension BrowseLayout {
    var name: String {
        switch self {
        case .grid: "grid"
        case .columns, .list: "list"
        case .album: "album"
        }
    }
}
