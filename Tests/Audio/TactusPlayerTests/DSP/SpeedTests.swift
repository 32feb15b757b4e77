import PlayerTestSupport
import TactusCore
import TactusMedia
import Testing

@MainActor @Suite struct SpeedTests {
    let fixture: PlayerFixture

    init() throws { fixture = try PlayerFixture(keepsState: true) }

    private func book(_ name: Path, seconds: Double = 12) throws -> Track {
        var track = try fixture.track(name, .sine(hertz: 200, seconds: seconds))
        track.book = Track.Key(volume: "drive", relativePath: name)
        track.duration = seconds
        return track
    }

    @Test(arguments: [0.5, 1.25, 1.5, 3]) func thePitchStaysAndThePositionIsTrue(speed: Double) async throws {
        try await fixture.play(book("tale"))
        try await fixture.send(.setSpeed(speed), .seek(.seconds(3)))
        await fixture.advance(2)
        #expect(abs(fixture.status.position - 3 - 2 * speed) < 0.11 * speed && fixture.status.duration == 12)
        #expect(fixture.status.processingSummary?.contains("times the speed") == true)
        try await fixture.waitUntilStopped()
        let recorded = try fixture.recording.samples
        #expect(abs(Double(recorded.count) / 8000 - 0.1 - 9 / speed) < 0.1)
        let rises = zip(recorded[4000..<20000], recorded[4001...]).filter { $0 < 0 && $1 >= 0 }.count
        #expect(abs(rises - 400) <= 2)
    }

    @Test func eachBookKeepsItsOwnAndMusicHasNone() async throws {
        let tale = try book("tale")
        let other = try book("other")
        let song = try fixture.track("song", .counting(seconds: 3))
        try await fixture.play(tale)
        try await fixture.send(.setSpeed(1.5))
        #expect(
            try await fixture.errorFromSending(.setSpeed(3.5))?.message.description == "the speed goes from 0.5 to 3")
        try await fixture.play(other)
        #expect(fixture.status.speed == 1)
        try await fixture.play(song)
        #expect(
            try await fixture.errorFromSending(.setSpeed(2))?.message.description.contains("only an audiobook") == true
                && fixture.status.isBitPerfect)
        fixture.player.shutDown()
        try await fixture.restart()
        try await fixture.play(tale, song)
        #expect(fixture.status.speed == 1.5)
        try await fixture.wait { fixture.status.queueIndex == 1 }
        #expect(fixture.status.speed == 1 && fixture.status.isBitPerfect)
    }

    @Test func aPausedBookShowsItsNewSpeed() async throws {
        try await fixture.play(book("tale"))
        try await fixture.send(.pause, .setSpeed(1.5))
        #expect(fixture.status.speed == 1.5)
    }

    @Test func sleepAfterTheChapterCountsByTheClock() async throws {
        try await fixture.play(book("tale"))
        try await fixture.send(.setSpeed(2), .seek(.seconds(4)), .sleepAfterChapter)
        #expect(fixture.status.sleepTimeLeft == 4)
    }
}
