import TactusConversion
import TactusWorkerProtocol

/// A filter that rejects data stored as PCM that is not PCM, such as DTS, IEC 61937 or a CD's data track. A DAC would
/// play it as noise at full level.
///
/// Such data repeats a sync pattern every few thousand frames. The filter reads that far ahead, so none of it is
/// output.
final class NonPCMDetector: AudioDecoder {
    private static let lookaheadFrames = 8192

    /// A sync pattern. `words` are the top 16 bits of consecutive samples, and `lastMask` applies to the last one.
    private struct SyncPattern {
        let contentName: String
        let words: [UInt16]
        var lastMask: UInt16 = 0xFFFF
    }

    private static let syncPatterns = [
        SyncPattern(contentName: "DTS", words: [0x1FFF, 0xE800, 0x07F0], lastMask: 0xFFF0),
        SyncPattern(contentName: "DTS", words: [0x7FFE, 0x8001, 0xFC00], lastMask: 0xFC00),
        SyncPattern(contentName: "DTS", words: [0xFF1F, 0x00E8, 0xF007], lastMask: 0xF0FF),
        SyncPattern(contentName: "DTS", words: [0xFE7F, 0x0180, 0x00FC], lastMask: 0x00FC),
        // IEC 61937 and SMPTE 337, in 16, 20 and 24 bits.
        SyncPattern(contentName: "Dolby Digital or other packed sound", words: [0xF872, 0x4E1F]),
        SyncPattern(contentName: "Dolby E or other packed sound", words: [0x6F87, 0x54E1]),
        SyncPattern(contentName: "Dolby E or other packed sound", words: [0x96F8, 0xA54E]),
        SyncPattern(contentName: "a CD's data track", words: [0xFF00, 0xFFFF, 0xFFFF, 0xFFFF, 0xFFFF, 0x00FF]),
    ]
    /// A table of the 16-bit words that start a pattern, so that most samples cost one lookup.
    private static let isFirstWord = syncPatterns.reduce(into: [Bool](repeating: false, count: 1 << 16)) {
        $0[Int($1.words[0])] = true
    }

    private let decoder: any AudioDecoder
    private var bufferedBlocks: [SampleBlock] = []
    private var bufferedFrameCount = 0
    /// The outcome: nil while decoding continues, `.some(nil)` at the normal end, and otherwise the error.
    private var endResult: MediaError??
    private var scannedFrameCount = 0
    private var lastMatch: (pattern: Int, frame: Int)?

    init(_ decoder: any AudioDecoder) { self.decoder = decoder }

    var format: SourceFormat { decoder.format }
    var frameCount: Int64? { decoder.frameCount }
    var currentFormat: SourceFormat { decoder.currentFormat }
    var isFrameCountEstimated: Bool { decoder.isFrameCountEstimated }
    var liveTitle: String? { decoder.liveTitle }
    var seekability: Seekability { decoder.seekability }

    func read() throws(MediaError) -> SampleBlock? {
        // Only lossless stereo is scanned, since no other format can carry the non-PCM data.
        guard format.bits != nil, format.channels == 2 else { return try decoder.read() }
        while endResult == nil, bufferedFrameCount - (bufferedBlocks.first?.frameCount ?? 0) < Self.lookaheadFrames {
            try readAhead()
        }
        guard !bufferedBlocks.isEmpty else {
            defer { endResult = .some(nil) }
            if let error = endResult ?? nil { throw error }
            return nil
        }
        bufferedFrameCount -= bufferedBlocks[0].frameCount
        return bufferedBlocks.removeFirst()
    }

    func readFilterTail() -> SampleBlock? { decoder.readFilterTail() }

    func seek(toFrame frame: Int64) throws(MediaError) {
        bufferedBlocks = []
        bufferedFrameCount = 0
        endResult = nil
        lastMatch = nil
        try decoder.seek(toFrame: frame)
    }

    private func readAhead() throws(MediaError) {
        do {
            guard let block = try decoder.read() else {
                endResult = .some(nil)
                return
            }
            if let contentName = detectNonPCM(in: block) {
                bufferedBlocks = []
                bufferedFrameCount = 0
                endResult = .notPCM(contentName)
                return
            }
            bufferedBlocks.append(block)
            bufferedFrameCount += block.frameCount
        } catch .interrupted {
            throw .interrupted
        } catch {
            endResult = error
        }
    }

    /// Returns the name of the non-PCM content in `block`, or nil. Music can contain a pattern by chance, but not twice
    /// within `lookaheadFrames`.
    private func detectNonPCM(in block: SampleBlock) -> String? {
        guard case .integers(let samples) = block.samples else { return nil }
        defer { scannedFrameCount += block.frameCount }
        if Self.isDSD(samples) { return "DSD packed as PCM" }
        for (index, pattern) in Self.findMatches(in: samples) {
            let frame = scannedFrameCount + index / 2
            if let last = lastMatch, last.pattern == pattern, frame - last.frame <= Self.lookaheadFrames {
                return Self.syncPatterns[pattern].contentName
            }
            lastMatch = (pattern, frame)
        }
        return nil
    }

    private static func findMatches(in samples: [Int32]) -> [(index: Int, pattern: Int)] {
        var starts: [Int] = []
        samples.withUnsafeBufferPointer { samples in
            isFirstWord.withUnsafeBufferPointer { isFirstWord in
                guard let sample = samples.baseAddress, let isFirst = isFirstWord.baseAddress else { return }
                let count = samples.count
                var index = 0
                while index < count {
                    if isFirst[Int(sample[index] &>> 16 & 0xFFFF)] { starts.append(index) }
                    index += 1
                }
            }
        }
        return starts.compactMap { start in
            let found = syncPatterns.firstIndex { pattern in
                var words = samples[start...].prefix(pattern.words.count).map { UInt16(truncatingIfNeeded: $0 >> 16) }
                words[words.count - 1] &= pattern.lastMask
                return words == pattern.words
            }
            return found.map { (start, $0) }
        }
    }

    /// Whether `samples` are DoP, whose top byte alternates between 0x05 and 0xFA.
    private static func isDSD(_ samples: [Int32]) -> Bool {
        guard samples.count >= 128, let first = samples.first.map({ $0 >> 24 }), first == 0x05 || first == ~0x05 else {
            return false
        }
        return (0..<128).allSatisfy { samples[$0] >> 24 == ($0 / 2 % 2 == 0 ? first : ~first) }
    }
}
