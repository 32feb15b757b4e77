import PlayerTestSupport
import TactusCore
import TactusMedia
import TactusPlayerAPI
import Testing

@testable import TactusPlayer

@MainActor @Suite struct ShareRecoveryTests {
    /// A monitor for which every path is on a share, and whose wait ends when the test resolves `pendingWait`.
    private final class FakeShares: ShareMonitoring {
        var pendingWait: Promise<Bool>?

        func isOnShare(_ path: Path) -> Bool { true }

        func waitUntilOnline(shareOf path: Path) async throws -> Bool {
            let promise = Promise<Bool>()
            pendingWait = promise
            defer { pendingWait = nil }
            return try await promise.value
        }
    }

    private let decoder = ManualDecoder()
    private let shares = FakeShares()
    private let fixture: PlayerFixture

    init() throws {
        fixture = try PlayerFixture(.manualDecoder(decoder))
        fixture.player.shareMonitor = shares
    }

    /// Plays two tracks of 20 s, and lets the share fail in the first. Returns the position at which the sound ran out.
    private func playUntilOffline() async throws -> Double {
        try await fixture.play(decoder.track(1...160_000), decoder.track(160_001...320_000))
        decoder.readError = TactusError("Host is down")
        try await fixture.wait { shares.pendingWait != nil }
        #expect(fixture.status.state == .playing && fixture.status.isBuffering && fixture.status.queueIndex == 0)
        #expect(fixture.status.position == Double(decoder.decodedFrameCount) / 8000)
        return fixture.status.position
    }

    @Test func playbackContinuesFromTheSamePositionWhenTheShareReturns() async throws {
        let position = try await playUntilOffline()
        await fixture.advance(120)
        decoder.readError = nil
        shares.pendingWait?.resolve(true)
        await fixture.advance(1)
        #expect(fixture.status.state == .playing && !fixture.status.isBuffering && fixture.status.queueIndex == 0)
        #expect(abs(fixture.status.position - position - 1) < 0.02)
        #expect(fixture.skipReasons.isEmpty)
    }

    @Test func afterTheTimeoutPlaybackStopsAndKeepsItsPosition() async throws {
        let position = try await playUntilOffline()
        await fixture.advance(ShareRecovery.timeout.seconds)
        #expect(fixture.status.state == .stopped && fixture.status.position == position)
        #expect(fixture.skipReasons == ["Host is down"] && shares.pendingWait == nil)
    }

    @Test(arguments: [Command.pause, .stop]) func pauseAndStopEndTheWait(command: Command) async throws {
        _ = try await playUntilOffline()
        try await fixture.send(command)
        #expect(shares.pendingWait == nil && !fixture.status.isBuffering && fixture.status.state != .playing)
    }

    @Test func aFileThatFailsTwiceOnAnOnlineShareIsSkipped() async throws {
        try await fixture.play(decoder.track(1...8000), Track(path: "/absent"), decoder.track(8001...160_000))
        try await fixture.wait { shares.pendingWait != nil }
        shares.pendingWait?.resolve(false)
        try await fixture.wait { fixture.status.queueIndex == 2 && fixture.status.position > 0 }
        #expect(fixture.skipReasons == ["no such file"])
    }

    @Test func aCommandIsAnsweredWithoutWaitingForTheShare() async throws {
        decoder.readError = TactusError("Host is down")
        #expect(
            try await fixture.errorFromSending(.open(TrackList([decoder.track(1...8000)]), .keepingShuffle(from: nil)))
                != nil)
        #expect(shares.pendingWait == nil)
    }
}
