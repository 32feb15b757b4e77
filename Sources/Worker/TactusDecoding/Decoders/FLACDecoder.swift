import TactusConversion

/// A FLAC decoder that uses libFLAC, which is exact at every bit depth and a thirtieth of FFmpeg's size.
final class FLACDecoder: AudioDecoder {
    private(set) var format = SourceFormat(codec: "flac", rate: 0, channels: 0, bits: nil)
    private(set) var frameCount: Int64?

    private let stream: FLACStream
    private let progress: Progress
    /// The frame that opening or seeking has decoded, until it is read.
    private var pending: FLACStream.Frame?
    private var position: Int64 = 0
    private var isFinished = false

    init(_ file: MediaFile, isOgg: Bool, progress: @escaping Progress) throws(MediaError) {
        stream = try FLACStream(file, isOgg: isOgg)
        self.progress = progress
        guard let first = try stream.nextFrame() else { throw stream.declaredFrames == nil ? .noSamples : .truncated }
        format = SourceFormat(codec: "flac", rate: first.block.rate, channels: first.block.channels, bits: first.bits)
        if let declared = stream.declaredFrames {
            frameCount = declared
            pending = first
        } else {
            frameCount = try stream.measureLength()
        }
    }

    func read() throws(MediaError) -> SampleBlock? {
        if isFinished { return nil }
        if pending == nil { pending = try stream.nextFrame() }
        if let frame = pending.take() {
            position += Int64(frame.block.frameCount)
            return frame.block
        }
        isFinished = true
        let declared = stream.declaredFrames ?? 0
        if stream.lastFrameEnd < declared { throw .truncated }
        if position < declared || stream.hasSeenDamage { throw .damaged }
        return nil
    }

    func seek(toFrame frame: Int64) throws(MediaError) {
        position = max(frame, 0)
        isFinished = position >= frameCount ?? .max
        if isFinished { return }
        pending = stream.seek(toFrame: position)
        if pending == nil { try decodeFromStart(upTo: position) }
    }

    /// Seeks by decoding from the start. libFLAC's own seek fails in a truncated or damaged file.
    private func decodeFromStart(upTo target: Int64) throws(MediaError) {
        stream.rewind()
        position = 0
        while var frame = try stream.nextFrame() {
            if let remainder = frame.block.clipped(to: target..<Int64.max, startingAt: position) {
                frame.block = remainder
                pending = frame
                position = target
                return
            }
            position += Int64(frame.block.frameCount)
            guard progress() else { throw .interrupted }
        }
    }
}
