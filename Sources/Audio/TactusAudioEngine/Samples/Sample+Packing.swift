import TactusMedia

extension AudioFormat.Sample {
    /// Packs `count` left-justified samples into this format. Excess bits are truncated, so dither them first.
    func pack(_ samples: UnsafePointer<Int32>, count: Int, into output: UnsafeMutableRawPointer) {
        var index = 0
        switch self {
        case .u8:
            let output = output.assumingMemoryBound(to: UInt8.self)
            while index < count {
                output[index] = UInt8(truncatingIfNeeded: samples[index] >> 24) ^ 0x80
                index += 1
            }
        case .s16:
            let output = output.assumingMemoryBound(to: Int16.self)
            while index < count {
                output[index] = Int16(truncatingIfNeeded: samples[index] >> 16)
                index += 1
            }
        case .s24Packed:
            let output = output.assumingMemoryBound(to: UInt8.self)
            while index < count {
                output[3 * index] = UInt8(truncatingIfNeeded: samples[index] >> 8)
                output[3 * index + 1] = UInt8(truncatingIfNeeded: samples[index] >> 16)
                output[3 * index + 2] = UInt8(truncatingIfNeeded: samples[index] >> 24)
                index += 1
            }
        case .s24:
            let output = output.assumingMemoryBound(to: Int32.self)
            while index < count {
                output[index] = samples[index] >> 8
                index += 1
            }
        case .dsdBigEndian:
            let output = output.assumingMemoryBound(to: Int32.self)
            while index < count {
                output[index] = samples[index].bigEndian
                index += 1
            }
        case .s32, .dsdLittleEndian:
            output.copyMemory(from: samples, byteCount: count * 4)
        }
    }
}
