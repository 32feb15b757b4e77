import Glibc
import PlayerTestSupport
import TactusCore
import TactusMedia
import TactusPlayerAPI
import TactusWorkerProtocol
import TestSupport
import Testing

@MainActor @Suite struct WorkerFaultTests {
    /// Far more than a socket holds, so that the worker is still at work when it is stopped. It counts up, at 8 channels a frame.
    private static let longWave = Wave(rate: 96000, channels: 8, bits: 24, samples: Array(0..<800_000))
    private static let longBytes = longWave.bytes

    @Test func badFilesAreSkippedWithTheirReasons() async throws {
        let fixture = try PlayerFixture()
        let good = Wave.counting(seconds: 0.1)
        try await fixture.play(
            Track(path: fixture.directory.path / "missing.flac"),
            Track(path: fixture.directory.write([], to: "empty.flac")),
            fixture.track("a", good), Track(path: fixture.directory.write("hello, world".utf8, to: "text.mp3")),
            fixture.track("b", good))
        try await fixture.waitUntilStopped()
        #expect(try fixture.recording.samples == good.samples + good.samples)
        #expect(fixture.skipReasons.count == 3)
        #expect(fixture.skipReasons.dropFirst().first == "the file is empty")
    }

    @Test(arguments: [RepeatMode.off, .one, .all]) func aQueueOfBadFilesStops(mode: RepeatMode) async throws {
        let fixture = try PlayerFixture()
        let tracks = (0..<40).map { Track(path: fixture.directory.path / "\($0).flac") }
        try await fixture.send(.setRepeat(mode))
        let failure = try await fixture.errorFromSending(.open(TrackList(tracks), .keepingShuffle(from: nil)))
        try await fixture.waitUntilStopped()
        #expect(failure?.description.hasPrefix("cannot play") == true)
        #expect(fixture.skipReasons.count == 40)
        #expect(fixture.status.queueIndex == 0)
    }

    @Test func aLongRunOfBadFilesBetweenGoodOnesIsPassed() async throws {
        let fixture = try PlayerFixture()
        let good = try fixture.track("a", .counting(seconds: 0.1))
        let bad = (0..<70).map { Track(path: fixture.directory.path / "\($0).flac") }
        try await fixture.send(.open([good] + bad + [good], .keepingShuffle(from: nil)))
        try await fixture.waitUntilStopped()
        #expect(try fixture.recording.samples == Array(1...800) + Array(1...800))
    }

    @Test(arguments: [SIGKILL, SIGSTOP]) func aDeadOrHungWorkerIsReplacedWithoutLosingASample(signal: Int32) throws {
        let loop = try EventLoop()
        let clock = ManualClock()
        let directory = try TemporaryDirectory()
        let client = PlaybackClient(program: Fixtures.mediaWorker, loop: loop, clock: clock)
        var samples: [UInt8] = []
        var events: [PlaybackEvent] = []
        client.onEvent = { events.append($0) }
        client.onSamples = { [unowned client] in
            if samples.isEmpty, let worker = client.workerID { kill(worker, signal) }
            samples += $0
        }
        let path = try directory.write(Self.longBytes, to: "a.wav")
        client.play(PlaybackItem(track: Track(path: path), location: .file(path)))
        let firstWorker = client.workerID
        loop.run { !samples.isEmpty && (signal == SIGSTOP || client.workerID == nil) }
        clock.advance(by: signal == SIGSTOP ? PlaybackClient.defaultTimeout : .zero)
        loop.run { events.count == 2 }
        #expect(events.last == .ended(error: nil))
        #expect(client.workerID != firstWorker)
        let expected = Self.longWave.samples.map { Int32($0 << 8) }.withUnsafeBytes(Array.init)
        #expect(Bool(samples == expected))
    }

    @Test(arguments: [
        ("exit 3", "the decoder crashed"), ("exec sleep 60", "reading it stalled"),
        (#"printf '\004\0\0\0\011abcd' >&0; exec sleep 60"#, "the decoder sent an invalid message"),
    ])
    func aFileThatBreaksTheWorkerTwiceIsSkipped(script: String, reason: String) async throws {
        let directory = try TemporaryDirectory()
        try Files.write(Array("#!/bin/sh\n\(script)\n".utf8), to: directory.path / "worker", mode: 0o755)
        let fixture = try PlayerFixture(worker: directory.path / "worker")
        fixture.manual.waitsForWorker = script != "exec sleep 60"
        _ = try await fixture.errorFromSending(.open([Track(path: "/a.flac")], .keepingShuffle(from: nil)))
        try await fixture.waitUntilStopped()
        #expect(fixture.skipReasons.map { $0.hasPrefix(reason) } == [true])
    }

    @Test func skippingAStalledTrackDoesNotWaitLongForItsWorker() async throws {
        let fixture = try PlayerFixture()
        try await fixture.send(.open(fixture.longTracks("a", "b"), .keepingShuffle(from: nil)))
        let stopped = try #require(fixture.manual.client?.workerID)
        kill(stopped, SIGSTOP)
        var report = siginfo_t()
        waitid(P_PID, id_t(stopped), &report, WSTOPPED | WNOWAIT)
        fixture.manual.waitsForWorker = false
        fixture.player.send(.next)
        await fixture.advance(1)
        try #require(fixture.manual.client?.workerID != stopped)
        fixture.manual.waitsForWorker = true
        await fixture.advance(0.5)
        let sample = Int(rounding: fixture.status.position * 1000)
        await fixture.advance(1)
        #expect(fixture.status.track?.title == "b" && Int(rounding: fixture.status.position * 1000) == sample + 1000)
        #expect(fixture.skipReasons.isEmpty)
    }
}
