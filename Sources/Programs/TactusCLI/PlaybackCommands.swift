import TactusCommandLine
import TactusControl
import TactusCore
import TactusMedia
import TactusText

/// The commands for transport, volume and play modes.
enum PlaybackCommands {
    private static let switches = ["on", "off", "toggle"]

    static let all: [CommandSpec] = [
        StatusCommand.spec,
        .forwardingPaths(
            "play", "[PATH…]", summary: "Play on, or replace the queue and play",
            details:
                "A path is a file, a playlist, a stream's URL, or a folder, which gives all beneath it in album order.",
            examples: ["play", "play /srv/music/Jazz"]),
        .forwarded("pause", summary: "Pause"),
        .forwarded("toggle", summary: "Pause if playing, else play"),
        .forwarded("resume", summary: "Take the sound back from a phone, and play on in the queue"),
        .forwarded("stop", summary: "Stop"),
        .forwarded("next", summary: "Go to the next track"),
        .forwarded("previous", summary: "Go to the previous track, or restart this one after its first 3 s"),
        .forwarded(
            "seek", "PLACE", summary: "Move within the track",
            examples: ["seek 1:23", "seek +30", "seek -10", "seek 50%"]),
        CommandSpec(
            "volume", "[LEVEL]", summary: "Set or print the volume, from 0 to 100",
            details: "A level above volume.max is clamped.", options: [.json, .socket],
            examples: ["volume 40", "volume +5"]
        ) { call in
            let kiosk = try call.kiosk()
            if !call.arguments.isEmpty { try kiosk.call(["volume"] + call.arguments) }
            let volume = try kiosk.query(["status"], for: StatusReply.self).volume
            call.report(["volume": volume]) { _ in call.arguments.isEmpty ? [volume.description] : [] }
        },
        CommandSpec(
            "speed", "[RATIO]", summary: "Set or print the speed of the audiobook that is playing, from 0.5 to 3",
            details: "The pitch stays, and each book keeps its own speed.", options: [.json, .socket],
            examples: ["speed 1.25"]
        ) { call in
            let kiosk = try call.kiosk()
            if !call.arguments.isEmpty { try kiosk.call(["speed"] + call.arguments) }
            let speed = try kiosk.query(["status"], for: StatusReply.self).speed
            call.report(["speed": speed]) { _ in call.arguments.isEmpty ? [JSON.number(speed).description] : [] }
        },
        .forwarded(
            "mute", "[on|off]", summary: "Mute or unmute", examples: ["mute", "mute off"], completions: switches),
        .forwarded(
            "shuffle", "[on|off]", summary: "Play the queue in a random order", examples: ["shuffle on"],
            completions: switches),
        .forwarded(
            "repeat", "off|one|all", summary: "Repeat the track or the queue", examples: ["repeat all"],
            completions: ["off", "one", "all"]),
        .forwarded(
            "sleep", "MINUTES|chapter|off",
            summary: "Fade out and pause after a while, or pause where the chapter ends",
            examples: ["sleep 30", "sleep 1.5h", "sleep chapter", "sleep off"],
            completions: ["chapter", "off"]),
    ]
}

extension Invocation {
    /// Makes `path` absolute, since the kiosk has another working directory. A URL or a media id is unchanged.
    static func absolute(_ path: Path) -> Path {
        MediaID(location: path) != nil ? path : PathResolver.resolve(CurrentProcess.absolute(path))
    }

    /// Sends `route` with `paths` made absolute, and prints the paths that the kiosk skipped.
    func send(_ route: [Path], paths: ArraySlice<Path> = []) throws {
        // `version` detects a hung kiosk quickly. The request needs a long timeout for a large directory on a slow drive.
        let kiosk = try kiosk()
        try kiosk.call(["version"])
        let reply = try kiosk.exchange(
            route + paths.map(Self.absolute), for: AdditionReply.self, timeout: .seconds(600))
        for reason in reply.result?.skipped ?? [] {
            CurrentProcess.printError("tactus: skipped \(reason)".printable)
        }
    }
}
