import TactusCommandLine
import TactusControl

/// The commands for the history, the favourites and random music.
enum ListeningCommands {
    static let all: [CommandSpec] = [
        makeAlbumList("recent", summary: "List the albums that were added last"),
        makeAlbumList("unheard", summary: "List a few albums that have not been played for long"),
        .forwardingPaths("library shuffle", summary: "Shuffle all the music, without the audiobooks"),
        .forwardingPaths("library random", summary: "Play a random album"),
        .listing(
            "library history", summary: "List what was played, the latest first", key: "tracks",
            emptyText: "Nothing has been played."
        ) { (track: TrackReply) in track.columns },
        .forwarded("library clear-history", summary: "Forget what was played"),
        CommandSpec(
            "favourite list", summary: "List the favourite tracks, albums and stations", options: [.json, .socket],
            examples: ["favourite list"], run: listFavourites),
        .forwardingPaths(
            "favourite add", "PATH…", summary: "Make favourites of tracks, of the albums in a folder, or of stations",
            examples: ["favourite add song.flac"]),
        .forwardingPaths(
            "favourite remove", "PATH…", summary: "Take them out of the favourites",
            examples: ["favourite remove song.flac"]),
        .forwardingPaths("favourite play", summary: "Play the favourite tracks and albums"),
    ]

    private static func makeAlbumList(_ name: String, summary: String) -> CommandSpec {
        .listing("library \(name)", summary: summary, key: "albums") { (album: AlbumReply) in album.columns }
    }

    private struct Favourites: Encodable {
        let tracks: [TrackReply]
        let albums: [AlbumReply]
        let stations: [StationReply]
    }

    private static func listFavourites(_ call: Invocation) throws {
        let rows: [FavouriteReply] = try call.fetchRows(["favourite", "list"])
        let all = Favourites(
            tracks: rows.compactMap(\.track), albums: rows.compactMap(\.album), stations: rows.compactMap(\.station))
        call.report(all) { _ in
            var lines: [[String?]] = all.tracks.map { ["track", $0.title, $0.artist, $0.path] }
            lines += all.albums.map { ["album"] + $0.columns }
            lines += all.stations.map { ["station", $0.name, nil, $0.url] }
            return rows.isEmpty ? ["No favourites."] : Terminal.columns(lines.map { $0.map { $0 ?? "" } })
        }
    }
}
