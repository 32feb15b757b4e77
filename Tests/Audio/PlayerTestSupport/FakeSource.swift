import FoundationEssentials
import TactusAudioEngine
import TactusCore
import TactusMedia
import TactusPlayerAPI
import TactusWorkerProtocol

/// A receiver that the player knows only by its descriptor. It writes 8 kHz mono, has its own cover, and can only pause.
@MainActor package final class FakeSource: AudioSource {
    package static let descriptor = SourceDescriptor(receiverID: "phone", title: "phone")

    package let changes = Signal<Void>()
    package var nowPlaying = NowPlaying(source: descriptor) { didSet { changes.emit() } }
    package private(set) var commands: [TransportCommand] = []
    package private(set) var writer: RingBufferWriter?

    private let input: AudioInput

    package init(input: AudioInput) {
        self.input = input
        nowPlaying.capabilities = [.pause]
        input.writerChanges.observe(self) { this in
            let format = StreamFormat(rate: 8000, channels: 1)
            let stream = DecodedTrack(codec: "pcm", sourceFormat: format, sourceBits: 16, format: format)
            this.writer = input.writer
            this.nowPlaying.format = this.writer?.beginSegment(stream, fadesIn: true, prebufferSeconds: 0.1)
        }
    }

    package func connect(title: String, picture: Data? = nil) {
        nowPlaying.track = Track(path: "", title: title, artist: "A guest")
        nowPlaying.picture = picture
        setPlaying(true)
    }

    package func leave() { input.release() }

    package func perform(_ command: TransportCommand) throws(PlayerError) {
        commands.append(command)
        switch command {
        case .play: setPlaying(true)
        case .pause, .stop: setPlaying(false)
        case .next, .previous, .seek: throw .unsupportedBySource(Self.descriptor)
        }
    }

    private func setPlaying(_ isPlaying: Bool) {
        input.isPlaying = isPlaying
        nowPlaying.state = isPlaying ? .playing : .paused
    }
}

extension RingBufferWriter {
    /// Writes `seconds` of the constant 16-bit sample `level`, at 8 kHz.
    package func write(_ level: Int32, seconds: Double) {
        [Int32](repeating: level << 16, count: Int(seconds * 8000)).withUnsafeBytes(write)
    }
}
