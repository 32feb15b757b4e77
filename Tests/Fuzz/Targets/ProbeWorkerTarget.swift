import TactusCore
import TactusMedia
import TactusWorkerProtocol

/// A probing worker's report.
struct ProbeWorkerTarget: FuzzTarget {
    init(directory: Path) {}

    var seeds: [[UInt8]] {
        var report = ProbeReport()
        report.codec = "flac"
        report.tags.title = "Größe"
        report.tags.date = "2019-01"
        report.tags.track = 1
        report.tags.duration = 1.5
        report.tags.rate = 8000
        report.tags.chapters = DecodedTrack.sample.chapters
        report.tags.replayGain.trackGain = -3.5
        report.tags.replayGain.trackPeak = 0.9
        return [report.line]
    }

    func run(_ input: [UInt8]) throws -> Bool {
        guard let report = try? WorkerMessage(kind: 1, payload: input).decode(ProbeReport.self) else { return false }
        _ = (report.tags.year, report.tags.duration?.clockTime, report.tags.duration?.formatted(decimals: 3))
        try require(ReplayGainOptions(mode: .album).gain(for: report.tags.replayGain).isFinite, "a gain is finite")
        try requireEqual(try JSON(parsing: report.json.description.utf8), as: report.json)
        return true
    }
}
