import TactusCore
import TactusMedia
import TactusText

/// The result of probing a file: its tags, and whether the playback decoder can decode it.
package struct ProbeReport: Equatable, Codable, Sendable {
    /// The file's tags. If the file is playable, the duration and format are the decoder's.
    package var tags = FileTags()
    package var codec: String?
    package var isPlayable = false
    /// The reason why the file does not play, or not to its end.
    package var error: TactusError?

    package init() {}

    /// Probes `path` in a new worker. Blocks until the worker replies, exits, or reports no progress for `timeout`.
    package init(
        probing path: Path, textDecoder: TextDecoder = .standard, program: Path = Worker.defaultProgram,
        timeout: Duration = .seconds(30)
    ) throws(TactusError) {
        let worker = try Worker(program: program, mode: .probe, arguments: [path, Path(textDecoder.codePage)])
        defer { withExtendedLifetime(worker) {} }
        let channel = WorkerChannel(worker.socket)
        self.init()
        do {
            while let message = try channel.receive(timeout: timeout) {
                guard message.kind == Message.report.rawValue else { continue }
                self = try message.decode(Self.self)
                return
            }
            error = TactusError("reading it stalled", code: .timedOut)
        } catch {
            self.error = TactusError("the decoder crashed on it", code: .workerCrashed)
        }
    }

    /// The message kinds that `probe` mode sends.
    package enum Message: UInt8 { case progress, report }
}

extension ProbeReport: JSONConvertible {
    package var json: JSON {
        let fields: JSON = [
            "track": tags.track, "disc": tags.disc,
            "compilation": tags.isCompilation, "has_cover": tags.hasCover, "codec": codec, "rate": tags.rate,
            "channels": tags.channels, "bits": tags.bits, "duration": tags.duration, "playable": isPlayable,
            "problem": error?.description,
            "chapters": tags.chapters.map { ["title": $0.title, "start": $0.start] as JSON },
            "replay_gain": [
                "track_gain": tags.replayGain.trackGain, "track_peak": tags.replayGain.trackPeak,
                "album_gain": tags.replayGain.albumGain, "album_peak": tags.replayGain.albumPeak,
            ] as JSON,
        ]
        return .object(Tag.allCases.reduce(into: fields.object ?? [:]) { $0[$1.rawValue] = tags[$1].json })
    }
}
