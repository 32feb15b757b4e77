import PlayerTestSupport
import TactusAudioEngine
import TactusCore
import TactusPlayerAPI
import TactusWorkerProtocol
import TestSupport

@testable import TactusReceivers

/// A simulated sender that plays mono PCM to a real `ReceiverSource`.
@MainActor final class FakeSender {
    let source: ReceiverSource
    let policyChanges = Signal<Void>()
    var mayPlay = true
    private(set) var commands: [TransportCommand] = []
    private(set) var receivedVolumes: [Double] = []
    private let fixture: PlayerFixture
    private let input: AudioInput

    init(_ descriptor: SourceDescriptor = AirPlayReceiver.descriptor, on fixture: PlayerFixture, rate: Int = 8000)
        throws
    {
        var mayPlay: () -> Bool = { true }
        var input: AudioInput?
        let host = ReceiverHost(
            loop: fixture.manual.loop, clock: fixture.manual.clock, player: fixture.player,
            policyChanges: policyChanges, mayPlay: { mayPlay() },
            addSource: { try fixture.player.addSource($0) })
        let streamWriter = ReceiverStreamWriter(format: StreamFormat(rate: rate, channels: 1), latency: 0.3)
        source = try host.addSource {
            input = $0
            return ReceiverSource(
                descriptor, codec: "alac", isLossless: true, streamWriter: streamWriter, input: $0, host: host)
        }
        guard let input else { throw TactusError("the source got no input") }
        self.fixture = fixture
        self.input = input
        mayPlay = { [unowned self] in self.mayPlay }
        source.remoteControl = { [unowned self] in commands.append($0) }
        source.volume.sendVolume = { [unowned self] in receivedVolumes.append($0) }
    }

    /// The seconds of audio that are buffered and not yet played.
    var delay: Double {
        input.writer.map {
            Double($0.progress.writePosition - $0.progress.playedPosition) / Double(source.streamWriter.format.rate)
        } ?? 0
    }

    func send(_ bytes: [UInt8]) { _ = source.sampleHandler(.bytes(bytes)) }

    /// Sends `wave` in real time, in blocks that split samples.
    func play(_ wave: Wave) async {
        let bytes = Array(wave.bytes.dropFirst(44))
        for start in stride(from: 0, to: bytes.count, by: 801) {
            send(Array(bytes.dropFirst(start).prefix(801)))
            await fixture.advance(400.5 / Double(wave.rate))
        }
    }

    func stopSending() async {
        await fixture.advance(0.7)
        _ = source.sampleHandler(.timeout)
        await fixture.advance(0.1)
    }
}
