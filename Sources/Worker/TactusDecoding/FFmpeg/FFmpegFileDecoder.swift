import CFFmpeg
import TactusConversion

/// A decoder for the formats that have no dedicated library. It adds exact trimming, sample-accurate seeks and the true
/// length to FFmpeg's decoding.
///
/// Positions here count from the first frame that FFmpeg decodes.
final class FFmpegFileDecoder: AudioDecoder {
    let format: SourceFormat

    private let file: MediaFile
    private let container: Container
    private let progress: Progress
    private let index: BackgroundScan<PacketIndex>?
    /// The frame at which the padding of an MP4 file starts. FFmpeg would play the padding.
    private let audibleEnd: Int64
    /// The timestamp of the first decoded frame, in frames.
    private let origin: Int64
    private let blockSize: Int64
    /// The length that the file itself states, or nil if it is derived from the bit rate or the last Ogg page.
    private let declaredFrames: Int64?
    private var expectedFrames: Int64?

    /// The decoder, which is nil only while it is reopened or after that has failed.
    private var openPackets: PacketDecoder?
    private var pending: SampleBlock?
    /// The first frame of the next block, or nil once the end has been reported.
    private var position: Int64? = 0
    private var requestedRange: Range<Int64>

    init(_ file: MediaFile, container: Container, progress: @escaping Progress) throws(MediaError) {
        let demuxer = try Demuxer(file, container: container)
        let packets = try PacketDecoder(demuxer)
        openPackets = packets
        guard let first = try packets.nextFrame(progress: progress) else { throw .noSamples }
        self.file = file
        self.container = container
        self.progress = progress
        format = packets.format(of: first.block)
        pending = first.block
        blockSize = Int64(first.block.frameCount)
        origin = demuxer.frames(inTicks: first.timestamp ?? 0, rate: format.rate)
        var ticks = container == .mp4 ? demuxer.metadata("iTunSMPB").flatMap(GaplessInfo.init)?.length : nil
        if container == .mp4, ticks == nil { ticks = try MP4Movie(file)?.editedLength() }
        audibleEnd = ticks.map { [format] in max(0, demuxer.frames(inTicks: $0, rate: format.rate)) } ?? .max
        requestedRange = 0..<audibleEnd
        expectedFrames = audibleEnd == .max ? demuxer.length(rate: format.rate) : audibleEnd
        declaredFrames = demuxer.isLengthEstimated || container.isOgg ? nil : expectedFrames
        index = container.lacksIndex ? PacketIndex.startScan(of: file, container: container) : nil
    }

    var frameCount: Int64? {
        guard position != nil, let end = index?.value.endTimestamp else { return expectedFrames }
        return max(0, min(frames(atTimestamp: end), audibleEnd))
    }

    var isFrameCountEstimated: Bool { position != nil && declaredFrames == nil && index?.value.endTimestamp == nil }

    func readFilterTail() -> SampleBlock? { position == nil ? openPackets?.readFilterTail() : nil }

    func read() throws(MediaError) -> SampleBlock? {
        while let start = position, let packets = openPackets {
            packets.keepsPadding = audibleEnd < .max
            if pending == nil, start < requestedRange.upperBound {
                pending = try packets.nextFrame(progress: progress)?.block
            }
            guard let block = pending.take() else { return try finish(at: start) }
            position = start + Int64(block.frameCount)
            if let part = block.clipped(to: requestedRange, startingAt: start) { return part }
            guard progress() else { throw .interrupted }
        }
        return nil
    }

    func seek(toFrame frame: Int64) throws(MediaError) {
        let target = min(max(frame, 0), audibleEnd, 1 << 56)
        requestedRange = target..<audibleEnd
        // A lossy codec needs the packets before the target to rebuild its state. If a seek lands after the target, a
        // longer pre-roll is tried, and finally the start of the file.
        let second = Int64(format.rate)
        for preroll in [openPackets?.isLossless == true ? 0 : second / 2, 5 * second, 60 * second]
        where target - preroll > 0 {
            if try seekNear(target - preroll), let position, position <= target { return }
        }
        // The old decoder is released first, since a long audiobook's index would not fit in memory twice.
        openPackets = nil
        pending = nil
        openPackets = try PacketDecoder(Demuxer(file, container: container))
        position = 0
    }

    /// Seeks to a packet near `frame`, and returns whether the new position is known.
    private func seekNear(_ frame: Int64) throws(MediaError) -> Bool {
        guard let packets = openPackets else { return false }
        let demuxer = packets.demuxer
        let reachable = index == nil ? min(frame, (expectedFrames ?? .max) - 1) : frame
        var timestamp = demuxer.ticks(inFrames: origin + reachable, rate: format.rate)
        try index?.wait(progress: progress) { $0.entries.last?.timestamp ?? .min >= timestamp }
        if let entry = index?.value.entries.last(where: { $0.timestamp <= timestamp }) {
            _ = demuxer.ffmpeg.av_add_index_entry(demuxer.stream, entry.offset, entry.timestamp, 0, 0, AVINDEX_KEYFRAME)
            timestamp = entry.timestamp
        }
        guard packets.seek(toTimestamp: timestamp), let first = try packets.nextFrame(progress: progress),
            let timestampReached = first.timestamp
        else { return false }
        pending = first.block
        position = aligned(frames(atTimestamp: timestampReached))
        return true
    }

    /// Rounds `frame` to a block boundary within one tick. Matroska rounds timestamps to milliseconds.
    private func aligned(_ frame: Int64) -> Int64 {
        let nearest = (frame + blockSize / 2) / blockSize * blockSize
        return abs(nearest - frame) < frames(inTicks: 1) ? nearest : frame
    }

    private func frames(atTimestamp timestamp: Int64) -> Int64 { frames(inTicks: timestamp) - origin }

    private func frames(inTicks ticks: Int64) -> Int64 {
        openPackets?.demuxer.frames(inTicks: ticks, rate: format.rate) ?? 0
    }

    private func finish(at end: Int64) throws(MediaError) -> SampleBlock? {
        let length = max(0, min(end, audibleEnd))
        position = nil
        expectedFrames = length
        // Stated lengths of lossy files may include priming and padding.
        let tolerance = Int64(openPackets?.isLossless == true ? format.rate / 100 : format.rate)
        if let declaredFrames, length + tolerance < declaredFrames { throw .truncated }
        if declaredFrames == nil, try container.isTruncated(file) { throw .truncated }
        return nil
    }
}
