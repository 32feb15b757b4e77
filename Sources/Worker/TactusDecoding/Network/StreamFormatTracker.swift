import TactusConversion
import TactusCore

/// The current format of a station. Its bit rate is measured, since headers can be missing, wrong or out of date.
struct StreamFormatTracker {
    private static let windowSeconds = 4
    /// The relative change that a measurement must exceed to replace the reported bit rate.
    private static let tolerance = 0.1

    private(set) var format: SourceFormat
    /// The decoder's packet byte count at the start of the measurement window. Nil before the first block.
    private var windowStartByteCount: Int?
    private var windowFrameCount = 0

    /// - Parameters:
    ///   - packets: The decoder, which has just produced `firstBlock`.
    ///   - icyHeader: The value of the `icy-br` header.
    init(_ packets: PacketDecoder, firstBlock: SampleBlock, icyHeader: String?) {
        format = packets.format(of: firstBlock)
        // The header is in kbit/s, and some servers repeat the value: `128,128`.
        let header = icyHeader.flatMap { Int($0.trimmed.prefix(while: \.isNumber)) }
        let icyBitRate = header.flatMap { (8..<8000).contains($0) ? $0 * 1000 : nil }
        let variantBitRate = packets.demuxer.metadata("variant_bitrate").flatMap { Int($0) }.flatMap {
            $0 > 0 ? $0 : nil
        }
        // Only MPEG audio frames state a bit rate. For AAC, FFmpeg extrapolates from the first frames.
        let statedBitRate = format.codec.hasPrefix("mp") ? format.bitRate : nil
        format.bitRate = statedBitRate ?? icyBitRate ?? format.bitRate ?? variantBitRate
    }

    /// Updates `format` and the bit rate measurement with `block`, which `packets` has just decoded.
    mutating func update(with block: SampleBlock, from packets: PacketDecoder) {
        if block.rate != format.rate || block.channels != format.channels {
            format = packets.format(of: block)
            format.bitRate = computeBitRate(byteCount: packets.lastPacketSize, frameCount: block.frameCount)
            windowStartByteCount = nil
        }
        if let start = windowStartByteCount {
            windowFrameCount += block.frameCount
            guard windowFrameCount >= Self.windowSeconds * format.rate else { return }
            let measured = computeBitRate(byteCount: packets.packetByteCount - start, frameCount: windowFrameCount)
            let difference = abs(Double(measured) - Double(format.bitRate ?? 0))
            if difference > Self.tolerance * Double(measured) { format.bitRate = measured }
        }
        windowStartByteCount = packets.packetByteCount
        windowFrameCount = 0
    }

    /// Returns bits per second, rounded to whole kbit/s.
    private func computeBitRate(byteCount: Int, frameCount: Int) -> Int {
        1000 * Int(rounding: Double(byteCount) * 8 * Double(format.rate) / Double(max(1, frameCount)) / 1000)
    }
}
