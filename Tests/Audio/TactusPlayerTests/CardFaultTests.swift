import PlayerTestSupport
import TactusCore
import TactusPlayerAPI
import TestSupport
import Testing

@testable import TactusAudioEngine

@MainActor @Suite struct CardFaultTests {
    let fixture: PlayerFixture
    let card: FakeCard

    init() throws {
        fixture = try PlayerFixture()
        card = FakeCard(in: fixture)
    }

    @Test func anUnpluggedCardPausesAndContinuesFromTheSamePosition() async throws {
        try await fixture.play(fixture.track("a", .counting(seconds: 15, rate: 2000)))
        await fixture.advance(0.1)
        card.unplug()
        try await fixture.wait { fixture.status.state == .paused }
        let position = fixture.status.position
        #expect(position == 0.1)
        #expect(fixture.events == [.outputLost(name: "fake")])
        try await fixture.wait { fixture.status.outputError == .cardAbsent(id: "fake", others: []) }
        #expect(card.state.openCount == 2)
        #expect(fixture.status.position == position)

        card.shared.withLock { $0.samples = [] }
        card.plugIn()
        try await fixture.wait { card.state.samples.count > 100 }
        #expect(fixture.status.state == .playing)
        #expect(fixture.status.outputError == nil)
        #expect(fixture.events.last == .outputFound(name: "fake"))
        #expect(card.state.samples[50] == 251)
    }

    @Test func aBusyCardIsAStateAndPausingStopsTheWait() async throws {
        card.shared.withLock { $0.openError = .busy(name: "DAC") }
        let error = try await fixture.errorFromSending(.open(fixture.longTracks("a"), .keepingShuffle(from: nil)))
        #expect(error?.description == "DAC is busy: another program is using it")
        #expect(fixture.status.state == .paused)
        try await fixture.send(.pause)
        card.plugIn()
        #expect(!card.state.isOpen)
        try await fixture.send(.play)
        #expect(fixture.status.state == .playing)
    }

    @Test func skipsSeeksAndPausesNeverReopenTheCard() async throws {
        try await fixture.play(fixture.track("a", .counting(seconds: 4)), fixture.track("b", .counting(seconds: 4)))
        for command in [Command.next, .seek(.seconds(1)), .previous] {
            try await fixture.send(command)
            await fixture.advance(0.02)
        }
        try await fixture.send(.pause, .play)
        await fixture.advance(0.02)
        #expect(card.state.openCount == 1)
        #expect(card.state.formats.count == 1 && fixture.status.output.underruns == 0)
    }

    @Test func aChangeOfRateDrainsAndThenConfiguresTheCardAgain() async throws {
        let waves = [Wave.counting(seconds: 0.2), .counting(seconds: 0.2, rate: 16000)]
        try await fixture.play(fixture.track("a", waves[0]), fixture.track("b", waves[1]))
        try await fixture.waitUntilStopped()
        #expect(card.state.formats.map(\.rate) == [8000, 16000])
        #expect(card.state.samples == waves[0].samples + waves[1].samples)
        #expect(card.state.droppedFrames == 0)
    }

    @Test(arguments: [SinkError.underrun, .suspended]) func playGoesOnAfter(_ error: SinkError) async throws {
        try await fixture.play(fixture.track("a", .counting(seconds: 0.8)))
        try await fixture.wait { !card.state.samples.isEmpty }
        card.shared.withLock { $0.nextError = error }
        try await fixture.waitUntilStopped()
        #expect(card.state.samples.count == 6400)
        #expect(card.state.openCount == 1)
        #expect(fixture.status.output.underruns == (error == .suspended ? 0 : 1))
    }

    @Test func anIdleCardIsReleasedAndTakenBack() async throws {
        fixture.updateSettings { $0.audioReleaseAfter = .milliseconds(50) }
        try await fixture.send(.open(fixture.longTracks("a"), .keepingShuffle(from: nil)), .seek(.seconds(40)), .pause)
        let position = fixture.status.position
        try await fixture.wait { !card.state.isOpen }
        #expect(fixture.manual.client?.workerID == nil)
        #expect(fixture.status.position == position)
        #expect(fixture.status.outputError == nil)
        try await fixture.send(.play)
        await fixture.advance(0.02)
        #expect(card.state.openCount == 2)
    }

    @Test func theVolumeLimitAppliesFromTheFirstSampleAndAfterAReplug() async throws {
        fixture.updateSettings { $0.volumeMax = 50 }
        try await fixture.play(fixture.track("a", Wave(samples: Array(repeating: 32000, count: 80000))))
        try await fixture.send(.setVolume(100), .changeVolume(by: .max))
        #expect(fixture.status.volume == 50)
        card.unplug()
        try await fixture.wait { fixture.status.state == .paused }
        card.plugIn()
        try await fixture.send(.play)
        await fixture.advance(0.05)
        #expect(card.state.samples.max() == 4001)
    }
}

@MainActor @Suite struct WrongDeviceTests {
    @Test(
        arguments: [
            ("nonesuch", "ALSA has no device nonesuch"),
            ("hw:CARD=nonesuch", "The sound card nonesuch is not connected"),
            ("wav:/nonesuch/a.wav", "cannot open /nonesuch/a.wav"),
            ("snapcast:/nonesuch", "No Snapcast server is reading"),
            ("snapcast:/dev/null", "/dev/null is not a named pipe"), ("wav:/dev/full", "cannot play on wav:/dev/full"),
        ] as [(Path, String)])
    func aWrongDeviceNamesTheCause(device: Path, cause: String) async throws {
        let fixture = try PlayerFixture { settings, _ in settings.audioDevice = device.description }
        _ = try await fixture.errorFromSending(.open(fixture.longTracks("a"), .keepingShuffle(from: nil)))
        try await fixture.wait { fixture.status.state == .paused }
        #expect(fixture.status.outputError?.message.description.hasPrefix(cause) == true)
    }
}
