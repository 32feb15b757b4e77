/// The layout of interleaved samples.
package struct AudioFormat: Hashable, Codable, Sendable {
    /// A sample format. The raw values are ALSA's names.
    package enum Sample: String, CaseIterable, Codable, Sendable {
        /// Unsigned 8 bits, as in an 8-bit WAV file.
        case u8 = "U8"
        case s16 = "S16_LE"
        /// 24 bits in three bytes.
        case s24Packed = "S24_3LE"
        /// 24 bits in the low three bytes of four.
        case s24 = "S24_LE"
        case s32 = "S32_LE"
        /// 32 DSD bits, with the oldest in the most significant position.
        case dsdBigEndian = "DSD_U32_BE"
        case dsdLittleEndian = "DSD_U32_LE"

        package var bits: Int { self == .u8 ? 8 : self == .s16 ? 16 : self == .s24 || self == .s24Packed ? 24 : 32 }
        package var bytes: Int { self == .s24 ? 4 : bits / 8 }
    }

    /// The transport of DSD to a DAC.
    package enum DSD: String, CaseIterable, Codable, Sendable {
        case native
        /// DSD over PCM: each sample holds a marker byte followed by 16 DSD bits.
        case dop

        package var bitsPerSample: Int { self == .native ? 32 : 16 }
    }

    package var rate: Int
    package var channels: Int
    package var sample: Sample
    /// The DSD transport, or nil for PCM.
    package var dsd: DSD?

    package init(rate: Int, channels: Int, sample: Sample, dsd: DSD? = nil) {
        self.rate = rate
        self.channels = channels
        self.sample = sample
        self.dsd = dsd
    }

    package var bytesPerFrame: Int { channels * sample.bytes }
}
