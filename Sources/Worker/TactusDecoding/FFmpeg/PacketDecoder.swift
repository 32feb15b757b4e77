import CFFmpeg
import TactusConversion

/// An FFmpeg codec context, which decodes a demuxer's packets.
final class PacketDecoder {
    struct Frame {
        let block: SampleBlock
        /// The presentation time in the stream's time base.
        let timestamp: Int64?
    }

    let demuxer: Demuxer
    /// Whether FFmpeg's trimming of end padding is disabled, for a caller that trims to an exact length itself.
    var keepsPadding = false
    /// The size in bytes of all packets decoded so far, and of the latest one.
    private(set) var packetByteCount = 0
    private(set) var lastPacketSize = 0

    private let ffmpeg: FFmpeg
    private let descriptor: AVCodecDescriptor
    private var codec: UnsafeMutablePointer<AVCodecContext>?
    private var frame: UnsafeMutablePointer<AVFrame>?
    private var isDraining = false
    private lazy var isFloatPCM = codecName.hasPrefix("pcm_f")

    init(_ demuxer: Demuxer) throws(MediaError) {
        let parameters = demuxer.stream.pointee.codecpar
        let id = parameters?.pointee.codec_id ?? AV_CODEC_ID_NONE
        guard let descriptor = demuxer.ffmpeg.avcodec_descriptor_get(id) else { throw .unsupported("its codec") }
        self.demuxer = demuxer
        self.descriptor = descriptor.pointee
        ffmpeg = demuxer.ffmpeg
        frame = ffmpeg.av_frame_alloc()
        let implementation = ffmpeg.avcodec_find_decoder(id)
        codec = ffmpeg.avcodec_alloc_context3(implementation)
        // Without the time base, FFmpeg trims the priming but leaves it in the timestamps.
        codec?.pointee.pkt_timebase = demuxer.stream.pointee.time_base
        guard codec != nil, ffmpeg.avcodec_parameters_to_context(codec, parameters) >= 0,
            ffmpeg.avcodec_open2(codec, implementation, nil) >= 0
        else { throw .unsupported("this kind of \(codecName) audio") }
    }

    deinit {
        ffmpeg.avcodec_free_context(&codec)
        ffmpeg.av_frame_free(&frame)
    }

    var isLossless: Bool {
        descriptor.props & (AV_CODEC_PROP_LOSSLESS | AV_CODEC_PROP_LOSSY) == AV_CODEC_PROP_LOSSLESS || isWavPack
    }

    /// The format of `block`, which must be the one just decoded.
    func format(of block: SampleBlock) -> SourceFormat {
        let stored = frame.flatMap { SampleType(of: $0.pointee) }?.integerBits
        let used = Int(codec?.pointee.bits_per_raw_sample ?? 0)
        let bits = stored.map { (1...$0).contains(used) ? used : $0 }
        let bitRate = Int(clamping: demuxer.stream.pointee.codecpar.pointee.bit_rate)
        return SourceFormat(
            codec: codecName, rate: block.rate, channels: block.channels, bits: isLossless ? bits : nil,
            bitRate: bitRate > 0 ? bitRate : nil)
    }

    /// Returns the next frame, or nil at the end. Packets that do not decode are skipped.
    func nextFrame(progress: Progress) throws(MediaError) -> Frame? {
        while true {
            let status = ffmpeg.avcodec_receive_frame(codec, frame)
            if status >= 0, let decoded = frame?.pointee {
                guard decoded.nb_samples > 0 else { continue }
                let timestamp = decoded.pts == FFMPEG_NO_TIMESTAMP ? nil : decoded.pts
                let block = try SampleBlock(decoded)
                if isFloatPCM, block.isFarPastFullScale { throw .notPCM("numbers far past full scale") }
                return Frame(block: block, timestamp: timestamp)
            }
            if isDraining { return nil }
            let packet = try demuxer.nextPacket()
            isDraining = packet == nil
            lastPacketSize = Int(packet?.pointee.size ?? 0)
            packetByteCount += lastPacketSize
            if keepsPadding, let packet,
                let trim = ffmpeg.av_packet_get_side_data(packet, AV_PKT_DATA_SKIP_SAMPLES, nil)
            {
                (trim + 4).update(repeating: 0, count: 4)  // Bytes 4 to 7 are the end padding's frame count.
            }
            if ffmpeg.avcodec_send_packet(codec, packet) < 0, !progress() { throw .interrupted }
        }
    }

    /// Returns the samples that remain in FFmpeg's DSD-to-PCM filter after the last frame. Nil for other codecs.
    ///
    /// The filter spans 12 output frames and has no flush, so it is fed DSD silence.
    func readFilterTail() -> SampleBlock? {
        let isDST = descriptor.id == AV_CODEC_ID_DST
        guard isDST || codecName.hasPrefix("dsd_"), let channels = codec?.pointee.ch_layout.nb_channels else {
            return nil
        }
        let tailFrameCount: Int32 = 12
        var packet = ffmpeg.av_packet_alloc()
        defer { ffmpeg.av_packet_free(&packet) }
        // An uncompressed DST frame is a zero byte and then DSD, of which some FFmpeg releases read every fourth byte.
        let size = isDST ? 1 + 4 * tailFrameCount * channels : tailFrameCount * channels
        guard ffmpeg.av_new_packet(packet, size) >= 0, let bytes = packet?.pointee.data else { return nil }
        bytes.update(repeating: codecName.contains("lsbf") ? 0x96 : 0x69, count: Int(size))
        if isDST { bytes[0] = 0 }
        ffmpeg.avcodec_flush_buffers(codec)
        guard ffmpeg.avcodec_send_packet(codec, packet) >= 0, ffmpeg.avcodec_receive_frame(codec, frame) >= 0,
            let decoded = frame?.pointee
        else { return nil }
        return (try? SampleBlock(decoded))?.clipped(to: 0..<Int64(tailFrameCount), startingAt: 0)
    }

    func seek(toTimestamp timestamp: Int64) -> Bool {
        ffmpeg.avcodec_flush_buffers(codec)
        isDraining = false
        return demuxer.seek(toTimestamp: timestamp)
    }

    private var codecName: String { String(cString: descriptor.name) }

    /// Whether the codec is WavPack, which FFmpeg flags as both lossless and lossy for its rare hybrid mode.
    private var isWavPack: Bool { descriptor.id == AV_CODEC_ID_WAVPACK }
}
