import CFFmpeg
import Glibc

/// A custom FFmpeg I/O context, which reads through a closure.
final class FFmpegIO {
    private static let bufferSize = 64 << 10

    private(set) var context: UnsafeMutablePointer<AVIOContext>?
    /// The error of a failed read, of which FFmpeg sees only `EIO`.
    var readError: MediaError?

    private let ffmpeg: FFmpeg
    private let source = UnsafeMutablePointer<FFmpegIOSource>.allocate(capacity: 1)
    private let isSeekable: Bool
    private let getSize: () -> Int64?
    private let reader: ByteReader
    private var offset: Int64 = 0

    /// - Parameter location: The URL against which FFmpeg resolves the relative URLs in an HLS playlist.
    init(
        location: String = "", mimeType: String = "", isSeekable: Bool = true, getSize: @escaping () -> Int64?,
        reader: @escaping ByteReader
    ) throws(MediaError) {
        ffmpeg = try FFmpeg.load()
        self.isSeekable = isSeekable
        self.getSize = getSize
        self.reader = reader
        source.initialize(
            to: FFmpegIOSource(
                av_class: nil, location: strdup(location), mime_type: strdup(mimeType),
                owner: Unmanaged.passUnretained(self).toOpaque()))
        context = ffmpeg.avio_alloc_context(
            ffmpeg.av_malloc(Self.bufferSize)?.assumingMemoryBound(to: UInt8.self), Int32(Self.bufferSize), 0, source,
            { FFmpegIO.getOwner(of: $0).read(into: .init(start: $1, count: Int($2))) }, nil,
            { FFmpegIO.getOwner(of: $0).seek(to: $1, whence: $2) })
        guard let context else { throw .exceedsMemoryLimit }
        context.pointee.seekable = isSeekable ? AVIO_SEEKABLE_NORMAL : 0
        tactus_ffmpeg_expose_source(context)
    }

    deinit {
        ffmpeg.av_free(context?.pointee.buffer)
        ffmpeg.avio_context_free(&context)
        free(source.pointee.location)
        free(source.pointee.mime_type)
        source.deallocate()
    }

    private static func getOwner(of source: UnsafeMutableRawPointer?) -> FFmpegIO {
        unretained(source?.assumingMemoryBound(to: FFmpegIOSource.self).pointee.owner, as: FFmpegIO.self)
    }

    private func read(into buffer: UnsafeMutableRawBufferPointer) -> Int32 {
        do {
            let count = try reader(offset, buffer)
            offset += Int64(count)
            return count > 0 ? Int32(count) : FFMPEG_END_OF_FILE
        } catch {
            readError = error
            return -EIO
        }
    }

    /// Implements FFmpeg's seek callback. Input that is not seekable can still be restarted from offset 0.
    private func seek(to target: Int64, whence: Int32) -> Int64 {
        if whence == AVSEEK_SIZE { return getSize() ?? Int64(-ENOSYS) }
        guard whence == SEEK_SET, target >= 0 else { return Int64(-EINVAL) }
        guard isSeekable || target == 0 || target == offset else { return Int64(-ENOSYS) }
        offset = target
        return target
    }
}
