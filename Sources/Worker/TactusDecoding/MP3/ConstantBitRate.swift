/// A calculator of frame offsets in a constant-bit-rate MP3, which allows a seek before the file has been scanned.
struct ConstantBitRate {
    private let file: MediaFile
    private let first: Int64
    private let frameRate: FrameHeader.FrameRate

    init?(_ file: MediaFile, firstFrame: Int64) throws(MediaError) {
        guard let frameRate = FrameHeader(try file.bytes(at: firstFrame, count: 6), at: 0)?.frameRate else {
            return nil
        }
        self.file = file
        self.first = firstFrame
        self.frameRate = frameRate
    }

    /// Returns an index with an entry shortly before `sample`, or nil unless eight sampled frames up to there are at
    /// their computed offsets.
    func index(leadingTo sample: Int64) throws(MediaError) -> MPEGStream.Index? {
        let number = sample / Int64(frameRate.samples) - Int64(MPEGStream.prerollFrameCount) - 2
        let checks = Int64(8)
        guard number > 1000 else { return nil }
        var found = first
        for check in 1...checks {
            guard let offset = try offset(ofFrame: number * check / checks) else { return nil }
            found = offset
        }
        return MPEGStream.Index(offsets: [Int(first), Int(found)], step: Int(number))
    }

    /// Returns the offset of frame `number`, searching 2 bytes either side because frame padding is irregular.
    private func offset(ofFrame number: Int64) throws(MediaError) -> Int64? {
        let start = first + Int64(min(Double(number) * frameRate.bytes, Double(file.size))) - 2
        let bytes = try file.bytes(at: start, count: 10)
        return (0...4).first { FrameHeader(bytes, at: $0)?.frameRate == frameRate }.map { start + Int64($0) }
    }
}
