import TactusMedia

/// A stage that joins packed DSD tracks without padding. A track rarely fills its last frame, and silence inserted
/// there would click, so the remaining bytes are held and the next track is shifted to follow them.
struct DSDAligner {
    let format: AudioFormat
    private let bytesPerSample: Int
    /// The position of the DSD bytes within a 32-bit sample. DoP keeps the top byte for its marker.
    private let payloadShift: Int
    /// The latest bytes of each channel, with the newest in the low bits.
    private var accumulators: [UInt64]
    private var pendingByteCount = 0

    /// Fails unless `format` carries DSD.
    init?(format: AudioFormat) {
        guard let packing = format.dsd else { return nil }
        self.format = format
        bytesPerSample = packing.bitsPerSample / 8
        payloadShift = packing == .dop ? 8 : 0
        accumulators = [UInt64](repeating: 0, count: format.channels)
    }

    /// Returns the complete frames of `samples`, whose last frame ends with `paddingByteCount` bytes of padding.
    mutating func align(_ samples: [Int32], paddingByteCount: Int) -> [Int32] {
        guard pendingByteCount > 0 || paddingByteCount > 0 else { return samples }
        let mask: UInt64 = 1 << (8 * bytesPerSample) - 1
        var aligned: [Int32] = []
        aligned.reserveCapacity(samples.count)
        for start in stride(from: 0, to: samples.count, by: format.channels) {
            let droppedByteCount = start + format.channels == samples.count ? paddingByteCount : 0
            let byteCount = bytesPerSample - droppedByteCount
            pendingByteCount += byteCount
            let isComplete = pendingByteCount >= bytesPerSample
            if isComplete { pendingByteCount -= bytesPerSample }
            for channel in accumulators.indices {
                let payload = UInt64(UInt32(bitPattern: samples[start + channel])) >> payloadShift & mask
                accumulators[channel] = accumulators[channel] << (8 * byteCount) | payload >> (8 * droppedByteCount)
                guard isComplete else { continue }
                let word = accumulators[channel] >> (8 * pendingByteCount) & mask
                aligned.append(Int32(truncatingIfNeeded: word << payloadShift))
            }
        }
        return aligned
    }

    /// Returns the held bytes as one frame, padded with DSD silence.
    mutating func flush() -> [Int32] {
        guard pendingByteCount > 0 else { return [] }
        let silence = [Int32](repeating: Int32(DSDDecoder.silence) * 0x0101_0101, count: format.channels)
        return align(silence, paddingByteCount: pendingByteCount)
    }
}
