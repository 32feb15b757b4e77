/// The header of an MPEG audio or ADTS frame. These files have no signature, so a run of frames identifies them.
struct FrameHeader {
    struct FrameRate: Equatable {
        let bytes: Double
        let samples: Int
        let rate: Int
    }

    let container: Container
    let length: Int
    /// The mean size and the duration of a frame at this bit rate, or nil for ADTS.
    private(set) var frameRate: FrameRate?
    /// The bits that stay the same throughout a file.
    private let fixedBits: Int64

    init?(_ bytes: [UInt8], at offset: Int) {
        guard offset + 6 <= bytes.count, bytes[offset] == 0xFF, bytes[offset + 1] >= 0xE0 else { return nil }
        let word = bytes.bigEndian(at: offset, size: 6)
        func field(_ first: Int, _ count: Int) -> Int { Int(word >> (48 - first - count)) & (1 << count - 1) }
        let version = field(11, 2)
        let layer = 4 - field(13, 2)
        if layer == 4 {
            guard version >= 2, field(18, 4) < 13, field(30, 13) >= 7 else { return nil }
            container = .adts
            length = field(30, 13)
            fixedBits = word & 0xFFFF_FC00_0000
            return
        }
        guard version != 1, (1...14).contains(field(16, 4)), field(20, 2) < 3 else { return nil }
        let isMPEG1 = version == 3
        let rate = [44100, 48000, 32000][field(20, 2)] / [4, 0, 2, 1][version]
        let bitRate = 1000 * Self.bitRates[isMPEG1 ? layer - 1 : min(layer, 2) + 2][field(16, 4) - 1]
        let samples = layer == 1 ? 384 : layer == 2 || isMPEG1 ? 1152 : 576
        let slot = layer == 1 ? 4 : 1
        container = .mpeg
        fixedBits = word & 0xFFFE_0C00_0000
        length = (samples / 8 / slot * bitRate / rate + field(22, 1)) * slot
        frameRate = FrameRate(bytes: Double(samples / 8 * bitRate) / Double(rate), samples: samples, rate: rate)
    }

    /// Returns the first header from `start` that two matching frames follow, or one if it is exactly at `start`.
    static func first(in file: MediaFile, from start: Int64) throws(MediaError) -> FrameHeader? {
        for window in [4096, 256 * 1024] {
            let bytes = try file.bytes(at: start, count: window)
            for offset in bytes.indices where bytes[offset] == 0xFF {
                guard let first = FrameHeader(bytes, at: offset),
                    let second = first.next(in: bytes, after: offset)
                else { continue }
                if offset == 0 || second.next(in: bytes, after: offset + first.length) != nil { return first }
            }
        }
        return nil
    }

    private func next(in bytes: [UInt8], after offset: Int) -> FrameHeader? {
        FrameHeader(bytes, at: offset + length).flatMap { $0.fixedBits == fixedBits ? $0 : nil }
    }

    /// Bit rates in kbit/s for MPEG-1 layers 1, 2 and 3, MPEG-2 layer 1, and MPEG-2 layers 2 and 3.
    private static let bitRates = [
        [32, 64, 96, 128, 160, 192, 224, 256, 288, 320, 352, 384, 416, 448],
        [32, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 384],
        [32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320],
        [32, 48, 56, 64, 80, 96, 112, 128, 144, 160, 176, 192, 224, 256],
        [8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160],
    ]
}
