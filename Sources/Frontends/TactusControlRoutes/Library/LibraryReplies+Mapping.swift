import TactusControl
import TactusMedia
import TactusReplyMapping

// Conversions from the library's values to the rows that the control socket sends.

extension AdditionReply {
    init(_ resolved: ResolvedTracks) {
        self.init()
        added = resolved.tracks.count
        skipped = resolved.errors.prefix(ControlProtocol.pageLength).map(\.description)
    }
}

extension NameReply {
    init(_ item: LibraryItem) {
        self.init()
        name = item.title
    }
}

extension AlbumReply {
    init(_ album: LibraryItem) {
        self.init()
        title = album.title
        artist = album.subtitle
        let directory = album.cover?.file?.parent
        let isDiscDirectory = directory.flatMap { DiscName($0.name.description) }?.rest == ""
        path = (isDiscDirectory ? directory?.parent : directory)?.description
        offline = album.isOffline
        edition = album.edition
    }
}

extension BookReply {
    init(_ book: LibraryItem) {
        self.init()
        title = book.title
        author = book.subtitle
        path = book.cover?.file?.description
        duration = book.progress?.length ?? 0
        position = book.progress?.elapsed ?? 0
        finished = book.progress?.isFinished ?? false
    }
}

extension LyricsLineReply {
    init(_ line: Lyrics.Line) {
        self.init()
        start = line.start
        text = line.text
    }
}

extension PlaylistReply {
    init(_ playlist: PlaylistSummary) {
        self.init()
        name = playlist.name
        path = playlist.path.description
        entries = playlist.entries
        saved = playlist.isSaved
    }
}

extension StationReply {
    init(_ station: Track, isSaved: Bool = false) {
        self.init()
        name = station.displayTitle
        url = station.path.redacted.description
        saved = isSaved
    }
}

extension FavouriteReply {
    init(_ item: LibraryItem) {
        self.init()
        switch item.track {
        case nil: album = AlbumReply(item)
        case let track? where track.provider == .radio: station = StationReply(track)
        case let track?: self.track = TrackReply(track)
        }
    }
}
