import TactusCommandLine
import TactusControl
import TactusCore

/// The `status` command, which prints the kiosk's playback, audio, display and library state.
enum StatusCommand {
    private static let watch = Option("--watch", help: "Follow changes; with --json, one line for each")

    static let spec = CommandSpec(
        "status", summary: "Show what is playing, and how", options: [.json, watch, .socket],
        examples: ["status", "status --watch --json"]
    ) { call in
        guard call.has(watch) else { return call.report(try call.kiosk().query(["status"]), orLines: lines) }
        var shown: [String] = []
        try call.kiosk().watch(["status", "watch"], for: StatusReply.self) { status in
            let text = call.has(.json) ? [status.jsonText] : lines(for: status)
            if text != shown { call.has(.json) ? CurrentProcess.printLine(text[0]) : Terminal.redraw(text) }
            shown = text
            return true
        }
    }

    static func name(of track: TrackReply) -> String {
        [track.artist, track.title].compactMap { $0 }.joined(separator: " – ")
    }

    private static func lines(for status: StatusReply) -> [String] {
        let library = status.library
        let display = status.display
        let holdings = "\(library.tracks.counted("track")) in \(library.albums.counted("album"))"
        let rows: [(String, [String?])] = [
            ("Source", [status.source == "queue" ? nil : status.source, status.sender]),
            ("Track", [status.track.map(name)]),
            ("Album", [status.track?.album]),
            ("Chapter", [status.chapter]),
            ("State", playback(status)),
            ("Last skipped", [status.lastSkipped?.path, status.lastSkipped?.reason]),
            ("Volume", [String(status.volume), status.muted ? "muted" : nil]),
            ("Sound", sound(status.audio)),
            ("Display", [display.device ?? "none", "\(display.width)x\(display.height)"]),
            ("Time", [status.unattended.awaitsTime ? "unknown; see 'tactus clock show'" : nil]),
            ("Library", [holdings, library.scanning ? "scanning" : nil]),
        ]
        let filled = rows.map { [$0, $1.compactMap { $0 }.joined(separator: ", ")] }.filter { !$0[1].isEmpty }
        return Terminal.columns(filled + status.problems.map { ["Problem", $0] })
    }

    private static func playback(_ status: StatusReply) -> [String?] {
        let times = [status.position, status.duration].compactMap { $0?.clockTime }
        return [
            status.state,
            status.buffering ? "buffering" : nil,
            status.track == nil ? nil : times.joined(separator: " / "),
            status.queue.index.map { "track \($0 &+ 1) of \(status.queue.length)" },
            status.speed == 1 ? nil : "at \(JSON.number(status.speed)) times the speed",
            status.shuffle ? "shuffled" : nil,
            status.repeat == "off" ? nil : "repeating \(status.repeat)",
            status.sleepTimer.map { "sleeping in \($0.clockTime)" },
        ]
    }

    private static func sound(_ audio: AudioReply) -> [String?] {
        let alteration = audio.bitPerfectReason.map { "not bit-perfect: \($0)" }
        return [
            audio.device, audio.rate.map { "\($0) Hz" }, audio.format, audio.dsd == "dop" ? "DoP" : nil,
            audio.delay.map { "\(Int(rounding: $0 * 1000)) ms of delay" },
            audio.problem ?? (audio.bitPerfect ? "bit-perfect" : alteration),
        ]
    }
}
