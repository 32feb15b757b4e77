import TactusConversion

/// A wrapper of a libvorbisfile or libopusfile handle for one stream. It is unusable after a `FileCursor` error.
protocol OggStream: AnyObject {
    /// The number of frames to decode before a seek target, for the decoder's state to converge.
    static var prerollFrameCount: Int64 { get }
    /// Opens the stream, or fails if the library rejects it.
    init?(_ cursor: FileCursor)
    var format: SourceFormat { get }
    var frameCount: Int64 { get }
    /// Returns interleaved samples in the order of `ChannelLayout`: none at a hole in the data, and nil at the end.
    func read() -> [Float]?
    func seek(toFrame frame: Int64) -> Bool
}

extension OggStream {
    /// Returns the Vorbis channel index for each channel in WAV order. Opus uses the same order.
    static func channelOrder(ofChannels count: Int) -> [Int] {
        let orders = [
            3: [0, 2, 1], 5: [0, 2, 1, 3, 4], 6: [0, 2, 1, 5, 3, 4], 7: [0, 2, 1, 6, 5, 3, 4],
            8: [0, 2, 1, 7, 5, 6, 3, 4],
        ]
        return orders[count] ?? Array(0..<count)
    }
}

/// A decoder for Vorbis or Opus. The libraries trim both ends, and seek to the exact frame.
final class OggStreamDecoder<Stream: OggStream>: AudioDecoder {
    let format: SourceFormat
    let frameCount: Int64?
    private let file: MediaFile
    private let progress: Progress
    private var cursor: FileCursor
    private var stream: Stream
    /// The first frame of the next block, or nil at the end.
    private var position: Int64? = 0
    private var firstRequestedFrame: Int64 = 0

    init?(_ file: MediaFile, progress: @escaping Progress) throws(MediaError) {
        cursor = FileCursor(file, progress: progress)
        let opened = Stream(cursor)
        try cursor.throwPendingError()
        guard let opened, opened.frameCount > 0 else { return nil }
        try SampleBlock.validate(rate: opened.format.rate, channels: opened.format.channels)
        self.file = file
        self.progress = progress
        stream = opened
        format = opened.format
        frameCount = min(opened.frameCount, 1 << 56)
    }

    func read() throws(MediaError) -> SampleBlock? {
        while let start = position {
            let samples = stream.read()
            try cursor.throwPendingError()
            guard let samples else { break }
            let layout = ChannelLayout(channels: format.channels)
            let block = SampleBlock(rate: format.rate, layout: layout, samples: .floats(samples))
            position = start + Int64(block.frameCount)
            if let part = block.clipped(to: firstRequestedFrame..<Int64.max, startingAt: start) { return part }
        }
        position = nil
        return nil
    }

    func seek(toFrame frame: Int64) throws(MediaError) {
        if (try? cursor.throwPendingError()) == nil { try reopen() }
        position = nil
        firstRequestedFrame = max(0, frame)
        guard firstRequestedFrame < frameCount ?? 0 else { return }
        let start = max(0, firstRequestedFrame - Stream.prerollFrameCount)
        let didSeek = stream.seek(toFrame: start)
        try cursor.throwPendingError()
        // The library's bisection fails in a damaged file, which can still be decoded from its start.
        if !didSeek { try reopen() }
        position = didSeek ? start : 0
    }

    private func reopen() throws(MediaError) {
        let newCursor = FileCursor(file, progress: progress)
        let opened = Stream(newCursor)
        try newCursor.throwPendingError()
        guard let opened, opened.format == format else { throw .changed }
        cursor = newCursor
        stream = opened
    }
}
