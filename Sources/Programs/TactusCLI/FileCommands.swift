import TactusAudioEngine
import TactusCommandLine
import TactusCore
import TactusMedia
import TactusText
import TactusWorkerProtocol

/// The commands `probe` and `decode`, which read media files in a worker and need no kiosk.
enum FileCommands {
    private static let output = Option("--output", short: "-o", value: "FILE", help: "The WAV file to write")
    private static let start = Option("--start", value: "SECONDS", help: "Where in the first file to begin")

    static let all: [CommandSpec] = [
        CommandSpec(
            "probe", "FILE", summary: "Show a file's tags and format, and whether it plays",
            details:
                "A file that does not play is an answer, with its reason. It exits with 1 only if there is no file.",
            options: [.json, .config, .stateDirectory],
            examples: ["probe song.flac", "probe book.m4b --json"], run: probe),
        CommandSpec(
            "decode", "FILE…", summary: "Write what playback would produce to a WAV file",
            details: """
                The files are joined without a gap, with no volume or fade, in the first one's rate and channels. \
                Lossless files keep their depth; the rest become 16-bit.
                """,
            options: [output, start],
            examples: ["decode 01.flac 02.flac -o both.wav", "decode a.mp3 -o a.wav --start 83.5"],
            run: decode),
    ]

    private static func probe(_ call: Invocation) throws {
        let path = PathResolver.resolve(call.arguments[0])
        let textDecoder = call.settingsSources().load().textDecoder
        let report = try ProbeReport(probing: path, textDecoder: textDecoder)
        call.report(report.json) { _ in Terminal.columns(rows(of: report)) }
        _ = try Files.info(path)
    }

    private static func rows(of report: ProbeReport) -> [[String]] {
        let tags = report.tags
        let format = [
            report.codec, tags.rate.map { "\($0) Hz" }, tags.bits.map { "\($0)-bit" }, tags.channels.map(describe),
        ]
        let gains = [("track", tags.replayGain.trackGain), ("album", tags.replayGain.albumGain)]
            .compactMap { name, gain in gain.map { "\(name) \($0.formatted(decimals: 2)) dB" } }
        let facts: [(String, String?)] = [
            ("Track", tags.track?.description), ("Disc", tags.disc?.description),
            ("Cover", tags.hasCover ? "embedded" : nil), ("Format", format.compactMap { $0 }.joined(separator: ", ")),
            ("Duration", tags.duration?.clockTime), ("ReplayGain", gains.joined(separator: ", ")),
            (report.isPlayable ? "Problem" : "Cannot play", report.error?.description),
        ]
        let chapters = tags.chapters.map { ("Chapter", "\($0.start.clockTime) \($0.title)") }
        let texts = Tag.allCases.map { ($0.mapping.label.description, tags[$0]) }
        return (texts + facts + chapters).compactMap { name, value in
            value.flatMap { $0.isEmpty ? nil : [name, $0.printable] }
        }
    }

    private static func describe(channels: Int) -> String {
        channels == 1 ? "mono" : channels == 2 ? "stereo" : "\(channels) channels"
    }

    private static func decode(_ call: Invocation) throws {
        guard let target = call[output] else { throw TactusError.usage("name the file to write, as in -o out.wav.") }
        let files = call.arguments.map(Invocation.absolute)
        if files.contains(where: { Files.areSame($0, target) }) {
            throw TactusError.usage("\(target) is one of the files to decode. Name another file to write.")
        }
        let seconds = try call.value(of: start, expected: "a number of seconds, such as 83.5") { text in
            Double(text).flatMap { $0.isFinite && $0 >= 0 ? $0 : nil }
        }
        var damaged: [Path] = []
        try WAVExport.run(files: files, to: target, start: seconds ?? 0) { path, error in
            CurrentProcess.printError("tactus: warning: \(path): \(error)".printable)
            damaged.append(path)
        }
        // A truncated lossy file is common and only a warning, but a lossless file must be decoded exactly.
        for path in damaged where try ProbeReport(probing: path).tags.bits != nil {
            throw TactusError("\(target) holds what could be read, which is not all of \(path).")
        }
    }
}
