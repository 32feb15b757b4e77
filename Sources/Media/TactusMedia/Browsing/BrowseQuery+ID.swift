import TactusCore

/// Conversion between queries and the `MediaID` values that clients use. The web API documents `namedQueries`.
extension BrowseQuery {
    private static let namedQueries: [Path: BrowseQuery] = [
        "roots": .roots, "albums": .albums, "artists": .artists, "folders": .directories, "playlists": .playlists,
        "stations": .stations, "books": .books, "genres": .values(of: .genre), "composers": .values(of: .composer),
        "years": .values(of: .date), "favourites": .favourites, "history": .history, "added": .recentlyAdded,
        "unheard": .unheard, "album-artists": .albumArtists, "albums-by-artist": .sortedAlbums(.artist),
        "albums-by-year": .sortedAlbums(.year), "albums-by-added": .sortedAlbums(.added), "random": .randomAlbum,
    ]

    /// Creates the query for `id`. Returns nil if `id` is local and identifies no list.
    package init?(id: MediaID) {
        guard id.provider == .local else {
            self = .node(id)
            return
        }
        let fields = id.localFields
        let values = Array(fields.dropFirst())
        let query: BrowseQuery? =
            switch (fields[0], values.count) {
            case ("folder", 1): .directory(values[0].normalized)
            case ("playlist", 1): .playlist(values[0].normalized)
            case ("with", 2): Tag(rawValue: values[0].description).map { .albumsWith($0, values[1].description) }
            case ("album", 4): .album(AlbumReference(fields: values))
            case ("section", 6):
                Self.parseRange(values[4], values[5]).map { .section(of: AlbumReference(fields: values), $0) }
            case ("search", 2): .searchIn(ProviderID(rawValue: values[0].description), values[1].description)
            case ("book", 6):
                .book(BookReference(album: AlbumReference(fields: values), key: Track.Key(fields: Array(values[4...]))))
            case (let name, 0): Self.namedQueries[name]
            default: nil
            }
        guard let query else { return nil }
        self = query
    }

    /// Returns nil unless `start` and `end` are indexes in ascending order.
    private static func parseRange(_ start: Path, _ end: Path) -> Range<Int>? {
        guard let start = UInt32(start.description), let end = UInt32(end.description), start <= end else { return nil }
        return Int(start)..<Int(end)
    }

    /// The id of the list. Nil for a query that clients cannot name, such as a search of all providers.
    package var id: MediaID? {
        switch self {
        case .node(let id): id
        case .directory(let path): MediaID(localFields: ["folder", path])
        case .playlist(let path): MediaID(localFields: ["playlist", path])
        case .albumsWith(let tag, let value): MediaID(localFields: ["with", Path(tag.rawValue), Path(value)])
        case .album(let album): LocalReference.album(album).id
        case .book(let book): MediaID(localFields: [Path("book")] + book.album.fields + book.key.fields)
        case .section(let album, let range):
            MediaID(
                localFields: [Path("section")] + album.fields
                    + [range.lowerBound, range.upperBound].map { Path("\($0)") })
        case .searchIn(let provider, let text): MediaID(localFields: ["search", Path(provider.rawValue), Path(text)])
        default: Self.namedQueries.first { $0.value == self }.map { MediaID(localFields: [$0.key]) }
        }
    }
}
