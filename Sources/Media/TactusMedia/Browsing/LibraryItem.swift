import TactusCore
import TactusText

/// A node of the browse tree: one row or tile of a list.
///
/// The initialisers derive `layout`, `actions` and `category` from the target. A provider may then override them.
package struct LibraryItem: Equatable, Sendable {
    /// The list that an item opens, or the track that it plays.
    package enum Target: Equatable, Sendable {
        case opens(BrowseQuery)
        case plays(Track)
    }

    /// The count or disc number in a generated title or subtitle, from which a front end builds translated text.
    package enum GeneratedText: Hashable, Sendable {
        case albums(Int)
        case tracks(Int)
        case disc(Int)
    }

    package struct Actions: OptionSet, Sendable {
        package static let play = Actions(rawValue: 1 << 0)
        package static let shuffle = Actions(rawValue: 1 << 1)
        package static let enqueue = Actions(rawValue: 1 << 2)
        package static let favourite = Actions(rawValue: 1 << 3)
        package static let addToPlaylist = Actions(rawValue: 1 << 4)
        /// Storing a `SavedMediaReference` to the item, for an RFID tag or an alarm.
        package static let saveReference = Actions(rawValue: 1 << 5)

        package let rawValue: UInt8

        package init(rawValue: UInt8) { self.rawValue = rawValue }
    }

    /// The type of an item, which selects its icon and caption.
    package enum Category: Equatable, Sendable {
        case track, album, audiobook, directory, playlist, collection
        /// An artist, a genre, a composer or a year.
        case tagValue(Tag)
    }

    /// The artist of an album that has no main artist, as the catalogue stores it.
    package static let variousArtists = variousArtistsMessage.description
    package static let variousArtistsMessage = translatable("Various artists")

    /// The item that opens `BrowseQuery.podcasts`.
    package static var podcastsRoot: LibraryItem {
        var root = LibraryItem(.podcasts, titleMessage: translatable("Podcasts"))
        root.layout = .grid
        root.actions = [.play, .enqueue, .saveReference]
        return root
    }

    package var target: Target
    package var title: String
    /// The translatable form of `title`. Nil if the title is the user's own text.
    package var titleMessage: Message?
    package var subtitle: String?
    package var cover: CoverArt?
    /// The layout of the list that the item opens.
    package var layout: BrowseLayout
    package var actions: Actions
    package var category: Category
    /// Whether the item cannot be reached now, as when its drive or share is absent.
    package var isOffline: Bool
    /// The reason why an offline item cannot be played, if one is known.
    package var error: Message?
    /// The text that distinguishes an album from others with the same title and artist.
    package var edition: String?
    /// The listening progress of an audiobook.
    package var progress: BookProgress?
    /// The year of an album's original release.
    package var year: Int?
    /// Whether the item is a playlist or a station that the user saved, and can therefore edit.
    package var isSaved = false
    /// A provider's short report on the item, which follows the subtitle, such as the state of a download.
    package var statusText: Message?
    /// The operations that the item's provider adds to its menu.
    package var providerActions: [ProviderAction] = []
    package private(set) var generatedText: GeneratedText?

    package init(
        _ target: Target, title: String, subtitle: String? = nil, cover: CoverArt? = nil, isOffline: Bool = false
    ) {
        self.target = target
        self.title = title
        self.subtitle = subtitle
        self.cover = cover
        self.isOffline = isOffline
        layout = target.query?.layout ?? .list
        actions = target.defaultActions
        category = target.defaultCategory
        if category == .tagValue(.artist), title == Self.variousArtists { titleMessage = Self.variousArtistsMessage }
    }

    package init(
        _ target: Target, title: String, generatedText: GeneratedText, cover: CoverArt? = nil, isOffline: Bool = false
    ) {
        self.init(target, title: title, cover: cover, isOffline: isOffline)
        self.generatedText = generatedText
        switch generatedText {
        case .albums(let count): subtitle = count.counted("album")
        case .tracks(let count): subtitle = count.counted("track")
        case .disc(let number): titleMessage = translatable("Disc \(number)")
        }
    }

    /// Creates an item that opens `query` and has a translatable title.
    package init(_ query: BrowseQuery, titleMessage: Message) {
        self.init(.opens(query), title: titleMessage.description)
        self.titleMessage = titleMessage
    }

    package init(_ track: Track, isOffline: Bool = false) {
        self.init(
            .plays(track), title: track.fullTitle, subtitle: track.artist, cover: track.coverArt, isOffline: isOffline)
    }

    /// Creates an offline item for a playlist entry that cannot be played. Its track is always local, so that the entry
    /// cannot name a provider.
    package init(_ fileError: FileError) {
        let title = TextDecoder.standard.decode(fileError.path.name.bytes)
        self.init(.plays(Track(path: fileError.path)), title: title, isOffline: true)
        error = fileError.reason
    }

    package var track: Track? { target.track }
    package var query: BrowseQuery? { target.query }

    /// The path, URL or id text that names the item in a command. Nil for an album, an audiobook or a track of
    /// a CUE image, which only the catalogue can identify.
    package var location: Path? {
        switch target {
        case .plays(let track): track.span == nil ? track.path : nil
        case .opens(.directory(let path)), .opens(.playlist(let path)): path
        case .opens(.node(let id)): Path(id.description)
        case .opens: nil
        }
    }
}

extension LibraryItem.Target {
    package var track: Track? { if case .plays(let track) = self { track } else { nil } }
    package var query: BrowseQuery? { if case .opens(let query) = self { query } else { nil } }
    /// The provider of the track or the list, or nil for a list that the library assembles from all providers.
    package var provider: ProviderID? { track?.provider ?? query?.provider }

    fileprivate var defaultActions: LibraryItem.Actions {
        // A station never ends, so a list of stations cannot be played as a whole.
        if query?.isInStationDirectory == true { return [] }
        let specific: LibraryItem.Actions =
            switch self {
            case .plays(let track) where track.isLocalFile && (track.key == nil || track.book != nil): .saveReference
            case .plays: [.saveReference, .favourite]
            case .opens(.album), .opens(.node): [.shuffle, .saveReference, .favourite]
            case .opens(.directory), .opens(.playlist): [.shuffle, .saveReference]
            case .opens(.book): .saveReference
            case .opens(.section): []
            case .opens: .shuffle
            }
        return specific.union([.play, .enqueue, .addToPlaylist])
    }

    fileprivate var defaultCategory: LibraryItem.Category {
        switch self {
        case .plays: .track
        case .opens(.album): .album
        case .opens(.book): .audiobook
        case .opens(.albumsWith(let tag, _)): .tagValue(tag)
        case .opens(.directory): .directory
        case .opens(.playlist): .playlist
        case .opens: .collection
        }
    }
}

extension [LibraryItem] {
    /// Inserts `items` after the containers with which search results start.
    package mutating func insertBeforeTracks(_ items: [LibraryItem]) {
        insert(contentsOf: items, at: firstIndex { $0.track != nil } ?? endIndex)
    }
}
