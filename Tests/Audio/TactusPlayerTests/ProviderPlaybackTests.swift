import PlayerTestSupport
import TactusAudioEngine
import TactusCore
import TactusMedia
import Testing

/// Playback of tracks that a provider resolves at play time.
@MainActor @Suite struct ProviderPlaybackTests {
    /// A provider whose keys are the paths of a `ManualDecoder`. The key "offline" fails.
    @MainActor private final class Server {
        var latency = Duration.seconds(2)
        var pendingRequestCount = 0
        var requestCount = 0
    }

    private static let headers = ["Authorization": "secret-token"]
    private let decoder = ManualDecoder()
    private let server = Server()
    private let fixture: PlayerFixture
    private let offlineTrack = Track(id: MediaID(provider: "server", key: "offline"))

    init() throws {
        fixture = try PlayerFixture(.manualDecoder(decoder), keepsState: true)
        fixture.player.resolveTrack = { [server, clock = fixture.runtime.clock] track in
            server.requestCount += 1
            server.pendingRequestCount += 1
            defer { server.pendingRequestCount -= 1 }
            try await clock.sleep(for: server.latency)
            guard track.id.key != "offline" else { throw TactusError("the server is offline", code: .unavailable) }
            return .url(Path(track.id.key), headers: Self.headers, scope: .any)
        }
    }

    private func makeRemoteTrack(_ samples: ClosedRange<Int32>, kind: MediaKind = .music) -> Track {
        let file = decoder.track(samples)
        return Track(id: MediaID(provider: "server", key: file.path.description), kind: kind, duration: file.duration)
    }

    @Test func slowRemoteTracksJoinLocalOnesWithoutAGap() async throws {
        try await fixture.play(decoder.track(1...40000), makeRemoteTrack(40001...80000), decoder.track(80001...88000))
        try await fixture.waitUntilStopped()
        #expect(try fixture.recording.samples == Array(1...88000))
        #expect(fixture.status.output.underruns == 0 && server.requestCount == 1)
    }

    @Test func theCredentialReachesOnlyTheDecoder() async throws {
        let track = makeRemoteTrack(1...80000)
        try await fixture.play(track)
        await fixture.advance(1)
        #expect(decoder.opened == [.url("/1-80000", headers: Self.headers, scope: .any)])
        #expect(fixture.status.track == track && !"\(fixture.status)".contains("secret"))
        for name: Path in ["queue", "player.json"] {
            #expect(try !Files.read(fixture.directory.path / "state" / name).contains("secret".utf8))
        }
        try await fixture.restart()
        #expect(fixture.status.track == track)
    }

    @Test func aRemoteTrackBuffersWhileItIsResolvedAndCanSeek() async throws {
        fixture.player.send(.open([makeRemoteTrack(1...80000)], .inOrder(from: nil)))
        await fixture.advance(1)
        #expect(fixture.status.isBuffering && fixture.status.duration == 10 && decoder.opened.isEmpty)
        try await fixture.send(.seek(.seconds(9)))
        try await fixture.waitUntilStopped()
        #expect(try fixture.recording.samples.suffix(7000) == Array(73001...80000)[...])
    }

    @Test func aTrackThatCannotBeResolvedIsSkipped() async throws {
        try await fixture.play(offlineTrack, decoder.track(1...40000), offlineTrack, decoder.track(40001...48000))
        try await fixture.waitUntilStopped()
        #expect(fixture.skipReasons == ["the server is offline", "the server is offline"])
        #expect(try fixture.recording.samples == Array(1...48000))
    }

    @Test(arguments: [MediaKind.music, .liveStream]) func theCommandReceivesTheProvidersError(kind: MediaKind)
        async throws
    {
        let error = try await fixture.errorFromSending(.open([Track(id: offlineTrack.id, kind: kind)], .once))
        #expect(error?.description == "cannot play server://offline: the server is offline")
    }

    @Test func aProviderThatNeverAnswersTimesOut() async throws {
        server.latency = .seconds(3600)
        try await fixture.play(makeRemoteTrack(50001...58000), decoder.track(1...8000))
        await fixture.advance(GaplessPlayer.resolveTimeout.seconds)
        #expect(fixture.skipReasons == ["the server does not answer"] && server.pendingRequestCount == 0)
        #expect(try fixture.recording.samples == Array(1...8000))
    }

    @Test func skippingCancelsTheRequest() async throws {
        fixture.player.send(.open([makeRemoteTrack(50001...58000), decoder.track(1...80000)], .once))
        await fixture.advance(1)
        try await fixture.send(.next)
        await fixture.advance(3)
        #expect(server.pendingRequestCount == 0 && decoder.opened == [.file("/1-80000")])
    }

    @Test func anEditReplacesASuccessorThatIsBeingResolved() async throws {
        try await fixture.play(decoder.track(1...24000), makeRemoteTrack(50001...58000))
        await fixture.advance(1)
        try await fixture.send(.add([decoder.track(24001...32000)], .next), .remove(2..<3))
        try await fixture.waitUntilStopped()
        #expect(try fixture.recording.samples == Array(1...32000) && fixture.skipReasons.isEmpty)
    }
}
