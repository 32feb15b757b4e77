import Glibc
import TactusCatalogue
import TactusConversion
import TactusCore
import TactusDecoding
import TactusMedia

/// The job that measures the loudness of each track without a row in `LoudnessTable`, at idle priority.
final class LoudnessAnalyzer {
    /// The gain before measurement. Lossy codecs exceed full scale, and the peak must not be clipped.
    private static let headroom = 0.25

    private let context: JobContext
    private var lastReport = Duration.uptime

    init(_ context: JobContext) { self.context = context }

    func run() throws {
        guard let catalogue = context.job.catalogue else { return }
        ScanProgressReporter.lowerPriority()
        let table = try LoudnessTable(catalogue, access: .write)
        try table.removeOrphanedRows()
        var lastID = 0
        while case let batch = try table.unmeasuredTracks(after: lastID, in: context.job.roots), !batch.isEmpty {
            for (id, track) in batch {
                lastID = id
                if let reason = try context.exclusionReason(toOpening: track.path) {
                    if reason == LibraryJob.crashReason { try table.store(nil, for: id) }
                    continue
                }
                do {
                    let version = FileVersion(of: track.path)
                    try table.store(try measure(track), for: id, version: version)
                } catch let error as MediaError {
                    switch error {
                    case .interrupted: throw error
                    // The track stays unmeasured, so that a later run retries it.
                    case .unreadable, .changed: continue
                    default: try table.store(nil, for: id)
                    }
                }
            }
        }
    }

    /// Returns the integrated loudness and sample peak of `track`, or nil if it has ReplayGain tags or is silent.
    private func measure(_ track: Track) throws(MediaError) -> (lufs: Double, peak: Double)? {
        guard sendHeartbeat() else { throw .interrupted }
        let tags = try TagReader().readWithoutPictures(track.path)
        guard (track.span.map { tags.replayGain(of: $0, in: track.path) } ?? tags.replayGain).isEmpty else {
            return nil
        }
        let reader = SpanReader(try openDecoder(at: track.path, progress: sendHeartbeat))
        try reader.select(from: track.span?.start ?? 0, to: track.span?.end)
        let format = reader.decoder.format
        let converter = Converter(rate: format.rate, channels: min(format.channels, 2))
        guard let meter = LoudnessMeter(rate: converter.rate, channels: converter.channels) else { return nil }
        do throws(MediaError) {
            while let block = try reader.read() {
                meter.add(converter.convert(block, gain: Self.headroom))
                guard sendHeartbeat() else { throw .interrupted }
            }
        } catch {
            // The decodable part of a damaged file is measured.
            guard error == .truncated || error == .damaged else { throw error }
        }
        return meter.result.map { ($0.lufs - 20 * log10(Self.headroom), $0.peak / Self.headroom) }
    }

    /// Sends a progress reply at most every 2 s. Returns false if the kiosk has closed the connection.
    private func sendHeartbeat() -> Bool {
        guard .uptime - lastReport > .seconds(2) else { return true }
        lastReport = .uptime
        return (try? context.send(.progress(ScanProgress()))) != nil
    }
}
