import TactusMedia

/// A sample rate and a channel count: the part of a format that the worker converts.
package struct StreamFormat: Hashable, Codable, Sendable {
    package static let maxChannels = 8
    package static let rates = 1_000...1_536_000

    package var rate: Int
    package var channels: Int

    package init(rate: Int, channels: Int) {
        self.rate = rate
        self.channels = channels
    }

    package var isPlayable: Bool { Self.rates.contains(rate) && (1...Self.maxChannels).contains(channels) }

    /// Returns the best of `accepted` to convert to. An empty list accepts any format.
    package func nearest(among accepted: [StreamFormat]) -> StreamFormat {
        accepted.min { conversionCost(of: $0).lexicographicallyPrecedes(conversionCost(of: $1)) }
            ?? StreamFormat(rate: rate, channels: channels <= Self.maxChannels ? channels : 2)
    }

    /// Returns costs in order of priority: changing the channels, lowering the rate, a fractional ratio, and the rate
    /// difference.
    private func conversionCost(of other: StreamFormat) -> [Int] {
        let isWholeRatio = max(rate, other.rate) % max(1, min(rate, other.rate)) == 0
        return [
            other.channels == channels ? 0 : other.channels == 2 ? 1 : 2 + other.channels,
            other.rate >= rate ? 0 : 1,
            isWholeRatio && other.rate >= min(rate, 44100) ? 0 : 1,
            abs(other.rate - rate),
        ]
    }
}

extension AudioFormat {
    package var streamFormat: StreamFormat { StreamFormat(rate: rate, channels: channels) }
}
