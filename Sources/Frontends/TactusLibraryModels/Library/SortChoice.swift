import TactusConfig
import TactusCore
import TactusMedia

/// One way to list the albums or the artists, with the setting that stores the user's choice of it.
package struct SortChoice {
    /// The suffix of its view id, as in `sheet.by_year`.
    package let id: String
    package let title: Message
    package let query: BrowseQuery
    package let setting: (row: SettingRow, value: String)

    /// Returns the choices of which `query` is one. Any other list has none.
    package static func makeAll(for query: BrowseQuery) -> [SortChoice] {
        switch query {
        case .sortedAlbums:
            return AlbumSortOrder.allCases.map {
                SortChoice(
                    id: "by_" + $0.rawValue, title: $0.label, query: .sortedAlbums($0),
                    setting: (Settings.keys.libraryAlbumSort.row, $0.rawValue))
            }
        case .albumArtists, .artists:
            let row = Settings.keys.libraryAllArtists.row
            return [
                SortChoice(
                    id: "album_artists", title: translatable("Album artists"), query: .albumArtists,
                    setting: (row, "off")),
                SortChoice(
                    id: "all_artists", title: translatable("All artists"), query: .artists, setting: (row, "on")),
            ]
        default: return []
        }
    }
}

extension BrowseQuery {
    /// Returns the query of a library root as the user last sorted it.
    package func applyingSortSettings(_ settings: Settings) -> BrowseQuery {
        switch self {
        case .albums: .sortedAlbums(settings.libraryAlbumSort)
        case .albumArtists where settings.libraryAllArtists: .artists
        default: self
        }
    }
}

extension AlbumSortOrder {
    fileprivate var label: Message {
        switch self {
        case .title: translatable("Title")
        case .artist: translatable("Artist")
        case .year: translatable("Year")
        case .added: translatable("Date added")
        }
    }
}
