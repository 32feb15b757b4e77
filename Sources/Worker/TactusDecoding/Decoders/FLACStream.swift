import CFLAC
import TactusConversion

/// A wrapper that gives `FLACDecoder` a pull interface to libFLAC's callback-based stream decoder.
final class FLACStream {
    struct Frame {
        var block: SampleBlock
        let bits: Int
    }

    /// The longest gap that is filled with silence. A longer one indicates a corrupt or spliced frame header.
    private static let maxGapSeconds: Int64 = 600

    private(set) var hasSeenDamage = false
    /// The sample number at which the latest frame ends, according to its header.
    private(set) var lastFrameEnd: Int64 = 0

    private let decoder: UnsafeMutablePointer<FLAC__StreamDecoder>
    private let file: MediaFile
    private var offset: Int64 = 0
    private var decoded: Frame?
    /// The sample number at which the returned frames end. Nil at the start and after a failed seek.
    private var nextSampleNumber: Int64?
    private var pendingError: MediaError?

    init(_ file: MediaFile, isOgg: Bool) throws(MediaError) {
        guard let decoder = FLAC__stream_decoder_new() else { throw .unreadable("out of memory") }
        self.decoder = decoder
        self.file = file
        let initialize = isOgg ? FLAC__stream_decoder_init_ogg_stream : FLAC__stream_decoder_init_stream
        let status = initialize(
            decoder,
            { _, buffer, count, stream in unretained(stream, as: FLACStream.self).read(into: buffer, count: count) },
            { _, offset, stream in
                unretained(stream, as: FLACStream.self).offset = Int64(clamping: offset)
                return FLAC__STREAM_DECODER_SEEK_STATUS_OK
            },
            { _, offset, stream in
                offset?.pointee = UInt64(unretained(stream, as: FLACStream.self).offset)
                return FLAC__STREAM_DECODER_TELL_STATUS_OK
            },
            { _, size, stream in
                size?.pointee = UInt64(unretained(stream, as: FLACStream.self).file.size)
                return FLAC__STREAM_DECODER_LENGTH_STATUS_OK
            },
            { _, stream in unretained(stream, as: FLACStream.self).isAtEnd ? 1 : 0 },
            { _, frame, channels, stream in
                if let frame, let channels {
                    unretained(stream, as: FLACStream.self).storeFrame(frame.pointee.header, channels)
                }
                return FLAC__STREAM_DECODER_WRITE_STATUS_CONTINUE
            },
            nil,
            { _, error, stream in
                // LOST_SYNC does not count as damage, since trailing tags also cause it.
                // The statuses after BAD_METADATA are OUT_OF_BOUNDS and MISSING_FRAME, which libFLAC 1.5 added.
                guard
                    error == FLAC__STREAM_DECODER_ERROR_STATUS_FRAME_CRC_MISMATCH
                        || error.rawValue > FLAC__STREAM_DECODER_ERROR_STATUS_BAD_METADATA.rawValue
                else { return }
                unretained(stream, as: FLACStream.self).hasSeenDamage = true
            },
            Unmanaged.passUnretained(self).toOpaque())
        guard status == FLAC__STREAM_DECODER_INIT_STATUS_OK else { throw .unreadable("out of memory") }
    }

    deinit { FLAC__stream_decoder_delete(decoder) }

    /// The length in frames that the header states, or nil if it has none, as when the encoder wrote to a pipe.
    var declaredFrames: Int64? {
        let count = FLAC__stream_decoder_get_total_samples(decoder)
        return count == 0 ? nil : Int64(clamping: count)
    }

    /// Returns the next frame. Silence replaces lost frames, so that the audio after them keeps its position.
    ///
    /// libFLAC writes up to 50 frames of silence itself, in the call that writes the next good frame. Only the last
    /// write is kept, and the gap is computed from its sample number, which also covers longer gaps.
    func nextFrame() throws(MediaError) -> Frame? {
        while decoded == nil, pendingError == nil,
            FLAC__stream_decoder_get_state(decoder) != FLAC__STREAM_DECODER_END_OF_STREAM,
            FLAC__stream_decoder_process_single(decoder) != 0
        {}
        if let pendingError = pendingError.take() { throw pendingError }
        guard let frame = decoded else { return nil }
        let block = frame.block
        let start = lastFrameEnd - Int64(block.frameCount)
        if let expected = nextSampleNumber, (1...Self.maxGapSeconds * Int64(block.rate)).contains(start - expected) {
            let frameCount = min(start - expected, 4096)
            hasSeenDamage = true
            nextSampleNumber = expected + frameCount
            let silence = [Int32](repeating: 0, count: Int(frameCount) * block.channels)
            return Frame(
                block: SampleBlock(rate: block.rate, layout: block.layout, samples: .integers(silence)),
                bits: frame.bits)
        }
        nextSampleNumber = lastFrameEnd
        return decoded.take()
    }

    /// Returns the samples from `frame` to the end of their FLAC frame, or nil if they cannot be found.
    func seek(toFrame frame: Int64) -> Frame? {
        let wasDamaged = hasSeenDamage
        defer { hasSeenDamage = wasDamaged }  // Bisection reads partial frames, which cause errors.
        decoded = nil
        FLAC__stream_decoder_flush(decoder)
        let isFound = FLAC__stream_decoder_seek_absolute(decoder, UInt64(frame)) != 0
        let found = decoded.take()
        nextSampleNumber = isFound ? lastFrameEnd : nil
        return isFound ? found : nil
    }

    func rewind() {
        FLAC__stream_decoder_reset(decoder)
        hasSeenDamage = false
        decoded = nil
        nextSampleNumber = nil
    }

    /// Returns the sample number at which the file's last FLAC frame ends, and rewinds.
    func measureLength() throws(MediaError) -> Int64? {
        defer { rewind() }
        FLAC__stream_decoder_flush(decoder)
        nextSampleNumber = nil
        offset = max(0, file.size - 256 * 1024)
        var end: Int64?
        while try nextFrame() != nil { end = lastFrameEnd }
        return end
    }

    private var isAtEnd: Bool { offset >= file.size }

    private func read(into buffer: UnsafeMutablePointer<UInt8>?, count: UnsafeMutablePointer<Int>?)
        -> FLAC__StreamDecoderReadStatus
    {
        do {
            let read = try file.read(at: offset, into: .init(start: buffer, count: count?.pointee ?? 0))
            count?.pointee = read
            offset += Int64(read)
            return read > 0 ? FLAC__STREAM_DECODER_READ_STATUS_CONTINUE : FLAC__STREAM_DECODER_READ_STATUS_END_OF_STREAM
        } catch {
            pendingError = error
            return FLAC__STREAM_DECODER_READ_STATUS_ABORT
        }
    }

    private func storeFrame(_ header: FLAC__FrameHeader, _ planes: UnsafePointer<UnsafePointer<Int32>?>) {
        let rate = Int(header.sample_rate)
        let channels = Int(header.channels)
        let frames = Int(header.blocksize)
        do { try SampleBlock.validate(rate: rate, channels: channels) } catch {
            pendingError = error
            return
        }
        let shift = Int32(32 - header.bits_per_sample)
        let samples = interleave(channels: channels, frames: frames, plane: { planes[$0] }, convert: { $0 &<< shift })
        decoded = Frame(
            block: SampleBlock(rate: rate, layout: ChannelLayout(channels: channels), samples: .integers(samples)),
            bits: Int(header.bits_per_sample))
        lastFrameEnd = Int64(header.number.sample_number & (1 << 48 - 1)) + Int64(frames)
    }
}
