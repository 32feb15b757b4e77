import PlayerTestSupport
import Synchronization
import TactusCore
import TactusMedia
import TestSupport
import Testing

@MainActor @Suite struct StationTests {
    /// A flag that blocks a server until the test sets it.
    private final class Gate: Sendable {
        let isOpen = Atomic(false)
    }

    @Test func aStationBuffersShowsItsTitleAndDisconnectsWhenPaused() async throws {
        let gate = Gate()
        let interval = 96000
        var sound = Wave.sine(hertz: 100, seconds: 8, rate: 48000).bytes
        // A stream's header cannot know its length.
        sound.replaceSubrange(40..<44, with: [0xFF, 0xFF, 0xFF, 0xFF])
        let title = [2] + Array("StreamTitle='Night Music';".padded(to: 32).utf8)
        let seconds = (0..<8).map { sound[$0 * interval..<($0 + 1) * interval] + title }
        let server = try LoopbackServer { _, client in
            client.begin("HTTP/1.0 200 OK", "icy-metaint: \(interval)")
            _ = waitUntil { gate.isOpen.load(ordering: .relaxed) }
            for second in seconds { client.send(Array(second)) }
            client.stall()
        }
        let fixture = try PlayerFixture(.realTime)
        try await fixture.play(Track(streamURL: Path(server.address), title: "Station"))
        #expect(fixture.status.isBuffering && fixture.status.state == .playing)

        gate.isOpen.store(true, ordering: .relaxed)
        try await fixture.wait { fixture.status.track?.title == "Night Music" && fixture.status.position > 0 }
        #expect(fixture.status.track?.album == "Station")
        #expect(!fixture.status.isBuffering && fixture.status.duration == nil)
        #expect(try await fixture.errorFromSending(.seek(.seconds(1))) != nil)

        try await fixture.send(.pause, .play)
        let position = fixture.status.position
        try await fixture.wait { fixture.status.position >= position + 0.05 }
        #expect(server.requests.count == 2)
        #expect(try fixture.finish().largestStep < 800)
    }

    @Test func theErrorOfADeadStationStaysUntilSomethingElseStarts() async throws {
        let server = try LoopbackServer { _, client in client.begin("HTTP/1.0 404 Not Found") }
        let fixture = try PlayerFixture(.realTime)
        _ = try await fixture.errorFromSending(.open([Track(streamURL: Path(server.address))], .inOrder(from: 0)))
        try await fixture.wait { fixture.status.state == .stopped }
        #expect(fixture.status.trackError?.code == .notFound)

        try await fixture.send(.clearQueue)
        #expect(fixture.status.trackError == nil)
    }

    /// A WAV file of 20 s in which each sample is its own position in milliseconds.
    private nonisolated static let episode = Wave(rate: 8000, samples: (0..<160_000).map { .init($0 / 8) }).bytes

    @Test func aRecordingPausesSeeksAndSurvivesARestartInPosition() async throws {
        let server = try LoopbackServer { request, client in client.send(Self.episode, from: request.start) }
        let fixture = try PlayerFixture(.realTime, keepsState: true)
        try await fixture.play(Track(streamURL: Path(server.address)))
        try await fixture.wait { fixture.status.position > 0.1 }
        let requests = server.requests.count
        try await fixture.send(.pause, .play)
        try await fixture.wait { fixture.status.position > 0.5 }
        #expect(server.requests.count == requests && fixture.status.duration == 20)
        try await fixture.send(.pause, .seek(.seconds(15)))
        fixture.player.shutDown()
        try await fixture.restart()
        #expect(fixture.status.position == 15)
        try await fixture.send(.seek(.seconds(19.5)), .play)
        try await fixture.wait { fixture.status.state == .stopped }
        #expect(try fixture.finish().samples.max() ?? 0 > 19_900)
    }

    @Test func speechOfNoStatedLengthPlaysOnce() async throws {
        let speech = Wave.sine(hertz: 100, seconds: 0.3, rate: 48000).bytes
        let server = try LoopbackServer { _, client in client.send(chunk: speech) }
        let fixture = try PlayerFixture(.realTime)
        try await fixture.play(Track(streamURL: Path(server.address)))
        try await fixture.wait { fixture.status.state == .stopped }
        #expect(try server.requests.count == 1 && fixture.finish().samples.max() ?? 0 > 1000)
    }

    @Test(.enabled(if: Fixtures.hasTool("ffmpeg"))) func theStatusAndTheOutputFollowAStationPastItsIntro() async throws
    {
        let fixture = try PlayerFixture(.realTime)
        let stream = try [("intro", "0.3 -ar 22050 -ac 1 -b:a 32k"), ("main", "9 -ar 44100 -ac 2 -b:a 128k")].flatMap {
            let path = fixture.directory.path / "\($0).mp3"
            let options = "-nostdin -v error -f lavfi -i sine -write_xing 0 -id3v2_version 0 -t \($1)"
            try #require(
                try ChildProcess.run("ffmpeg", options.split(separator: " ").map { Path(String($0)) } + [path])
                    .succeeded)
            return try Files.read(path)
        }
        let server = try LoopbackServer { _, client in
            client.begin("ICY 200 OK", "icy-name: Harbour")
            client.send(stream)
            client.stall()
        }
        try await fixture.play(Track(streamURL: Path(server.address)))
        try await fixture.wait { fixture.status.position > 0.6 && fixture.status.encoding?.rate == 44100 }
        #expect(fixture.status.encoding?.channels == 2 && fixture.status.bitRate == 128_000)
        #expect(fixture.status.format?.rate == 44100 && fixture.status.format?.channels == 2)
        #expect(fixture.status.processingSteps == [.lossyDecoding(codec: "mp3")])
    }
}
