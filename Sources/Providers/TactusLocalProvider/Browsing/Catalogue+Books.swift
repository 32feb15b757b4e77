import TactusCatalogue
import TactusMedia

/// The queries that build audiobook items.
extension Catalogue {
    func bookCount() throws -> Int {
        try countRows("books b JOIN albums a ON a.id = b.album WHERE +a.root IN \(rootIDList)")
    }

    /// Returns one page of the audiobooks: those in progress, most recent first, then the unplayed by title, then the
    /// finished.
    func books(orderedBy resumePositions: ResumePositionStore, in range: Range<Int>) throws -> [LibraryItem] {
        let sortInfo = resumePositions.sortInfo
        let ranked = try database.map(
            "SELECT b.album, b.volume, b.path FROM books b CROSS JOIN albums a ON a.id = b.album WHERE +a.root IN \(rootIDList) ORDER BY b.sort"
        ) { row in
            let album = row.int()
            let key = Track.Key(volume: row.string(), relativePath: row.path())
            return (
                album: album, key: key,
                rank: try sortInfo[key].map { try rank(of: key, in: album, among: $0) } ?? (1, 0)
            )
        }
        return try ranked.sorted { $0.rank < $1.rank }.page(range).compactMap { album, key, _ in
            guard var book = try book(key, in: album) else { return nil }
            if resumePositions.count > 0, case .opens(.book(let reference)) = book.target {
                book.progress = resumePositions.progress(in: try parts(of: reference))
            }
            return book
        }
    }

    /// Returns the sort key of the book `key`: 0 if it is in progress, 1 if unplayed or 2 if finished, and then its
    /// negated recency.
    private func rank(of key: Track.Key, in album: Int, among sortInfo: [BookSortInfo]) throws -> (Int, Int) {
        let last = try database.map(
            """
            SELECT t.root, f.path, t.name, t.span_start \(TrackRow.tables)
            WHERE t.album = \(album) AND t.book_volume = \(key.volume) AND t.book_path = \(key.relativePath)
            ORDER BY t.position DESC, t.id DESC LIMIT 1
            """
        ) { (file: readAbsolutePath(&$0), spanStart: $0.real()) }.first
        // The books of a series may share a key, so the directory name must match too.
        let own = sortInfo.last {
            $0.file.map { $0.parent.withoutDisc.name == last?.file.parent.withoutDisc.name } ?? true
        }
        guard let last, let info = own ?? (key.relativePath == last.file.name ? sortInfo.last : nil) else {
            return (1, 0)
        }
        return (info.finishedPart.map { $0 == (last.file.name, last.spanStart) } == true ? 2 : 0, -info.recency)
    }

    private func book(_ key: Track.Key, in album: Int?) throws -> LibraryItem? {
        try books(where: "b.album = \(album) AND b.volume = \(key.volume) AND b.path = \(key.relativePath)", in: 0..<1)
            .first
    }

    /// Returns the audiobooks that meet `condition`, by title and without progress. `b` is the alias of `books`.
    func books(where condition: SQL, in range: Range<Int>) throws -> [LibraryItem] {
        try database.map(
            """
            SELECT a.root, a.key, a.title, a.artist, b.volume, b.path, b.title, b.author, f.root, f.path, t.name, f.offline, b.seconds
            FROM books b CROSS JOIN albums a ON a.id = b.album CROSS JOIN tracks t ON t.id = b.first_track
                CROSS JOIN folders f ON f.id = t.folder
            WHERE \(condition) AND +a.root IN \(rootIDList) ORDER BY b.sort \(limitClause(range))
            """
        ) { row in
            let book = BookReference(
                album: readAlbumReference(&row), key: Track.Key(volume: row.string(), relativePath: row.path()))
            var item = LibraryItem(
                .opens(.book(book)), title: row.string(), subtitle: row.text(), cover: .file(readAbsolutePath(&row)),
                isOffline: row.bool())
            item.progress = BookProgress(length: row.real() ?? 0)
            return item
        }
    }

    func book(containing track: Track) throws -> LibraryItem? {
        try track.book.flatMap { try book($0, in: albumID(of: track)) }
    }

    /// Returns the tracks of `book` in order.
    func parts(of book: BookReference) throws -> TrackList {
        var parts = TrackList()
        try forEachTrack(
            """
            WHERE t.album = \(try id(of: book.album)) AND t.book_volume = \(book.key.volume)
                AND t.book_path = \(book.key.relativePath) ORDER BY t.position, t.id
            """
        ) { parts.append($0.track) }
        return parts
    }
}
