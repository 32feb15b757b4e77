/// iTunes' gapless tag `iTunSMPB`, whose second to fourth hex words are the priming, padding and length in frames.
struct GaplessInfo {
    let priming, padding, length: Int64

    init?(_ text: String) {
        let words = text.split(separator: " ").prefix(4).compactMap { UInt64($0, radix: 16) }.filter { $0 < 1 << 48 }
        guard words.count == 4, words[3] > 0 else { return nil }
        priming = Int64(words[1])
        padding = Int64(words[2])
        length = Int64(words[3])
    }

    /// The audible frames of an MP3. iTunes counts the decoder's delay of 529 frames as padding, though it comes first.
    var mp3FrameRange: Range<Int64> {
        let start = priming + min(529, padding)
        return start..<start + length
    }
}
