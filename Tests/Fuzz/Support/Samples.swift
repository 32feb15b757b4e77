import TactusMedia
import TactusWorkerProtocol

extension Track {
    /// A file with every tag, a part of a book, and a station.
    static var samples: [Track] {
        var song = Track(path: "/music/1.flac", title: "Größe", artist: "Tern", album: "Salt", duration: 200.5)
        song.albumArtist = "Various"
        song.genre = "Folk"
        song.date = "2019"
        song.number = 1
        song.disc = 2
        song.key = Key(volume: "drive", relativePath: "1.flac")
        var part = Track(path: "/music/book.m4b", duration: 60)
        part.span = Span(start: 30, end: 90)
        part.book = Key(volume: "drive", relativePath: "book.m4b")
        return [song, part, Track(streamURL: "http://radio.invalid/live", title: "Harbour")]
    }
}

extension DecodedTrack {
    static var sample: DecodedTrack {
        let shape = StreamFormat(rate: 8000, channels: 1)
        return DecodedTrack(
            codec: "flac", sourceFormat: shape, sourceBits: 16, format: shape, duration: 200,
            chapters: [Chapter(title: "One", start: 0), Chapter(title: "Two", start: 100)])
    }
}
