import CFFmpeg
import Glibc
import TactusText

/// A demuxer's input from a URL. libcurl fetches it, and every HLS playlist, key and segment that FFmpeg asks for.
final class NetworkInput: DemuxerInput {
    private static let maxEncryptedSegmentSize = 32 << 20

    let address: String
    let options = [
        // All I/O goes through libcurl, so FFmpeg's own protocols are disabled.
        "protocol_whitelist": "none",
        "format_whitelist": Set(Container.allCases.map(\.demuxerName) + ["hls", "mpegts"]).joined(separator: ","),
        // FFmpeg checks HLS segment extensions to block local files and unexpected demuxers. The allow-lists above
        // do that already, and many stations' segments have no extension.
        "extension_picky": "0",
        // Otherwise a seek in an MP3 would fetch everything before the target.
        "fflags": "+fastseek",
        // Short probes start playback early, and reject other content early.
        "formatprobesize": "65536", "probesize": "65536", "analyzeduration": "500000",
        // FFmpeg's persistent connections require its own HTTP client. libcurl reuses connections instead.
        "http_persistent": "0",
        // Disables prefetching of the next segment, whose title would otherwise be reported too early.
        "http_multiple": "0",
    ]
    /// The response for `address`.
    let stream: HTTPStream
    var segments: SegmentInspector

    private let ffmpeg: FFmpeg
    private let session: HTTPSession
    private let io: FFmpegIO
    /// The HLS resources that FFmpeg has open.
    private var nestedIO: [FFmpegIO] = []
    /// The latest failure to open an HLS resource in this step. FFmpeg skips the resource and drops the reason.
    private var nestedError: MediaError?

    init(_ address: String, session: HTTPSession, textDecoder: TextDecoder) throws(MediaError) {
        ffmpeg = try FFmpeg.load()
        session.setDeadline(after: session.options.timeout * 2)
        stream = try HTTPStream(address, session: session)
        io = try Self.makeIO(for: stream)
        self.address = address
        self.session = session
        segments = SegmentInspector(textDecoder: textDecoder)
        segments.inspect(io.context, address: address, isSegment: false, ffmpeg: ffmpeg)
    }

    /// Starts a step, such as a read or a seek, that fails after `timeout`.
    func beginStep(timeout: Duration) {
        session.setDeadline(after: timeout)
        nestedError = nil
    }

    func prepare(_ context: UnsafeMutablePointer<AVFormatContext>) {
        let owner = Unmanaged.passUnretained(self).toOpaque()
        context.pointee.pb = io.context
        context.pointee.opaque = owner
        // FFmpeg polls this while it waits for a live playlist to grow.
        context.pointee.interrupt_callback = AVIOInterruptCB(
            callback: { (try? unretained($0, as: NetworkInput.self).session.checkInterruption()) == nil ? 1 : 0 },
            opaque: owner)
        context.pointee.io_open = { context, io, url, _, options in
            guard let io, let url else { return -EINVAL }
            let input = unretained(context?.pointee.opaque, as: NetworkInput.self)
            io.pointee = input.openNested(String(cString: url), options: options?.pointee)
            return io.pointee == nil ? -EIO : 0
        }
        context.pointee.io_close2 = { context, io in
            unretained(context?.pointee.opaque, as: NetworkInput.self).nestedIO.removeAll { $0.context == io }
            return 0
        }
    }

    func makeError(for status: Int32) -> MediaError? {
        if let error = session.interruption ?? io.readError { return error }
        // An HLS recording whose last segment is missing still ends normally.
        if let nestedError, status != FFMPEG_END_OF_FILE || !nestedError.isHTTPStatus { return nestedError }
        switch status {
        case FFMPEG_END_OF_FILE: return nil
        case FFMPEG_INVALID_DATA, -EINVAL: return .notAudio
        case -EIO: return .connectionLost
        default: return .connectionFailed(ffmpeg.describe(status))
        }
    }

    /// Opens a resource for the HLS demuxer. Its `options` give a byte range, and the key of a `crypto+` URL.
    private func openNested(_ url: String, options: OpaquePointer?) -> UnsafeMutablePointer<AVIOContext>? {
        func getOffset(_ name: String) -> Int64? { ffmpeg.value(of: name, in: options).flatMap { Int64($0) } }
        do throws(MediaError) {
            let plainURL = String(url.trimmingPrefix("crypto+"))
            let offset = max(0, getOffset("offset") ?? 0)
            let end = getOffset("end_offset").flatMap { $0 > offset ? $0 : nil }
            let stream = try HTTPStream(plainURL, offset: offset, end: end, session: session)
            let io =
                try plainURL == url
                ? Self.makeIO(for: stream, origin: offset) : makeDecryptingIO(for: stream, options: options)
            nestedIO.append(io)
            nestedError = nil
            segments.inspect(io.context, address: plainURL, isSegment: true, ffmpeg: ffmpeg)
            return io.context
        } catch {
            nestedError = error
            return nil
        }
    }

    /// - Parameter origin: The offset in the resource that FFmpeg sees as 0.
    private static func makeIO(for stream: HTTPStream, origin: Int64 = 0) throws(MediaError) -> FFmpegIO {
        var position: Int64 = 0
        let getSize = { stream.size }
        return try FFmpegIO(
            location: stream.url, mimeType: stream.transfer.getHeader("content-type") ?? "",
            isSeekable: stream.isSeekable, getSize: getSize
        ) { offset, buffer throws(MediaError) in
            if offset != position {
                guard offset < (stream.size ?? .max) - origin else { return 0 }
                try stream.seek(to: origin + offset)
                position = offset
            }
            let bytes = try stream.read(upTo: buffer.count)
            bytes.withUnsafeBytes(buffer.copyMemory)
            position += Int64(bytes.count)
            return bytes.count
        }
    }

    /// Fetches a whole segment, and decrypts it by AES-128 in CBC mode with PKCS #7 padding.
    private func makeDecryptingIO(for stream: HTTPStream, options: OpaquePointer?) throws(MediaError) -> FFmpegIO {
        func parseHex(_ name: String) -> [UInt8] {
            let digits = (ffmpeg.value(of: name, in: options) ?? "").compactMap(\.hexDigitValue)
            return stride(from: 1, to: digits.count, by: 2).map { (index: Int) in
                let high: Int = digits[index - 1] * 16
                return UInt8(high + digits[index])
            }
        }
        let key = parseHex("key")
        var vector = parseHex("iv")
        let ciphertext = try stream.read(exactly: Self.maxEncryptedSegmentSize)
        guard key.count == 16, vector.count == 16, let cipher = ffmpeg.av_aes_alloc() else { throw .notAudio }
        defer { ffmpeg.av_free(UnsafeMutableRawPointer(cipher)) }
        var segment = [UInt8](repeating: 0, count: ciphertext.count / 16 * 16)
        _ = ffmpeg.av_aes_init(cipher, key, 128, 1)
        ffmpeg.av_aes_crypt(cipher, &segment, ciphertext, Int32(ciphertext.count / 16), &vector, 1)
        segment = segment.dropLast(Int(segment.last ?? 0))
        return try FFmpegIO(getSize: { [segment] in Int64(segment.count) }, reader: segment.read)
    }
}

extension MediaError {
    fileprivate var isHTTPStatus: Bool { if case .httpStatus = self { true } else { false } }
}
