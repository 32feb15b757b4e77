import TactusConversion
import TactusCore
import TactusMedia

/// A decoder that packs the bits of a DSD file, unchanged, for a DAC. The audio thread adds DoP's markers.
package final class DSDDecoder: AudioDecoder {
    static let silence: UInt8 = 0x69
    private static let reversed = (0...UInt8.max).map { byte in
        (0..<8).reduce(UInt8(0)) { $0 << 1 | byte >> $1 & 1 }
    }

    /// The element of `outputFormats` that carries the DSD bits, natively or as DoP.
    package let carrier: AudioFormat
    package let format: SourceFormat
    private let file: MediaFile
    private let layout: DSDFile
    private let audioRange: Range<Int64>
    private let bytesPerSample: Int
    /// The read position, in bytes of one channel.
    private var position: Int64 = 0

    /// Fails unless `path` is uncompressed DSD that one of `outputFormats` can carry.
    package convenience init?(_ path: Path, outputFormats: [AudioFormat]) throws(MediaError) {
        guard !outputFormats.isEmpty else { return nil }
        try self.init(OpenFile(path), outputFormats: outputFormats)
    }

    init?(_ source: OpenFile, outputFormats: [AudioFormat]) throws(MediaError) {
        file = MediaFile(source)
        guard let layout = try DSDFile(file), let audioRange = layout.audioRange, layout.hasStandardLayout,
            layout.length > 0,
            let carrier = outputFormats.first(where: {
                $0.channels == layout.channels && $0.rate * ($0.dsd?.bitsPerSample ?? 0) == layout.rate
            })
        else { return nil }
        self.layout = layout
        self.audioRange = audioRange
        self.carrier = carrier
        bytesPerSample = layout.rate / carrier.rate / 8
        format = SourceFormat(
            codec: "dsd", rate: carrier.rate, channels: layout.channels, bits: nil,
            bitRate: layout.rate * layout.channels)
    }

    package var frameCount: Int64? { (layout.length + Int64(bytesPerSample) - 1) / Int64(bytesPerSample) }

    package func seek(toFrame frame: Int64) {
        position = frame.clamped(to: 0...(frameCount ?? 0)) * Int64(bytesPerSample)
    }

    package func read() throws(MediaError) -> SampleBlock? {
        let channels = layout.channels
        let size = layout.blockSize
        let count = Int(min(layout.length - position, 4096))
        guard count > 0 else { return nil }
        // The read covers whole blocks of every channel, from the block that contains `position`.
        let skipped = Int(position % Int64(size))
        let start = audioRange.lowerBound + (position - Int64(skipped)) * Int64(channels)
        let byteCount = (skipped + count + size - 1) / size * size * channels
        let bytes = try file.bytes(at: start, count: Int(min(Int64(byteCount), max(0, audioRange.upperBound - start))))
        func byteIndex(_ byte: Int, _ channel: Int) -> Int {
            ((skipped + byte) / size * channels + channel) * size + (skipped + byte) % size
        }
        var availableCount = count
        while availableCount > 0, byteIndex(availableCount - 1, channels - 1) >= bytes.count { availableCount -= 1 }
        guard availableCount > 0 else {
            position = layout.length
            throw .truncated
        }
        let frames = (availableCount + bytesPerSample - 1) / bytesPerSample
        var samples = [Int32](repeating: 0, count: frames * channels)
        for index in samples.indices {
            var word: UInt32 = 0
            for byte in index / channels * bytesPerSample..<(index / channels + 1) * bytesPerSample {
                let stored = byte < availableCount ? bytes[byteIndex(byte, index % channels)] : nil
                let bits = stored.map { layout.isLSBFirst ? Self.reversed[Int($0)] : $0 } ?? Self.silence
                word = word << 8 | UInt32(bits)
            }
            samples[index] = Int32(bitPattern: carrier.dsd == .dop ? word << 8 : word)
        }
        position += Int64(availableCount)
        var block = SampleBlock(
            rate: carrier.rate, layout: ChannelLayout(channels: channels), samples: .integers(samples))
        block.paddingByteCount = frames * bytesPerSample - availableCount
        return block
    }
}
