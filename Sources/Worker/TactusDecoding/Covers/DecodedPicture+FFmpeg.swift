import CFFmpeg
import CPictures
import Glibc
import TactusMedia

extension DecodedPicture {
    /// Decodes `bytes` with FFmpeg's codec `id`, for formats that have no dedicated library. Returns whether that
    /// succeeded.
    mutating func decode(_ bytes: [UInt8], with id: AVCodecID) -> Bool {
        guard let ffmpeg = try? FFmpeg.load(), let implementation = ffmpeg.avcodec_find_decoder(id) else {
            return false
        }
        var codec = ffmpeg.avcodec_alloc_context3(implementation)
        var packet = ffmpeg.av_packet_alloc()
        var frame = ffmpeg.av_frame_alloc()
        defer {
            ffmpeg.avcodec_free_context(&codec)
            ffmpeg.av_packet_free(&packet)
            ffmpeg.av_frame_free(&frame)
        }
        codec?.pointee.max_pixels = Picture.pixelLimit
        guard codec != nil, packet != nil, ffmpeg.av_new_packet(packet, Int32(clamping: bytes.count)) == 0 else {
            return false
        }
        packet?.pointee.data.update(from: bytes, count: bytes.count)
        guard ffmpeg.avcodec_open2(codec, implementation, nil) >= 0, ffmpeg.avcodec_send_packet(codec, packet) >= 0,
            ffmpeg.avcodec_receive_frame(codec, frame) >= 0, let decoded = frame?.pointee
        else { return false }
        return convert(decoded, ffmpeg)
    }

    private mutating func convert(_ frame: AVFrame, _ ffmpeg: FFmpeg) -> Bool {
        width = frame.width
        height = frame.height
        let converter = ffmpeg.sws_getContext(
            width, height, AVPixelFormat(frame.format), width, height, AV_PIX_FMT_BGRA, SWS_POINT, nil, nil, nil)
        defer { ffmpeg.sws_freeContext(converter) }
        // swscale's SIMD code may write a little past the last row.
        guard converter != nil, let output = calloc(Int(width) * Int(height) + 64, 4) else { return false }
        pixels = output.assumingMemoryBound(to: UInt32.self)
        let planes = withUnsafeBytes(of: frame.data) { Array($0.bindMemory(to: UnsafePointer<UInt8>?.self)) }
        let strides = withUnsafeBytes(of: frame.linesize) { Array($0.bindMemory(to: Int32.self)) }
        let target: [UnsafeMutablePointer<UInt8>?] = [output.assumingMemoryBound(to: UInt8.self), nil, nil, nil]
        return ffmpeg.sws_scale(converter, planes, strides, 0, height, target, [width * 4, 0, 0, 0]) > 0
    }
}
