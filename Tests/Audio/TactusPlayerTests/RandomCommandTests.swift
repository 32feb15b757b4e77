import PlayerTestSupport
import TactusCore
import TactusMedia
import TactusPlayerAPI
import Testing

@MainActor @Suite struct RandomCommandTests {
    /// Commands land while tracks of a few milliseconds end, fail and change format around them.
    @Test(arguments: 1...6 as ClosedRange<UInt64>) func thePlayerStaysConsistentAndAnswersEveryCommand(seed: UInt64)
        async
        throws
    {
        var random = SeededRandom(seed: seed)
        let decoder = ManualDecoder()
        let fixture = try PlayerFixture(.manualDecoder(decoder)) { settings, _ in settings.audioDevice = "none" }
        let pool = [
            decoder.track(1...16), decoder.track(1...480), decoder.track(2...481, rate: 16000), decoder.track(1...8000),
            Track(path: "/missing.flac"),
        ]
        var outcomes: [Promise<Void>] = []
        for _ in 0..<400 {
            let tracks = Array(pool.shuffled(using: &random).prefix(.random(in: 1...4, using: &random)))
            let index = Int.random(in: 0...fixture.status.queueLength, using: &random)
            let isOn = Bool.random(using: &random)
            let commands: [Command] = [
                .play, .play, .play, .pause, .stop, .next, .previous, .seek(.fraction(0.99)), .playEntry(index: index),
                .open(TrackList(tracks), .keepingShuffle(from: nil)), .add(TrackList(tracks), .next),
                .add(TrackList(tracks), .at(index)),
                .remove(index..<index + 1), .move(index..<index + 1, to: 0), .shuffleEntries(0..<index),
                .setShuffle(isOn), .setRepeating(isOn), .setSingle(isOn ? .once : .off), .setConsume(isOn),
            ]
            outcomes.append(fixture.player.submit(commands[.random(in: commands.indices, using: &random)]))
            if !isOn { await fixture.advance(0.006) }
            let status = fixture.status
            try #require(status.state == .stopped || status.queueIndex != nil)
            try #require(status.track == status.queueIndex.map { fixture.player.queue[$0].track })
        }
        try await fixture.send(
            .setRepeat(.off), .setShuffle(false), .open([pool[1], pool[2]], .keepingShuffle(from: nil)))
        try await fixture.waitUntilStopped()
        #expect(outcomes.allSatisfy { $0.isSettled })
    }
}
