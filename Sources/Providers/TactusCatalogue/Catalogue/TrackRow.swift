import TactusCore
import TactusMedia
import TactusText

/// The mapping between `CatalogueTrack` and a row of `tracks`, which has a text column for each tag.
package enum TrackRow {
    private static let tags = Tag.allCases
    private static let searchableTags = tags.filter(\.mapping.isSearchable)
    private static let tagColumns = tags.map(\.column).joined(by: ", ")

    package static let tables: SQL = "FROM tracks t JOIN folders f ON f.id = t.folder"
    package static let columns: SQL = """
        t.root, f.path, t.name, t.duration, t.number, t.disc, t.span_start, t.span_end, t.book_volume, t.book_path,
            t.rate, t.bits, t.channels, t.has_cover, t.modified, t.stamp, f.offline, t.id, \(tagColumns)
        """

    private static let insertTemplate: SQL = """
        INSERT INTO tracks (
            words, sort, position, book_volume, name, book_path, duration, span_start, span_end,
            root, folder, album, stamp, number, disc, rate, bits, channels, has_cover, modified, \(tagColumns))
        VALUES (\([SQL](repeating: "?", count: 20 + tags.count).joined(by: ",")))
        """

    package static func makeInsertStatement(of entry: CatalogueTrack, root: Int, directory: Int, album: Int) -> SQL {
        let track = entry.track
        let name = track.path.name
        let texts: [String?] = [
            makeSearchText(of: track), SortKey.natural(name.description), AlbumOrder.sortKey(of: track),
            track.book?.volume,
        ]
        let integers: [Int?] = [
            root, directory, album, entry.fingerprint, track.number, track.disc, entry.rate, entry.bits, entry.channels,
            entry.hasCover ? 1 : 0, entry.modifiedSeconds,
        ]
        var values: [SQLValue?] = []
        values.reserveCapacity(20 + tags.count)
        for text in texts { values.append(text.map(SQLValue.text)) }
        for path in [name, track.book?.relativePath] { values.append(path.map { .blob($0.bytes) }) }
        for real in [track.duration, track.span?.start, track.span?.end] { values.append(real.map(SQLValue.real)) }
        for integer in integers { values.append(integer.map(SQLValue.integer)) }
        for tag in tags { values.append(track[tag].map(SQLValue.text)) }
        return SQL(insertTemplate, with: values)
    }

    /// Returns the value of the `words` column, which the full-text index covers. The title is its first line.
    static func makeSearchText(of track: Track) -> String {
        SearchQuery.makeSearchText(searchableTags.map { track[$0] })
    }

    /// Reads `columns`. The caller has already read the first, which is the id of `root`.
    package static func read(_ row: inout SQLRow, in root: LibraryRoot) -> CatalogueTrack {
        let relativePath = row.path() / row.path()
        var entry = CatalogueTrack(Track(path: root.path / relativePath, duration: row.real()))
        entry.track.key = Track.Key(volume: root.volume, relativePath: relativePath)
        entry.track.number = row.integer()
        entry.track.disc = row.integer()
        let start = row.real()
        let end = row.real()
        entry.track.span = start.map { Track.Span(start: $0, end: end) }
        let bookVolume = row.text()
        let bookPath = row.path()
        entry.track.book = bookVolume.map { Track.Key(volume: $0, relativePath: bookPath) }
        entry.rate = row.integer()
        entry.bits = row.integer()
        entry.channels = row.integer()
        entry.hasCover = row.bool()
        entry.modifiedSeconds = row.int()
        entry.fingerprint = row.int()
        entry.isOffline = row.bool()
        entry.id = row.int()
        for tag in tags { entry.track[tag] = row.text() }
        return entry
    }
}

extension Tag {
    /// The name of this tag's column in `tracks`. The column `album` holds the album's id.
    var columnName: String { self == .album ? "album_title" : rawValue }
    var column: SQL { SQL(stringLiteral: "\"\(columnName)\"") }
}
