import TactusCore
import TactusWorkerProtocol
import TestSupport

/// The messages of a playback worker, one per line: an event in JSON, or else samples.
struct PlaybackWorkerTarget: FuzzTarget {
    private let fixture: FuzzFixture

    init(directory: Path) throws { fixture = try FuzzFixture(directory: directory) }

    var seeds: [[UInt8]] {
        let started = PlaybackEvent.started(.sample).line
        let samples = "sixteen samples.\n".bytes
        let encoding = SourceEncoding(
            codec: "aac", format: StreamFormat(rate: 48000, channels: 2), bits: nil, bitRate: 96000)
        let events: [PlaybackEvent] = [.progress, .duration(150.5), .liveTitle("Tern - Salt"), .encoding(encoding)]
        let ended = PlaybackEvent.ended(error: nil).line
        let failed = PlaybackEvent.ended(error: TactusError("it is damaged")).line
        return [
            started, [started, samples, events.flatMap(\.line)].flatMap { $0 },
            [started, ended, failed, started, samples, ended, PlaybackEvent.finished.line].flatMap { $0 },
        ]
    }

    func run(_ input: [UInt8]) async throws -> Bool {
        let messages = input.lines.compactMap { line in
            let wire = WorkerMessage(kind: line.first == UInt8(ascii: "{") ? 1 : 2, payload: line + [0, 0, 0, 0])
            return try? PlaybackMessage.decode(wire).1
        }
        try await fixture.reset()
        fixture.player.send(.playEntry(index: 0))
        try await fixture.loop.waitUntil { fixture.runtime.client.isBusy }
        for message in messages {
            await fixture.deliver(message)
            try fixture.renderState()
        }
        let isStillTrusted = fixture.runtime.client.workerID != nil
        try await fixture.exerciseState()
        return isStillTrusted && messages.count == input.lines.count
    }
}
