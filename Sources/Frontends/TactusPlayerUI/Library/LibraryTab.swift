import TactusGraphics
import TactusMedia
import TactusUIComponents

/// A tab of the library, which lists a root of any provider.
struct LibraryTab {
    /// The view id suffix, icon and `isPrimary` flag of each built-in root. `makeTabs` has defaults for other roots.
    private static let appearances: [BrowseQuery: (id: String, icon: Icon, isPrimary: Bool)] = [
        .albums: ("albums", .library, true),
        .albumArtists: ("artists", .person, true),
        .directories: ("folders", .folder, true),
        .playlists: ("playlists", .playlist, true),
        .stations: ("radio", .radio, true),
        .podcasts: ("podcasts", .headphones, false),
        .stationDirectory: ("directory", .globe, false),
        .books: ("books", .book, false),
        .values(of: .genre): ("genres", .label, false),
        .values(of: .composer): ("composers", .note, false),
        .values(of: .date): ("years", .calendar, false),
    ]

    let root: LibraryItem
    /// The suffix of the tab's view ids.
    let id: String
    let icon: Icon
    /// Whether the tab has a button in the bar if there is room. The others are in its menu, except on a large screen.
    let isPrimary: Bool

    /// Returns a tab for each of `roots`, with the primary ones first. Folders is the last of those, so that it is
    /// the first to move to the menu on a narrow screen. Podcasts is the first of the others.
    static func makeTabs(for roots: [LibraryItem]) -> [LibraryTab] {
        let tabs = roots.compactMap { root -> LibraryTab? in
            guard let query = root.query else { return nil }
            let (id, icon, isPrimary) = appearances[query] ?? (query.id?.description ?? root.title, .server, false)
            return LibraryTab(root: root, id: id, icon: icon, isPrimary: isPrimary)
        }
        return tabs.sorted { $0.rank < $1.rank }
    }

    private var rank: Int {
        switch root.query {
        case BrowseQuery.directories?: 1
        case BrowseQuery.podcasts?: 2
        default: isPrimary ? 0 : 3
        }
    }

    /// Returns the icon of the tab that lists `query`, or nil if `query` is not a built-in root.
    static func findIcon(for query: BrowseQuery) -> Icon? { appearances[query]?.icon }
}
