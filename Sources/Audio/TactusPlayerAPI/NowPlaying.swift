import FoundationEssentials
import TactusCore
import TactusMedia

/// The state of one audio source: its track, position, format and capabilities. Times are in seconds.
package struct NowPlaying: Equatable, Sendable {
    /// The transport state. The raw values are stored in `player.json`.
    package enum State: String, Codable, Sendable { case playing, paused, stopped }

    /// The transport commands that a source supports.
    package struct Capabilities: OptionSet, Sendable {
        package let rawValue: Int
        package init(rawValue: Int) { self.rawValue = rawValue }

        package static let pause = Capabilities(rawValue: 1)
        /// Next and previous.
        package static let skip = Capabilities(rawValue: 2)
        package static let seek = Capabilities(rawValue: 4)
        package static let all: Capabilities = [.pause, .skip, .seek]
    }

    /// The codec and format of the audio before decoding.
    package struct Encoding: Equatable, Sendable {
        package var codec: String
        package var rate: Int
        package var channels: Int
        /// The bit depth, or `nil` for lossy and floating-point audio.
        package var bits: Int?

        package init(codec: String, rate: Int, channels: Int, bits: Int?) {
            self.codec = codec
            self.rate = rate
            self.channels = channels
            self.bits = bits
        }
    }

    package var source: SourceDescriptor
    package var capabilities = Capabilities.all
    package var state = State.stopped
    /// The track that is audible now.
    package var track: Track?
    /// The encoded cover image that the sender transmitted to a receiver.
    package var picture: Data?
    /// The name of the device, such as a phone, that streams to a receiver.
    package var senderName: String?
    /// The seconds between a sample's arrival at a receiver and its playback.
    package var latency: Double?

    package var position = 0.0
    /// The time on the player's clock at which `position` was valid, for a source that learns it only occasionally. The
    /// player extrapolates from it, so the position in a `Status` is always current.
    package var positionTime: Duration?
    /// The playback speed, where 1 is normal.
    package var speed = 1.0
    /// The track's duration, or `nil` if it is unknown, as for radio.
    package var duration: Double?
    package var chapters: [Chapter] = []
    package var isBuffering = false
    /// The reason that playback stopped at `track`. It is cleared when playback starts again.
    package var trackError: TactusError?
    /// The reason that the output cannot play.
    package var outputError: OutputError?

    package var encoding: Encoding?
    /// The average bit rate in bits per second.
    package var bitRate: Int?
    /// The format that the output receives.
    package var format: AudioFormat?
    /// The reasons that playback is not bit-perfect.
    package var processingSteps: [ProcessingStep] = []

    package init(source: SourceDescriptor) { self.source = source }

    package var artwork: CoverArt? { picture.map(CoverArt.picture) ?? (source == .queue ? track?.coverArt : nil) }
    package var isBitPerfect: Bool { format != nil && processingSteps.isEmpty }
    /// The English text of `processingSteps`, or `nil` if there are none.
    package var processingSummary: String? {
        processingSteps.isEmpty ? nil : processingSteps.map(\.message.description).joined(separator: "; ")
    }
}
