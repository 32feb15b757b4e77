import CFFmpeg

/// The source of a demuxer's bytes.
protocol DemuxerInput: AnyObject {
    /// The URL that FFmpeg associates with the input, or an empty string for a file.
    var address: String { get }
    var options: [String: String] { get }
    func prepare(_ context: UnsafeMutablePointer<AVFormatContext>)
    /// Returns the error for an FFmpeg status, or nil if the status only marks the end of the audio.
    func makeError(for status: Int32) -> MediaError?
}

/// An FFmpeg format context, which reads the packets of one audio stream.
final class Demuxer {
    let ffmpeg: FFmpeg
    let context: UnsafeMutablePointer<AVFormatContext>
    let stream: UnsafeMutablePointer<AVStream>

    /// Receives each ID3 tag in an MPEG transport stream, and the comment block of each further link in Ogg FLAC.
    var onTimedTag: ([UInt8]) -> Void = { _ in }

    private let input: any DemuxerInput
    private var packet: UnsafeMutablePointer<AVPacket>?

    /// - Parameter format: The demuxer's name, or nil to probe. Either way, `input.options` must allow the format.
    init(_ input: any DemuxerInput, format: String?) throws(MediaError) {
        let ffmpeg = try FFmpeg.load()
        var opened = ffmpeg.avformat_alloc_context()
        opened.map(input.prepare)
        let known = format.flatMap { ffmpeg.av_find_input_format($0) }
        let status = ffmpeg.withDictionary(input.options) {
            ffmpeg.avformat_open_input(&opened, input.address, known, &$0)
        }
        guard status >= 0, let context = opened else {
            throw input.makeError(for: status) ?? .noSamples
        }
        guard let stream = Self.findAudio(in: context, ffmpeg) else {
            ffmpeg.avformat_close_input(&opened)
            throw input.makeError(for: FFMPEG_INVALID_DATA) ?? .noSamples
        }
        self.ffmpeg = ffmpeg
        self.input = input
        self.context = context
        self.stream = stream
        packet = ffmpeg.av_packet_alloc()
    }

    deinit {
        var closing = Optional(context)
        ffmpeg.avformat_close_input(&closing)
        ffmpeg.av_packet_free(&packet)
    }

    /// Returns the next audio packet, which is valid until the next call, or nil at the end.
    func nextPacket() throws(MediaError) -> UnsafeMutablePointer<AVPacket>? {
        repeat {
            ffmpeg.av_packet_unref(packet)
            let status = ffmpeg.av_read_frame(context, packet)
            if status < 0, let error = input.makeError(for: status) { throw error }
            if status < 0 { return nil }
            if let read = packet?.pointee, context.pointee.streams[Int(read.stream_index)]?.holdsTag(read) == true {
                onTimedTag(Array(UnsafeBufferPointer(start: read.data, count: Int(read.size))))
            }
        } while packet?.pointee.stream_index != stream.pointee.index
        return packet
    }

    /// Seeks to a packet at or before `timestamp`, and returns whether that succeeded.
    func seek(toTimestamp timestamp: Int64) -> Bool {
        ffmpeg.av_seek_frame(context, stream.pointee.index, timestamp, AVSEEK_FLAG_BACKWARD) >= 0
    }

    func frames(inTicks ticks: Int64, rate: Int) -> Int64 {
        let frames = ffmpeg.av_rescale_q(ticks, stream.pointee.time_base, AVRational(num: 1, den: Int32(rate)))
        return min(max(frames, -Self.maxTimestamp), Self.maxTimestamp)
    }

    func ticks(inFrames frames: Int64, rate: Int) -> Int64 {
        let ticks = ffmpeg.av_rescale_q(frames, AVRational(num: 1, den: Int32(rate)), stream.pointee.time_base)
        return min(max(ticks, -Self.maxTimestamp), Self.maxTimestamp)
    }

    /// Returns the stated or estimated length, in frames at `rate`.
    func length(rate: Int) -> Int64? {
        if stream.pointee.duration > 0 { return frames(inTicks: stream.pointee.duration, rate: rate) }
        let microseconds = context.pointee.duration
        return microseconds > 0 ? Int64(Double(min(microseconds, Self.maxTimestamp)) / 1e6 * Double(rate)) : nil
    }

