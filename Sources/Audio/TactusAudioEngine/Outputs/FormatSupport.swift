import TactusMedia
import TactusWorkerProtocol

/// The formats that an output accepts.
package enum FormatSupport: Equatable, Sendable {
    case anything
    /// Any format for the first track, and afterwards only that one, as for a WAV file.
    case firstChosen
    case only([AudioFormat])

    static let defaultFormat = AudioFormat(rate: 44100, channels: 2, sample: .s16)

    /// The formats that the worker may convert to. Empty means any.
    var streamFormats: [StreamFormat] {
        guard case .only(let formats) = self else { return [] }
        return Array(Set(formats.map(\.streamFormat)))
    }

    /// Returns whether the DSD format `dsd` is supported. DoP requires support for the PCM format that carries it.
    func allows(_ dsd: AudioFormat) -> Bool {
        guard case .only(let formats) = self, dsd.dsd == .dop else { return true }
        return formats.contains(AudioFormat(rate: dsd.rate, channels: dsd.channels, sample: dsd.sample))
    }

    /// Returns the supported format that is nearest to `defaultFormat`, for output without a track.
    mutating func chooseIdleFormat() -> AudioFormat {
        if self == .firstChosen { self = .only([Self.defaultFormat]) }
        guard case .only(let formats) = self else { return Self.defaultFormat }
        func getDistance(_ format: AudioFormat) -> (Int, Int, Int) {
            (abs(format.channels - 2), abs(format.rate - Self.defaultFormat.rate), -format.sample.bits)
        }
        return formats.min { getDistance($0) < getDistance($1) } ?? Self.defaultFormat
    }

    /// Returns the output format for `decoded`: its own bit depth, else the next greater, else the greatest.
    ///
    /// - Parameter deepest: Whether to use the greatest depth regardless, because the samples will be processed.
    mutating func choose(for decoded: DecodedTrack, deepest: Bool = false) -> AudioFormat {
        if let dsd = decoded.dsdFormat {
            if self == .firstChosen {
                self = .only([AudioFormat(rate: dsd.rate, channels: dsd.channels, sample: dsd.sample)])
            }
            return dsd
        }
        let streamFormat = decoded.format
        var candidates: [AudioFormat.Sample] = [.u8, .s16, .s24Packed, .s32]
        // Lossy audio has no `sourceBits`. It is output at 16 bits to a WAV file, and at the maximum depth to a card.
        var requiredBits = decoded.sourceBits ?? 16
        if case .only(let formats) = self {
            candidates = formats.filter { $0.streamFormat == streamFormat }.map(\.sample)
            requiredBits = decoded.isExact && !deepest ? requiredBits : 32
        }
        candidates.sort { $0.bits < $1.bits }
        let sample = candidates.first { $0.bits >= requiredBits } ?? candidates.last ?? .s16
        let format = AudioFormat(rate: streamFormat.rate, channels: streamFormat.channels, sample: sample)
        if self == .firstChosen { self = .only([format]) }
        return format
    }
}
