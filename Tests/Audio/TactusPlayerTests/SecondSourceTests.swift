import PlayerTestSupport
import TactusMedia
import Testing

@testable import TactusPlayer

@MainActor @Suite struct SecondSourceTests {
    let fixture: PlayerFixture
    let sender: FakeSource

    /// The queue has played half a second of its second track, and the card holds 80 ms more.
    init() async throws {
        fixture = try PlayerFixture(keepsState: true)
        sender = try fixture.player.addSource(FakeSource.init)
        let tracks = try ["a", "b"].map { try fixture.track($0, .counting(seconds: 3)) }
        try await fixture.send(.open(TrackList(tracks), .keepingShuffle(from: 1)))
        await fixture.advance(0.5)
    }

    private func takeOver(level: Int32 = -32000) async {
        sender.connect(title: "From afar")
        sender.writer?.write(level, seconds: 4)
        await fixture.advance(0.5)
    }

    @Test func itTakesOverWithAFadeAndTheQueueKeepsItsPosition() async throws {
        await takeOver()
        let status = fixture.status
        #expect((status.source, status.state, status.track?.title) == (FakeSource.descriptor, .playing, "From afar"))
        #expect((status.queueIndex, status.playingIndex, status.isBitPerfect) == (1, nil, true))
        let recorded = try fixture.recording.samples
        #expect(Array(recorded.prefix(4640)) == Array(1...4640))
        #expect(Set(recorded.dropFirst(4640 + 2 * 80)) == [-32000])
        #expect(zip(recorded, recorded.dropFirst()).allSatisfy { abs($0 - $1) <= 402 })
    }

    @Test func itObeysTheVolumeLimitAndMuted() async throws {
        fixture.updateSettings { $0.volumeMax = 50 }
        await takeOver()
        try await fixture.send(.setVolume(100))
        await fixture.advance(0.5)
        #expect((fixture.status.volume, fixture.status.processingSummary) == (50, "software volume"))
        #expect(try fixture.recording.samples.min() == -4001)
        try await fixture.send(.setMuted(true))
        await fixture.advance(0.2)
        #expect(try Set(fixture.recording.samples.suffix(800)) == [0])
    }

    @Test func theSleepTimerFadesAndPausesIt() async throws {
        await takeOver()
        try await fixture.send(.setSleepTimer(.seconds(2)))
        await fixture.advance(2.5)
        #expect(sender.commands == [.pause] && fixture.status.state == .paused)
        #expect(try fixture.recording.samples.suffix(200).allSatisfy { abs($0) <= 5 })
    }

    @Test func itGetsTheTransportAndTheQueueGetsItsEdits() async throws {
        await takeOver()
        try await fixture.send(.togglePause, .togglePause, .add(fixture.longTracks("c"), .end))
        #expect(try await fixture.errorFromSending(.next)?.description == "that cannot be done while phone plays")
        #expect(sender.commands == [.pause, .play, .next])
        #expect(
            (fixture.status.source, fixture.status.queueIndex, fixture.titles.count) == (FakeSource.descriptor, 1, 3))
    }

    @Test func itHandsBackToTheQueuePausedAtItsPosition() async throws {
        await takeOver()
        sender.leave()
        await fixture.advance(1)
        let status = fixture.status
        #expect((status.source, status.state, status.queueIndex, status.position) == (.queue, .paused, 1, 0.58))
        let before = try fixture.recording.samples.count
        try await fixture.send(.play)
        try await fixture.waitUntilStopped()
        #expect(try Array(fixture.recording.samples.dropFirst(before + 80)) == Array(4641 + 80...24000))
    }

    @Test func playingFromTheQueueTakesTheSoundBackAndWhatThePhoneStillWritesIsLost() async throws {
        await takeOver()
        let stale = try #require(sender.writer)
        try await fixture.send(.playEntry(index: 0))
        stale.write(-32000, seconds: 1)
        #expect((fixture.status.source, sender.commands) == (.queue, [.pause]) && sender.writer == nil)
        try await fixture.wait { fixture.status.queueIndex == 1 }
        let recorded = try fixture.recording.samples
        let start = try #require(recorded.lastIndex { $0 < -1 })
        #expect(Array(recorded[start...].drop { $0 < 1 }.prefix(24000).suffix(23000)) == Array(1001...24000))
    }

    @Test func aPowerCutMeanwhileLeavesTheQueuePausedAtItsPosition() async throws {
        await takeOver()
        await fixture.advance(1)
        try await fixture.restart { $0.playOnBoot = true }
        #expect((fixture.status.state, fixture.status.queueIndex, fixture.status.position) == (.paused, 1, 0.58))
    }

    @Test func aPositionThatIsReportedOnceIsExtrapolated() async {
        await takeOver()
        sender.nowPlaying.position = 30
        sender.nowPlaying.positionTime = fixture.runtime.clock.now
        await fixture.advance(2)
        #expect(fixture.status.position == 32)
    }

}
