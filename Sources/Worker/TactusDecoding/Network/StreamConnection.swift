import CFFmpeg
import TactusConversion
import TactusCore
import TactusWorkerProtocol

/// One connection to a station or a recording, with its demuxer and decoder.
final class StreamConnection {
    /// The size from which a response without range support is not a recording. Live servers may state such sizes.
    private static let maxPlausibleSize: Int64 = 1 << 30
    /// The most entries of a station's playlist that are tried.
    private static let maxCandidates = 200
    /// The furthest that a seek target may exceed an estimated length and still be treated as a seek to the end.
    private static let maxOvershootSeconds: Int64 = 120

    let seekability: Seekability

    private let input: NetworkInput
    private let packets: PacketDecoder
    private let titles: StreamTitleTracker
    private var formatTracker: StreamFormatTracker
    private let timeout: Duration
    private let canSeek: Bool
    /// The timestamp of the first frame, in frames.
    private let origin: Int64
    private let openTime = Duration.uptime
    private var pending: SampleBlock?
    /// The first frame of the next block.
    private var position: Int64 = 0
    private var firstRequestedFrame: Int64 = 0

    /// Connects to `address`, or to the first working entry if it is an M3U or PLS playlist.
    static func open(_ address: String, options: StreamDecoder.Options, progress: @escaping Progress)
        throws(MediaError) -> StreamConnection
    {
        var httpOptions = options.http
        var lastSession: HTTPSession?
        func makeSession() throws(MediaError) -> HTTPSession {
            // The first host decides the scope of a playlist's entries too.
            httpOptions.scope = lastSession?.scope ?? httpOptions.scope
            let session = try HTTPSession(firstURL: address, options: httpOptions, progress: progress)
            lastSession = session
            return session
        }
        func connect(to url: String, demuxerName: String?) throws(MediaError) -> StreamConnection {
            let input = try NetworkInput(url, session: makeSession(), textDecoder: options.textDecoder)
            return try StreamConnection(input, timeout: options.http.timeout, demuxerName: demuxerName)
        }

        var candidates = [address][...]
        var triedURLs = Set<String>()
        var lastError = MediaError.notAudio
        while let url = candidates.popFirst() {
            guard triedURLs.insert(url).inserted else { continue }
            guard triedURLs.count <= maxCandidates else {
                throw .limitExceeded("none of the first \(maxCandidates) servers in the station's list plays")
            }
            do { return try connect(to: url, demuxerName: nil) } catch { lastError = error }
            let mayBePlaylist = lastError == .notAudio || lastError == .connectionLost
            if mayBePlaylist, let playlist = try? WebPlaylist(at: url, session: makeSession()) {
                if playlist.isHLS {
                    // FFmpeg detects HLS by content only if the URL's extension or the MIME type agrees.
                    do { return try connect(to: url, demuxerName: "hls") } catch { lastError = error }
                } else {
                    candidates = playlist.tracks.map(\.path.description) + candidates
                    lastError = .notAudio
                }
            }
            if lastError == .interrupted { break }
        }
        throw lastError
    }

    private init(_ input: NetworkInput, timeout: Duration, demuxerName: String?) throws(MediaError) {
        let demuxer = try Demuxer(input, format: demuxerName)
        titles = StreamTitleTracker(of: demuxer, from: input)
        packets = try PacketDecoder(demuxer)
        guard let first = try packets.nextFrame(progress: { true }) else { throw .notAudio }
        self.input = input
        formatTracker = StreamFormatTracker(
            packets, firstBlock: first.block, icyHeader: input.stream.transfer.getHeader("icy-br"))
        pending = first.block
        origin = demuxer.frames(inTicks: first.timestamp ?? 0, rate: first.block.rate)
        let context = demuxer.context.pointee
        if String(cString: context.iformat.pointee.name) == "hls" {
            // The timeout is longer for HLS, since a live playlist delivers no data between segments.
            self.timeout = timeout * 3
            canSeek = true
            seekability = context.duration > 0 ? .seekable : .live
        } else {
            self.timeout = timeout
            canSeek = input.stream.isSeekable
            let size = input.stream.size ?? 0
            seekability =
                input.stream.isICY
                ? .live : size > 0 && (size < Self.maxPlausibleSize || canSeek) ? .seekable : .sequential
        }
    }

    /// The format of the latest block for a station, and of the first block for a recording.
    var format: SourceFormat { formatTracker.format }
    var age: Duration { .uptime - openTime }
    var frameCount: Int64? { seekability == .seekable ? packets.demuxer.length(rate: format.rate) : nil }
    var isFrameCountEstimated: Bool { seekability == .seekable && packets.demuxer.isLengthEstimated }
    var title: String? { titles.current }
    var stationName: String { titles.stationName }

    /// Whether nil from `read()` means the end of the content, and not a station's lost connection.
    var hasEnded: Bool {
        seekability == .seekable
            || seekability == .sequential && (input.stream.transfer.hasLastChunk || !mayBeBroadcast)
    }

    func read() throws(MediaError) -> SampleBlock? {
        while true {
            input.beginStep(timeout: timeout)
            titles.update()
            do {
                if pending == nil { pending = try packets.nextFrame(progress: { true })?.block }
            } catch {
                guard error != .interrupted, isPastLastPacket else { throw error }
            }
            // A response that arrives hardly faster than real time is live, so skipping into it would only add delay.
            let isSlow = age.seconds > max(2, Double(position / Int64(format.rate)) / 4)
            if seekability == .sequential, isSlow { firstRequestedFrame = 0 }
            guard let block = pending.take() else { return nil }
            if seekability != .seekable { formatTracker.update(with: block, from: packets) }
            defer { position += Int64(block.frameCount) }
            if let part = block.clipped(to: firstRequestedFrame..<Int64.max, startingAt: position) { return part }
        }
    }

    /// Whether a read error can be ignored. Some demuxers fail on the tag or the end that follows the last packet.
    private var isPastLastPacket: Bool {
        seekability != .live && !mayBeBroadcast && packets.demuxer.context.pointee.pb?.pointee.error == 0
    }

    private var mayBeBroadcast: Bool {
        ["aac", "ac3", "flac", "hls", "mp3", "mpegts", "ogg", "wav"].contains(
            String(cString: packets.demuxer.context.pointee.iformat.pointee.name))
    }

    /// Makes `frame` the first frame of a connection that has not been read. Without range requests, the frames before
    /// it are decoded and dropped.
    func skip(to frame: Int64) throws(MediaError) {
        firstRequestedFrame = frame
        // FFmpeg derives byte offsets from the estimate, so a position beyond it is reached only by reading.
        if isFrameCountEstimated, let frameCount, (frame - frameCount) / Int64(format.rate) > Self.maxOvershootSeconds {
            return
        }
        // A lossy codec needs the packets before the target to rebuild its state.
        let near = min(frame, frameCount ?? frame) - Int64(format.rate)
        guard near > 0, canSeek, seekability == .seekable else { return }
        let demuxer = packets.demuxer
        input.beginStep(timeout: timeout * 6)
        guard packets.seek(toTimestamp: demuxer.ticks(inFrames: origin + near, rate: format.rate)) else {
            throw .rangeNotSupported
        }
        let first = try packets.nextFrame(progress: { true })
        pending = first?.block
        position = first?.timestamp.map { demuxer.frames(inTicks: $0, rate: format.rate) - origin } ?? near
    }
}
