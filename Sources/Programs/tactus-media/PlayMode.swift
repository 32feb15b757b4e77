import CSystem
import TactusCore
import TactusDecoding
import TactusWorkerProtocol
import TactusWorkerSandbox

/// The request loop of `play` mode. PlaybackProtocol.swift describes the messages.
final class PlaybackServer {
    private let sandbox: FileSandbox?
    private let connection = PlayerConnection()
    /// The last input, which stays open for a seek or for the next track of a CUE image.
    private var source: OpenTrack?
    private lazy var pipeline = PCMPipeline { [connection] in connection.queue($0, channels: $1) }
    private var isFirstRequest = true

    init(sandbox: FileSandbox?) { self.sandbox = sandbox }

    /// Decodes tracks until the socket closes.
    func run() {
        // By default glibc trims the heap after each message and faults it in for the next, which costs 14% of the CPU time.
        mallopt(M_TRIM_THRESHOLD, 1 << 20)
        mallopt(M_MMAP_THRESHOLD, 1 << 20)
        while let request = connection.nextRequest() {
            defer { isFirstRequest = false }
            if needsRestart(for: request) {
                if case .append = request { pipeline.finish() }
                return connection.requestRestart()
            }
            switch request {
            case .play(let item):
                pipeline.reset()
                // Acknowledges the request, so the player knows that the worker is not stuck in a cancelled job.
                connection.send(.progress)
                play(item, mayReuseSource: item.start > 0 || item.track.span != nil)
            case .append(let item):
                // A connection that drops between two tracks of a server must not skip the second.
                play(item, mayReuseSource: item.track.span != nil, retriesFirstRequest: source?.isRemoteFile == true)
            case .finish:
                pipeline.finish()
                source = nil
                connection.send(.finished)
            case .stop:
                source = nil
                pipeline.reset()
                connection.send(.progress)
            }
        }
    }

    /// Whether `request` needs a file that only a new worker's sandbox allows, such as one on a new mount.
    private func needsRestart(for request: PlaybackRequest) -> Bool {
        switch request {
        case .play(let item), .append(let item):
            let catalogue = item.replayGain.mode == .off ? nil : item.replayGain.catalogue
            return [item.location.localPath, catalogue].compactMap { $0 }.contains {
                sandbox?.needsRestart(toRead: $0, mayHaveNewPaths: !isFirstRequest) == true
            }
        case .finish, .stop: return false
        }
    }

    private func play(_ item: PlaybackItem, mayReuseSource: Bool, retriesFirstRequest: Bool = false) {
        // Opening a station or a sleeping drive can take seconds, so the pipeline's buffered tail is sent first.
        if !item.overlaps { pipeline.releaseTail() }
        do throws(MediaError) {
            if !mayReuseSource || source?.matches(item) != true {
                source = nil
                source = try OpenTrack(item, retriesFirstRequest: retriesFirstRequest) { [connection] in
                    connection.reportProgress()
                }
            }
            if let source { try decode(item, from: source) }
            connection.send(.ended(error: nil))
        } catch .interrupted {
            if source?.isOnNetwork == true { source = nil }
        } catch {
            source = nil
            connection.send(.ended(error: TactusError(error)))
        }
    }

    private func decode(_ item: PlaybackItem, from source: OpenTrack) throws(MediaError) {
        let decoder = source.reader.decoder
        let span = item.track.span
        try source.reader.select(
            from: (span?.start ?? 0) + (decoder.seekability == .live ? 0 : item.start), to: span?.end)
        let (description, limiter) = source.describe(item)
        var decoded = pipeline.begin(description, as: item, limiter: limiter)
        connection.send(.started(decoded))
        defer { pipeline.endTrack(filterTail: decoder.readFilterTail()) }
        var title: String?
        var isEmpty = true
        while let block = try source.reader.read() {
            if let liveTitle = decoder.liveTitle, liveTitle != title {
                title = liveTitle
                connection.send(.liveTitle(liveTitle))
            }
            if decoded.dsdFormat == nil, case let encoding = source.getEncoding(of: block, previous: decoded.encoding),
                encoding != decoded.encoding
            {
                decoded.encoding = encoding
                connection.send(.encoding(encoding))
            }
            pipeline.process(block)
            if source.isOnNetwork { connection.flush() }
            if let duration = source.duration(of: span),
                abs(duration - (decoded.duration ?? 0)) > 0.01
                    || decoded.isDurationEstimated && !decoder.isFrameCountEstimated
            {
                pipeline.extendDuration(by: duration - (decoded.duration ?? 0))
                decoded.duration = duration
                decoded.isDurationEstimated = false
                connection.send(.duration(duration))
            }
            isEmpty = false
            guard connection.reportProgress() else { throw .interrupted }
        }
        if isEmpty, item.start == 0 { throw .noSamples }
    }
}
