import TactusCore
import TactusMedia

@testable import TactusPlaylists

/// An M3U or PLS file. Each track in it must survive being saved in a playlist.
struct PlaylistTarget: FuzzTarget {
    init(directory: Path) {}

    var seeds: [[UInt8]] {
        [
            "#EXTM3U\n#PLAYLIST:Mix\n#EXTINF:123 tvg-name=\"a, b\",Größe\n/music/a b.flac\n\"..\\b.mp3\"\nC:\\c.mp3",
            "#EXTVLCOPT:start-time=1.5\r\n#EXTVLCOPT:stop-time=20\r\nfile:///music/a%20b%ff.flac\r\nrtsp://a.invalid",
            "[playlist]\nFile1=http://radio.invalid/a?b=%20\nTitle1=Harbour\nLength1=-1\nFile1=file://localhost/a",
        ].map(\.bytes) + [[0xFF, 0xFE] + "/a.flac".bytes.flatMap { [$0, 0] }, "/caf".bytes + [0xE9]]
    }

    func run(_ input: [UInt8]) throws -> Bool {
        guard let playlist = try? read(input) else { return false }
        let tracks = playlist.entries.compactMap(\.track).filter { !$0.isLocalFile || $0.path.isAbsolute }
        var saved = try PlaylistText(TextFile(input))
        try saved.replaceEntries(with: TrackList(tracks))
        let again = try read(saved.bytes).entries.compactMap(\.track)
        try requireEqual(again.map(\.path), as: tracks.map(\.path))
        try requireEqual(again.map(\.span), as: tracks.map(\.span))
        return !tracks.isEmpty
    }

    private func read(_ bytes: [UInt8]) throws -> Playlist {
        try Playlist(TextFile(bytes))
    }
}
