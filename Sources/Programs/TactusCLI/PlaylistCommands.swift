import TactusCommandLine
import TactusControl
import TactusCore

/// The `playlist` commands, which list, play and edit playlists through the running kiosk.
enum PlaylistCommands {
    private static let replace = Option("--replace", help: "Overwrite a saved playlist of that name")

    static let all: [CommandSpec] = [
        .listing("playlist list", summary: "List saved playlists, and those among the music", key: "playlists") {
            (playlist: PlaylistReply) in [playlist.name, String(playlist.entries), playlist.path]
        },
        CommandSpec(
            "playlist show", "NAME | FILE", summary: "List a playlist's tracks, and the entries that cannot be played",
            options: [.json, .socket], examples: ["playlist show Sunday", "playlist show album.cue"], run: show),
        CommandSpec(
            "playlist play", "NAME", summary: "Replace the queue with a playlist", options: [.socket],
            examples: ["playlist play Sunday"]
        ) {
            try $0.send(["playlist", "play", playlist(in: $0)])
        },
        CommandSpec(
            "playlist save", "NAME", summary: "Save the queue as a playlist", options: [replace, .socket],
            examples: ["playlist save Sunday"]
        ) { try $0.send(["playlist", "save"] + $0.arguments + ($0.has(replace) ? ["replace"] : [])) },
        CommandSpec(
            "playlist add", "NAME PATH…", summary: "Add to a saved playlist, making it if need be", options: [.socket],
            examples: ["playlist add Sunday *.flac"]
        ) { try $0.send(["playlist", "add", $0.arguments[0]], paths: $0.arguments.dropFirst()) },
        .forwarded(
            "playlist remove", "NAME POSITION", summary: "Remove what 'playlist show' has at a position, from 0",
            examples: ["playlist remove Sunday 2"]),
        .forwarded(
            "playlist move", "NAME FROM TO", summary: "Move a track to another position",
            examples: ["playlist move Sunday 4 0"]),
        .forwarded(
            "playlist rename", "NAME NEW-NAME", summary: "Rename a saved playlist",
            examples: ["playlist rename Sunday Brunch"]),
        .forwarded("playlist delete", "NAME", summary: "Delete a saved playlist", examples: ["playlist delete Brunch"]),
    ]

    /// Returns the first argument as an absolute path if it is an existing playlist file, or else unchanged as a name.
    private static func playlist(in call: Invocation) -> Path {
        let argument = call.arguments[0]
        return !argument.fileExtension.isEmpty && Files.exists(argument) ? CurrentProcess.absolute(argument) : argument
    }

    private struct Contents: Encodable {
        var tracks: [TrackReply] = []
        var problems: [FileErrorReply] = []
    }

    private static func show(_ call: Invocation) throws {
        var contents = Contents()
        for row: PlaylistEntryReply in try call.fetchRows(["playlist", "show"], [playlist(in: call)]) {
            switch row {
            case .track(let track): contents.tracks.append(track)
            case .problem(let problem): contents.problems.append(problem)
            }
        }
        call.report(contents) { _ in
            let tracks = contents.tracks.enumerated().map { position, track in
                [String(position), track.duration?.clockTime ?? "", track.title, track.artist ?? ""]
            }
            return Terminal.columns(tracks)
                + zip(tracks.count..., contents.problems).map { "\($0)  Skipped \($1.path): \($1.reason)".printable }
        }
        if contents.tracks.isEmpty, let reason = contents.problems.first?.reason {
            throw TactusError("nothing in '\(call.arguments[0])' can be played: \(reason).")
        }
    }
}
