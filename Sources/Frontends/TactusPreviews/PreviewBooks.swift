import TactusCore
import TactusMedia

/// Fixture data for three fictional audiobooks: one started, one not started and one finished.
package enum PreviewBooks {
    private static let keys = ["A Short History of the Tides", "Knots for Beginners", "The Lighthouse Year"].map {
        Track.Key(volume: $0, relativePath: "")
    }

    package static var bookmarks: ResumePositionStore {
        var store = ResumePositionStore()
        store.recordPosition(parts(of: keys[2])[11], position: 0, isHeard: true)
        store.recordPosition(startedBook[4], position: 610)
        _ = store.setBookmark(true, in: startedBook[1], at: 95)
        return store
    }

    package static var startedBook: TrackList { parts(of: keys[0]) }

    static var items: [LibraryItem] {
        keys.map { key in
            let book = BookReference(album: AlbumReference(key: key, title: key.volume), key: key)
            var item = LibraryItem(
                .opens(.book(book)), title: key.volume, subtitle: "Harbour Lights", cover: .file(parts(of: key)[0].path)
            )
            item.progress = bookmarks.progress(in: parts(of: key))
            return item
        }
    }

    static func parts(of book: Track.Key) -> TrackList {
        TrackList(
            (1...12).map {
                var part = Track(
                    path: Path("/books/\(book.volume)/\($0).mp3"), title: "Chapter \($0)", artist: "Harbour Lights",
                    album: book.volume,
                    duration: Double(1500 + $0 * 97 % 400))
                part.book = book
                return part
            })
    }
}
