import Glibc
import TactusAudioEngine
import TactusCore
import TactusMedia
import TactusPlayerAPI
import TactusWorkerProtocol

/// An audio source that generates two beeps a second, for an alarm whose music cannot play.
@MainActor final class ToneSource: AudioSource {
    private static let secondsAhead = 2

    let changes = Signal<Void>()
    private(set) var nowPlaying = NowPlaying(source: .tone) { didSet { changes.emit() } }

    private let input: AudioInput
    private let clock: any Scheduler
    private var refillTimer: Timer?

    init(input: AudioInput, clock: any Scheduler) {
        self.input = input
        self.clock = clock
        nowPlaying.capabilities = [.pause]
        input.writerChanges.observe(self) { $0.begin() }
    }

    func play(named title: String) {
        nowPlaying.track = Track(path: "", title: title)
        nowPlaying.state = .playing
        input.isPlaying = true
    }

    /// Ends the tone on `pause` as on `stop`, since it has no position to resume from.
    func perform(_ command: TransportCommand) throws(PlayerError) {
        guard command != .play else { return }
        guard command == .pause || command == .stop else { throw .unsupportedBySource(.tone) }
        guard nowPlaying.state == .playing else { return }
        refillTimer?.cancel()
        input.isPlaying = false
        nowPlaying.state = .stopped
        input.release()
    }

    private func begin() {
        refillTimer?.cancel()
        guard let writer = input.writer else { return }
        let preferred = StreamFormat(rate: 48000, channels: 2)
        let format =
            writer.supportedFormats.contains(preferred) ? preferred : writer.supportedFormats.first ?? preferred
        let stream = DecodedTrack(codec: "pcm", sourceFormat: format, sourceBits: 16, format: format)
        nowPlaying.format = writer.beginSegment(stream, fadesIn: true, prebufferSeconds: 0.1)
        fill(writer, with: Self.makeOneSecond(in: format))
    }

    private func fill(_ writer: RingBufferWriter, with second: [Int32]) {
        let bufferedSeconds = (writer.progress.writePosition - writer.progress.readPosition) / second.count
        for _ in 0..<max(0, Self.secondsAhead - bufferedSeconds) { second.withUnsafeBytes(writer.write) }
        refillTimer = clock.schedule(after: .milliseconds(500)) { [weak self] in self?.fill(writer, with: second) }
    }

    private static func makeOneSecond(in format: StreamFormat) -> [Int32] {
        let frequency = 880.0
        let peak = 16000.0
        let beepFrames = format.rate / 5
        var samples = [Int32](repeating: 0, count: format.rate * format.channels)
        for frame in 0..<2 * beepFrames {
            let envelope = sin(.pi * Double(frame) / Double(beepFrames))
            let sample =
                Int32(peak * envelope * envelope * sin(2 * .pi * frequency * Double(frame) / Double(format.rate))) << 16
            for channel in 0..<format.channels { samples[frame * format.channels + channel] = sample }
        }
        return samples
    }
}
