import TactusConversion
import TactusWorkerProtocol

extension SampleBlock {
    package static let channelCounts = 1...32

    /// Whether over 1/8 of the samples exceed full scale by 40 dB, as when integer data is labelled floating-point.
    var isFarPastFullScale: Bool {
        guard case .floats(let values) = samples else { return false }
        return values.count { $0.isFinite && abs($0) > 100 } > values.count / 8
    }

    /// Throws `unsupported` if `rate` is outside `StreamFormat.rates`, or `channels` is outside `channelCounts`.
    static func validate(rate: Int, channels: Int) throws(MediaError) {
        guard StreamFormat.rates.contains(rate) else { throw .unsupported("a sample rate of \(rate) Hz") }
        guard channelCounts.contains(channels) else { throw .unsupported("audio with \(channels) channels") }
    }
}
