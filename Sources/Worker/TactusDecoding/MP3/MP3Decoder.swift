import TactusConversion
import TactusCore

/// A decoder for MPEG audio of any layer. libmpg123 trims by a LAME header, and this class trims by iTunes' `iTunSMPB`
/// tag.
///
/// Positions count from the first frame that the library returns. `audibleRange` is the track within those frames.
final class MP3Decoder: AudioDecoder {
    let format: SourceFormat
    private let file: MediaFile
    private let progress: Progress
    private let audibleRange: Range<Int64>
    /// The exact length and the seek index, which are nil until `mpg123_scan` has read the whole file.
    private let scan: BackgroundScan<(length: Int64, index: MPEGStream.Index)?>
    private let statedFrames: Int64?
    private let constantRate: ConstantBitRate?
    /// Whether the first `expectedFrames` is confirmed by the file's size, or by a constant bit rate throughout.
    private lazy var isInitialLengthReliable = (try? verifyInitialLength()) ?? false
    private var expectedFrames: Int64?
    private var stream: MPEGStream
    private var pending: SampleBlock?
    /// The first frame of the next block, or nil once the end has been reported.
    private var position: Int64? = 0
    private var hasReadSinceSeek = true

    init(_ file: MediaFile, progress: @escaping Progress) throws(MediaError) {
        var stream = try MPEGStream(file, isGapless: true, readsTags: true, progress: progress)
        let gaplessInfo = stream.hasLAMEHeader ? nil : stream.comment(named: "iTunSMPB").flatMap(GaplessInfo.init)
        if gaplessInfo != nil { stream = try MPEGStream(file, isGapless: false, progress: progress) }
        var format = stream.format
        let estimate = stream.length
        stream.clearFileSize()
        statedFrames = gaplessInfo?.length ?? stream.length
        expectedFrames = statedFrames ?? estimate
        if format.bitRate == nil, let frames = expectedFrames, frames > 0 {
            format.bitRate = Int(rounding: 8 * Double(file.size) * Double(format.rate) / Double(frames))
        }
        pending = try stream.read()
        guard pending != nil else { throw .noSamples }
        self.file = file
        self.progress = progress
        self.stream = stream
        self.format = format
        audibleRange = gaplessInfo?.mp3FrameRange ?? 0..<Int64.max
        constantRate = try ConstantBitRate(file, firstFrame: stream.index.offsets.first.map(Int64.init) ?? 0)
        scan = BackgroundScan(nil) { reporter in
            let stream = try MPEGStream(file, isGapless: gaplessInfo == nil) { reporter.update() }
            try stream.scan()
            let result = stream.length.map { (length: $0, index: stream.index) }
            reporter.update { $0 = result }
        }
    }

    var frameCount: Int64? {
        guard position != nil || !hasReadSinceSeek, let end = scan.value?.length else { return expectedFrames }
        return length(endingAt: end)
    }

    var isFrameCountEstimated: Bool { position != nil && scan.value == nil && !isInitialLengthReliable }

    func read() throws(MediaError) -> SampleBlock? {
        while let start = position {
            if pending == nil, start < audibleRange.upperBound { pending = try stream.read() }
            guard let block = pending.take() else { return try finish(at: start) }
            position = start + Int64(block.frameCount)
            hasReadSinceSeek = true
            if let part = block.clipped(to: audibleRange, startingAt: start) { return part }
        }
        return nil
    }

    func seek(toFrame frame: Int64) throws(MediaError) {
        let target = audibleRange.lowerBound + frame.clamped(to: 0...min(Int64(audibleRange.count), 1 << 48))
        // A stream that has reached the end of the file reports wrong positions afterwards.
        if stream.hasFailed || position == nil {
            stream = try MPEGStream(file, isGapless: audibleRange.upperBound == .max, progress: progress)
        }
        // Only the scan can tell whether the file continues beyond its estimated length.
        if frame >= expectedFrames ?? 0, isFrameCountEstimated { try scan.wait(progress: progress) }
        pending = nil
        position = target
        hasReadSinceSeek = false
        if let index = scan.value?.index {
            stream.index = index
        } else if let index = try constantRate?.index(leadingTo: target) {
            stream.index = index
        }
        if try !stream.seek(toFrame: target) { _ = try finish(at: target) }
    }

    private func verifyInitialLength() throws(MediaError) -> Bool {
        guard statedFrames != nil else { return try constantRate?.index(leadingTo: expectedFrames ?? 0) != nil }
        // Concatenated files keep the header of the first, whose byte count is then far below the file's size.
        let start = try Container.endOfID3Tags(in: file)
        let frame = try file.bytes(at: start, count: 64)
        guard let header = frame.xingHeaderOffset, frame.bigEndian(at: header + 4, size: 4) & 3 == 3 else {
            return true
        }
        let statedByteCount = frame.bigEndian(at: header + 12, size: 4)
        return file.size - start <= statedByteCount + statedByteCount / 100 + 1024
    }

    private func length(endingAt end: Int64) -> Int64 {
        max(0, min(end, audibleRange.upperBound) - audibleRange.lowerBound)
    }

    private func finish(at endFrame: Int64) throws(MediaError) -> SampleBlock? {
        // A failed seek shows only that the end is before the target.
        if !hasReadSinceSeek { try scan.wait(progress: progress) }
        let length = length(endingAt: hasReadSinceSeek ? endFrame : scan.value?.length ?? endFrame)
        position = nil
        expectedFrames = length
        // The tolerance is 1 s, since audio editors leave a slightly wrong frame count in the header.
        if let statedFrames, length + Int64(format.rate) < statedFrames { throw .truncated }
        return nil
    }
}

extension [UInt8] {
    /// The offset of the Xing or Info header, given that these bytes start with an MPEG audio frame.
    var xingHeaderOffset: Int? { [13, 21, 36].first { has("Xing", at: $0) || has("Info", at: $0) } }
}
