import TactusMedia

/// The PCM formats that an HDMI sink accepts, used to filter the formats that ALSA advertises.
///
/// ALSA also lists rates and channel counts that are valid only for compressed audio, and 32-bit samples, although HDMI
/// carries at most 24 bits.
package struct HDMIAudioCapabilities: Equatable, Codable, Sendable {
    private struct Mode: Equatable, Codable {
        var channels: Int
        var rates: [Int]
        var takes24Bits: Bool
    }

    private static let rates = [32000, 44100, 48000, 88200, 96000, 176_400, 192_000]

    private let modes: [Mode]

    /// Parses `eld`, which the kernel provides for any monitor: a 20-byte header, the monitor's name, and then the
    /// three-byte short audio descriptors of CTA-861.
    init(eld: [UInt8]) {
        let descriptors = eld.count < 20 ? [] : eld.dropFirst(20 + Int(eld[4] & 0x1F)).prefix(3 * Int(eld[5] >> 4))
        modes = stride(from: descriptors.startIndex, to: descriptors.endIndex - 2, by: 3).compactMap { start in
            let isPCM = eld[start] >> 3 & 0xF == 1
            guard isPCM else { return nil }
            return Mode(
                channels: Int(eld[start] & 7) + 1,
                rates: Self.rates.indices.filter { eld[start + 1] >> $0 & 1 == 1 }.map { Self.rates[$0] },
                takes24Bits: eld[start + 2] & 4 != 0)
        }
    }

    var supportsPCM: Bool { !modes.isEmpty }

    func supports(_ format: AudioFormat) -> Bool {
        // Every HDMI sink with audio must accept this "basic audio" mode, even if it is not listed.
        let basic = Mode(channels: 2, rates: Array(Self.rates.prefix(3)), takes24Bits: false)
        return (modes + [basic]).contains {
            format.channels <= $0.channels && $0.rates.contains(format.rate)
                && format.sample.bits <= ($0.takes24Bits ? 24 : 16)
        }
    }
}
