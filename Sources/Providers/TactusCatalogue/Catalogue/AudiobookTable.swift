import TactusText

/// The `books` table, which is derived from the albums that contain only audiobook tracks.
enum AudiobookTable {
    /// Inserts a row for each audiobook in `album`.
    static func add(ofAlbum album: Int, to database: Database) throws {
        // With `min`, SQLite takes the other columns from the row that has the minimum: the book's first track.
        let books = try database.map(
            """
            SELECT t.book_volume, t.book_path, ifnull(t.title, a.title), a.title, ifnull(t.album_artist, t.artist),
                total(t.duration), t.id, t.album_title IS NULL AND count(*) = 1, min(t.position)
            FROM tracks t JOIN albums a ON a.id = t.album WHERE t.album = \(album) GROUP BY t.book_volume, t.book_path
            """
        ) {
            (
                volume: $0.string(), path: $0.path(), trackTitle: $0.string(), albumTitle: $0.string(),
                author: $0.text(), seconds: $0.real(), firstTrackID: $0.int(), isSingleFile: $0.bool()
            )
        }
        for book in books {
            let title = books.count > 1 || book.isSingleFile ? book.trackTitle : book.albumTitle
            try database.run(
                """
                INSERT OR REPLACE INTO books VALUES (
                    \(album), \(book.volume), \(book.path), \(title), \(SortKey.ignoringArticle(title)), \(book.author),
                    \(book.seconds), \(book.firstTrackID))
                """)
        }
    }
}