    var isLengthEstimated: Bool { context.pointee.duration_estimation_method == AVFMT_DURATION_FROM_BITRATE }

    func metadata(_ key: String) -> String? {
        ffmpeg.value(of: key, in: context.pointee.metadata) ?? ffmpeg.value(of: key, in: stream.pointee.metadata)
    }

    /// Returns a tag and removes it. FFmpeg would otherwise append the next song's value to it.
    func takeMetadata(_ key: String) -> String? {
        guard let value = metadata(key) else { return nil }
        _ = ffmpeg.av_dict_set(&context.pointee.metadata, key, nil, 0)
        _ = ffmpeg.av_dict_set(&stream.pointee.metadata, key, nil, 0)
        return value
    }

    /// A bound above any real timestamp, small enough that sums cannot overflow.
    private static let maxTimestamp: Int64 = 1 << 58

    private static func findAudio(in context: UnsafeMutablePointer<AVFormatContext>, _ ffmpeg: FFmpeg)
        -> UnsafeMutablePointer<AVStream>?
    {
        let video = context.streams.filter { $0.pointee.codecpar.pointee.codec_type == AVMEDIA_TYPE_VIDEO }
        // FFmpeg would decode every cover and video stream just to learn its size.
        for stream in video {
            stream.pointee.codecpar.pointee.codec_type = AVMEDIA_TYPE_DATA
            stream.pointee.codecpar.pointee.codec_id = AV_CODEC_ID_NONE
        }
        _ = ffmpeg.avformat_find_stream_info(context, nil)
        let best = ffmpeg.av_find_best_stream(context, AVMEDIA_TYPE_AUDIO, -1, -1, nil, 0)
        let audio = context.streams.filter { $0.pointee.codecpar.pointee.codec_type == AVMEDIA_TYPE_AUDIO }
        let movingVideo = video.filter { $0.pointee.disposition & AV_DISPOSITION_ATTACHED_PIC == 0 }
        let variants = HLSVariantSelector(
            context: context, ffmpeg: ffmpeg, videoStreamIndexes: Set(movingVideo.map(\.pointee.index)))
        let chosen = variants.selectStream(from: audio) ?? audio.first { $0.pointee.index == best } ?? audio.first
        for stream in context.streams where stream != chosen && !context.isTagStream(stream, beside: chosen) {
            stream.pointee.discard = AVDISCARD_ALL
        }
        return chosen
    }
}

extension UnsafeMutablePointer<AVFormatContext> {
    /// Whether `stream` holds the timed tags of the variant of `audioStream`. Enabling another HLS variant's tags would
    /// download that whole variant.
    fileprivate func isTagStream(
        _ stream: UnsafeMutablePointer<AVStream>, beside audioStream: UnsafeMutablePointer<AVStream>?
    ) -> Bool {
        guard stream.isTimedID3, let own = audioStream?.pointee.index, abs(stream.pointee.index - own) == 1 else {
            return false
        }
        return programs.contains { Set($0.streamIndexes).isSuperset(of: [own, stream.pointee.index]) }
    }

    var programs: [AVProgram] { (0..<Int(pointee.nb_programs)).compactMap { pointee.programs[$0]?.pointee } }
    var streams: [UnsafeMutablePointer<AVStream>] { (0..<Int(pointee.nb_streams)).compactMap { pointee.streams[$0] } }
}

extension AVProgram {
    var streamIndexes: [Int32] {
        UnsafeBufferPointer(start: stream_index, count: Int(nb_stream_indexes)).map { Int32(clamping: $0) }
    }
}

extension UnsafeMutablePointer<AVStream> {
    fileprivate var isTimedID3: Bool { pointee.codecpar.pointee.codec_id == AV_CODEC_ID_TIMED_ID3 }

    fileprivate func holdsTag(_ packet: AVPacket) -> Bool {
        // A FLAC audio frame starts with 0xFF, whereas a Vorbis comment block starts with the block type 4.
        isTimedID3
            || pointee.codecpar.pointee.codec_id == AV_CODEC_ID_FLAC && packet.size > 0 && packet.data[0] & 0x7F == 4
    }
}
