import TactusCatalogue
import TactusConversion
import TactusCore
import TactusDecoding
import TactusMedia
import TactusScanning
import TactusWorkerProtocol

extension PlaybackSource {
    /// The path of a file, or nil for a URL.
    var localPath: Path? { if case .file(let path) = self { path } else { nil } }
}

/// A file or a stream that the playback worker has open.
struct OpenTrack {
    let reader: SpanReader
    private let location: PlaybackSource
    private let dsdFormats: [AudioFormat]
    private var tags = FileTags()
    /// The size in bytes of a file on a server that is read by offset.
    private var remoteFileSize: Int64?

    /// - Parameter retriesFirstRequest: See `HTTPOptions.retriesFirstRequest`.
    init(_ item: PlaybackItem, retriesFirstRequest: Bool, progress: @escaping Progress) throws(MediaError) {
        location = item.location
        dsdFormats = item.dsdFormats
        func makeStreamReader(_ url: Path, headers: [String: String], scope: NetworkScope) throws(MediaError)
            -> SpanReader
        {
            var options = StreamDecoder.Options()
            options.http.headers = headers
            options.http.scope = scope
            options.http.memoryLimit = min(96 << 20, Memory.workerLimit / 4)
            options.textDecoder = item.textDecoder
            return SpanReader(try openStream(at: url.description, options: options, progress: progress))
        }
        switch location {
        case .url(let url, let headers, let scope): reader = try makeStreamReader(url, headers: headers, scope: scope)
        case .remoteFile(let url, let scope):
            var options = HTTPOptions()
            options.scope = scope
            options.retriesFirstRequest = retriesFirstRequest
            if let file = try RemoteAudioFile(
                url.description, options: options, dsdFormats: dsdFormats, textDecoder: item.textDecoder,
                progress: progress)
            {
                reader = SpanReader(file.decoder)
                tags = file.tags
                remoteFileSize = file.size
            } else {
                reader = try makeStreamReader(url, headers: [:], scope: scope)
            }
        case .file(let path):
            if let dsd = try DSDDecoder(path, outputFormats: dsdFormats) {
                reader = SpanReader(dsd)
            } else {
                reader = SpanReader(try openDecoder(at: path, progress: progress))
            }
            tags = (try? TagReader(textDecoder: item.textDecoder).readWithoutPictures(path)) ?? tags
        }
    }

    var isRemoteFile: Bool { remoteFileSize != nil }

    /// Whether the decoder reads one HTTP response in sequence, so that it cannot be reused for a seek.
    var isOnNetwork: Bool {
        location.localPath == nil && !isRemoteFile && !(reader.decoder is DownloadedFileDecoder)
    }

    func matches(_ item: PlaybackItem) -> Bool {
        !isOnNetwork && location == item.location && dsdFormats == item.dsdFormats
    }

    /// Returns the track's description before any format conversion, and the limiter that applies its ReplayGain.
    func describe(_ item: PlaybackItem) -> (track: DecodedTrack, limiter: GainLimiter?) {
        // This is read before the duration, so a concurrent scan cannot make an estimate appear exact.
        let isDurationEstimated = reader.decoder.isFrameCountEstimated && item.track.span?.end == nil
        let format = reader.decoder.format
        let streamFormat = StreamFormat(rate: format.rate, channels: format.channels)
        var decoded = DecodedTrack(
            codec: format.codec, sourceFormat: streamFormat, sourceBits: format.bits, format: streamFormat,
            duration: duration(of: item.track.span), chapters: item.track.span == nil ? tags.chapters : [])
        if !item.chapters.isEmpty { decoded.chapters = item.chapters }
        decoded.isDurationEstimated = isDurationEstimated
        decoded.seekability = reader.decoder.seekability
        decoded.bitRate = format.bitRate ?? averageBitRate
        if let carrier = (reader.decoder as? DSDDecoder)?.carrier {
            decoded.dsdFormat = carrier
            // The source rate counts bytes per second, as it does when DSD is converted to PCM.
            decoded.sourceFormat.rate = carrier.rate * (carrier.dsd?.bitsPerSample ?? 8) / 8
            return (decoded, nil)
        }
        let gains = loadGains(for: item)
        decoded.gain = item.replayGain.gain(for: gains)
        decoded.speed = item.speed
        let peak = item.replayGain.selectGain(from: gains)?.peak ?? 1
        return (decoded, GainLimiter(gain: decoded.gain, statedPeak: peak, headerGain: format.headerGain))
    }

    /// Returns the encoding of `block`, which the decoder has just produced.
    func getEncoding(of block: SampleBlock, previous: SourceEncoding) -> SourceEncoding {
        let format = reader.decoder.currentFormat
        return SourceEncoding(
            codec: format.codec, format: StreamFormat(rate: block.rate, channels: block.channels), bits: format.bits,
            bitRate: format.bitRate ?? previous.bitRate)
    }

    func duration(of span: Track.Span?) -> Double? {
        let frameCount = span?.end != nil && reader.decoder.isFrameCountEstimated ? nil : reader.decoder.frameCount
        let fileDuration = frameCount.map { Double($0) / Double(reader.decoder.format.rate) }
        return [fileDuration, span?.end].compactMap { $0 }.min().map { max(0, $0 - (span?.start ?? 0)) }
    }

    private func loadGains(for item: PlaybackItem) -> FileTags.ReplayGain {
        guard item.replayGain.mode != .off, let path = location.localPath else { return tags.replayGain }
        var gains = item.track.span.map { tags.replayGain(of: $0, in: path) } ?? tags.replayGain
        if gains.isEmpty, let catalogue = item.replayGain.catalogue, let version = FileVersion(of: path) {
            gains = (try? LoudnessTable(catalogue, access: .read).gains(of: item.track, version: version)) ?? gains
        }
        return gains
    }

    private var averageBitRate: Int? {
        guard let seconds = duration(of: nil), seconds > 0,
            let size = remoteFileSize ?? location.localPath.flatMap({ try? Files.info($0).size })
        else { return nil }
        return Int(rounding: 8 * Double(size) / seconds)
    }
}
