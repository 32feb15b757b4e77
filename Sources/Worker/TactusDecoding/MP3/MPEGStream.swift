import CMPG123
import Glibc
import TactusConversion

/// A wrapper of a libmpg123 handle for one MPEG audio file. It is unusable after an error.
final class MPEGStream {
    /// The byte offset of every `step`th frame.
    struct Index: Sendable {
        var offsets: [Int]
        var step: Int
    }

    /// The number of MPEG frames decoded before a seek target, to refill the bit reservoir.
    static let prerollFrameCount = 20
    private static let blockSamples = 8192

    private let cursor: FileCursor
    private let handle: OpaquePointer

    init(_ file: MediaFile, isGapless: Bool, readsTags: Bool = false, progress: @escaping Progress)
        throws(MediaError)
    {
        guard let handle = mpg123_new(nil, nil) else { throw .exceedsMemoryLimit }
        self.handle = handle
        cursor = FileCursor(file, progress: progress)
        let flags =
            [MPG123_QUIET, MPG123_FORCE_FLOAT] + (isGapless ? [MPG123_GAPLESS] : [])
            + (readsTags ? [] : [MPG123_SKIP_ID3V2])
        set(MPG123_FLAGS, to: flags.reduce(0) { $0 | Int($1.rawValue) })
        set(MPG123_RESYNC_LIMIT, to: -1)
        set(MPG123_PREFRAMES, to: Self.prerollFrameCount)
        set(MPG123_INDEX_SIZE, to: 4096)
        mpg123_replace_reader_handle(
            handle, { unretained($0, as: FileCursor.self).read(into: $1, count: $2) },
            { Int(unretained($0, as: FileCursor.self).seek(Int64($1), from: $2)) }, nil)
        let isOpen = mpg123_open_handle(handle, cursor.context) == 0 && mpg123_getformat(handle, nil, nil, nil) == 0
        try cursor.throwPendingError()
        guard isOpen else { throw .noSamples }
    }

    deinit { mpg123_delete(handle) }

    private func set(_ parameter: mpg123_parms, to value: Int) {
        mpg123_param2(handle, Int32(parameter.rawValue), value, 0)
    }

    var hasFailed: Bool { (try? cursor.throwPendingError()) == nil }

    /// The format of the latest frame.
    var format: SourceFormat {
        var frame = mpg123_frameinfo2()
        mpg123_info2(handle, &frame)
        return SourceFormat(
            codec: "mp\(frame.layer)", rate: frame.rate, channels: frame.mode == MPG123_M_MONO.rawValue ? 1 : 2,
            bits: nil,
            bitRate: frame.vbr == MPG123_CBR.rawValue && frame.bitrate > 0 ? Int(frame.bitrate) * 1000 : nil)
    }

    /// The length in frames, from the header or else estimated from the file size.
    var length: Int64? { Int64(exactly: mpg123_length(handle)).flatMap { $0 >= 0 ? $0 : nil } }

    /// Hides the file size from the library, so that `length` is only what a header states.
    func clearFileSize() { mpg123_set_filesize(handle, -1) }

    var hasLAMEHeader: Bool {
        var delay = -1
        mpg123_getstate2(handle, Int32(MPG123_ENC_DELAY.rawValue), &delay, nil)
        return delay > 0
    }

    func comment(named name: String) -> String? {
        var tag: UnsafeMutablePointer<mpg123_id3v2>?
        guard mpg123_id3(handle, nil, &tag) == 0, let tag = tag?.pointee else { return nil }
        func text(_ string: mpg123_string) -> String? { string.fill > 0 ? String(cString: string.p) : nil }
        let comments =
            Array(UnsafeBufferPointer(start: tag.comment_list, count: tag.comments))
            + UnsafeBufferPointer(start: tag.extra, count: tag.extras)
        return comments.first { text($0.description) == name }.flatMap { text($0.text) }
    }

    var index: Index {
        get {
            var offsets: UnsafeMutablePointer<Int>? = nil
            var step: Int = 1
            var count: Int = 0
            mpg123_index(handle, &offsets, &step, &count)
            return Index(offsets: Array(UnsafeBufferPointer(start: offsets, count: count)), step: step)
        }
        set {
            var offsets = newValue.offsets
            mpg123_set_index(handle, &offsets, newValue.step, offsets.count)
        }
    }

    /// Reads every frame header, after which `length` and `index` are exact.
    func scan() throws(MediaError) {
        mpg123_scan(handle)
        try cursor.throwPendingError()
    }

    func read() throws(MediaError) -> SampleBlock? {
        while true {
            var rate: Int = 0
            var channels: Int32 = 0
            var status: Int32 = 0
            let isKnown = mpg123_getformat(handle, &rate, &channels, nil) == 0
            let samples = [Float](unsafeUninitializedCapacity: Self.blockSamples) { buffer, count in
                var bytes = 0
                if isKnown { status = mpg123_read(handle, buffer.baseAddress, 4 * Self.blockSamples, &bytes) }
                count = bytes / 4
            }
            try cursor.throwPendingError()
            guard samples.isEmpty else {
                return SampleBlock(
                    rate: rate, layout: ChannelLayout(channels: Int(channels)), samples: .floats(samples))
            }
            guard status == MPG123_NEW_FORMAT.rawValue else { return nil }
        }
    }

    /// Seeks to `frame`. Returns false if the file ends before it.
    func seek(toFrame frame: Int64) throws(MediaError) -> Bool {
        let result = mpg123_seek(handle, Int(frame), SEEK_SET)
        try cursor.throwPendingError()
        return result >= 0
    }
}
