import PlayerTestSupport
import TactusAudioEngine
import TactusCore
import TactusMedia
import TactusPlayerAPI
import TestSupport
import Testing

@testable import TactusPlayer

@MainActor @Suite struct OverlayTests {
    /// Starts a clip of the constant `level`.
    @discardableResult
    private func startOverlay(in fixture: PlayerFixture, level: Int16 = 10000, seconds: Double = 0.5) async -> Task<
        Void, any Error
    > {
        let clip = OverlayClip(samples: Array(repeating: level, count: Int(seconds * 22050)), sampleRate: 22050)
        let task = Task { try await fixture.player.output.playOverlay(clip) }
        await fixture.manual.settle()
        return task
    }

    @Test func itIsMixedOverDuckedMusicAtOnceAndTheMusicIsThenExactAgain() async throws {
        let fixture = try PlayerFixture()
        try await fixture.play(fixture.track("a", .steady(20000, seconds: 6)))
        await fixture.advance(1)
        let writtenCount = try fixture.recording.samples.count
        let overlay = await startOverlay(in: fixture)
        try await fixture.waitUntilStopped()
        try await overlay.value

        let samples = try fixture.finish().samples
        #expect(samples.count == 48000)
        #expect(Set(samples[..<writtenCount]) == [20000])
        // 20000 * 0.2 + 10000 * 0.8, from the end of the 10 ms ramp in the next block.
        #expect(samples[writtenCount + 80..<writtenCount + 3990].allSatisfy { abs($0 - 12000) <= 2 })
        #expect(samples[writtenCount + 4080..<writtenCount + 7900].allSatisfy { abs($0 - 4000) <= 1 })
        #expect(Set(samples[(writtenCount + 9000)...]) == [20000])
    }

    @Test func itPlaysWithoutMusicAtItsPitchAndUnderTheVolumeLimit() async throws {
        let fixture = try PlayerFixture { settings, _ in settings.volumeMax = 50 }
        let tone = Wave.sine(hertz: 1000, seconds: 1, rate: 22050, peak: 32000)
        let clip = OverlayClip(samples: tone.samples.map { Int16($0) }, sampleRate: tone.rate)
        try await fixture.send(.setVolume(100), .setMuted(true))
        let overlay = Task { try await fixture.player.output.playOverlay(clip) }
        await fixture.advance(1.5)
        try await overlay.value

        let recording = try fixture.finish()
        #expect((recording.rate, recording.channels, fixture.status.state) == (44100, 2, .stopped))
        // Volume 50 is a gain of 1/8, and 32000 * 0.8 / 8 is -20.2 dBFS.
        #expect(abs(recording.channel(1).level(of: 1000, in: 0.1..<0.9) + 20.2) < 0.1)
        #expect(recording.samples.allSatisfy { abs($0) <= 3202 })
    }

    @Test func itPlaysDuringAPauseAndLeavesThePositionAlone() async throws {
        let fixture = try PlayerFixture()
        try await fixture.play(fixture.track("a", .steady(-20000, seconds: 6)))
        await fixture.advance(1)
        try await fixture.send(.pause)
        await fixture.advance(1)
        let position = fixture.status.position
        await startOverlay(in: fixture)
        await fixture.advance(3)
        #expect(try (3900...4000).contains(fixture.recording.samples.count { abs($0 - 8000) <= 1 }))
        #expect((fixture.status.state, fixture.status.position) == (.paused, position))
        #expect(fixture.player.output.underruns == 0)
    }

    @Test func cancellationStopsItWithoutAClick() async throws {
        let fixture = try PlayerFixture()
        let overlay = await startOverlay(in: fixture, seconds: 10)
        await fixture.advance(0.5)
        overlay.cancel()
        await fixture.advance(1)
        let recording = try fixture.finish().channel(0)
        #expect(recording.samples.count < 44100 * 6 / 10 && recording.samples.contains(8000))
        #expect(recording.largestStep <= 25)
    }

    @Test func itIsMixedOverAReceiver() async throws {
        let fixture = try PlayerFixture()
        let sender = try fixture.player.addSource(FakeSource.init)
        sender.connect(title: "Remote")
        try await fixture.wait { sender.writer != nil }
        sender.writer?.write(-30000, seconds: 4)
        await fixture.advance(0.5)
        await startOverlay(in: fixture)
        await fixture.advance(0.3)
        #expect(try fixture.recording.samples.suffix(800).allSatisfy { abs($0 - 2000) <= 2 })
    }

    @Test func musicInAnotherFormatStartsBeneathItAndTheCardIsReleasedAfterwards() async throws {
        let fixture = try PlayerFixture()
        let card = FakeCard(in: fixture)
        await startOverlay(in: fixture, seconds: 3)
        await fixture.advance(0.3)
        try await fixture.play(fixture.track("a", .steady(20000, seconds: 1)))
        await fixture.advance(0.6)
        #expect(card.state.formats.map(\.rate) == [16000, 8000])
        #expect(card.state.samples.suffix(800).allSatisfy { abs($0 - 12000) <= 2 })
        fixture.updateSettings { $0.audioReleaseAfter = .seconds(1) }
        await fixture.advance(1.7)
        #expect(card.state.isOpen && card.state.samples.suffix(800).allSatisfy { abs($0 - 8000) <= 1 })
        await fixture.advance(3)
        #expect(!card.state.isOpen)
    }

    @Test func aMissingCardThrowsAndALaterClipReopensIt() async throws {
        let fixture = try PlayerFixture()
        let card = FakeCard(in: fixture)
        let interrupted = await startOverlay(in: fixture, seconds: 5)
        await fixture.advance(0.3)
        card.unplug()
        await fixture.advance(0.3)
        await #expect(throws: OutputError.self) { try await interrupted.value }
        card.plugIn()
        let overlay = await startOverlay(in: fixture, level: -10000)
        await fixture.advance(1)
        try await overlay.value
        #expect(card.state.samples.contains(-8000))
    }
}
