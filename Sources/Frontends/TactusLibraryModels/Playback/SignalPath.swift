import TactusCore
import TactusLocalization
import TactusPlayerAPI

/// The localized description of each processing step from the file to the sound card.
package struct SignalPath: Equatable {
    /// Whether playback is bit-perfect.
    package let title: String
    package let steps: [String]

    package init(_ status: Status) {
        let source = status.encoding.map {
            tr("From: %s", $0.codecName + ", " + describeFormat(bits: $0.bits, rate: $0.rate, channels: $0.channels))
        }
        let output = status.format.map {
            tr(
                "To the output: %s",
                $0.dsd.map { $0 == .dop ? "DoP" : "DSD" }
                    ?? describeFormat(bits: $0.sample.bits, rate: $0.rate, channels: $0.channels))
        }
        let changes = status.processingSteps.map { tr("Then: %s", $0.message.localized) }
        steps = [source].compactMap { $0 } + changes + [output ?? tr("The sound card is not in use")]
        title = status.format == nil ? tr("Sound") : status.isBitPerfect ? tr("Bit-perfect") : tr("Not bit-perfect")
    }
}

extension NowPlaying.Encoding {
    /// The codec, bit depth and sample rate, as in "FLAC 24/96", or "MP3 44.1" for a codec without a bit depth.
    package var summary: String {
        codec.hasPrefix("dsd")
            ? "DSD\(rate * 8 / 44100)" : "\(codecName) \(bits.map { "\($0)/" } ?? "")\(formatKilohertz(rate))"
    }

    /// The common name of the codec, such as "PCM" for FFmpeg's "pcm_s16le".
    fileprivate var codecName: String {
        let names = [
            "pcm": "PCM", "dsd": "DSD", "wma": "WMA", "opus": "Opus", "vorbis": "Vorbis", "wavpack": "WavPack",
            "musepack": "Musepack", "speex": "Speex",
        ]
        return names.first { codec.hasPrefix($0.key) }?.value ?? codec.uppercased()
    }
}

private func formatKilohertz(_ rate: Int) -> String {
    (Double(rate) / 1000).localized(decimals: rate % 1000 == 0 ? 0 : rate % 100 == 0 ? 1 : 2)
}

private func describeFormat(bits: Int?, rate: Int, channels: Int) -> String {
    let layout =
        channels == 1
        ? tr("mono") : channels == 2 ? tr("stereo") : tr("%d channel", plural: "%d channels", count: channels)
    let parts = [bits.map { tr("%s-bit", String($0)) }, "\(formatKilohertz(rate)) kHz", layout]
    return parts.compactMap { $0 }.joined(separator: ", ")
}
