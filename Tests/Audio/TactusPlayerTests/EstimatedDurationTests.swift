import PlayerTestSupport
import TactusCore
import TactusMedia
import TactusPlayerAPI
import TestSupport
import Testing

/// Seeks in tracks that are longer than their estimated duration.
@MainActor @Suite struct EstimatedDurationTests {
    @Test(arguments: [
        Command.seek(.seconds(50)), .seek(.offset(50)), .seekEntry(index: 0, seconds: 50),
    ])
    func aSeekIsNotLimitedByTheDecodersEstimate(command: Command) async throws {
        let decoder = ManualDecoder()
        decoder.estimatedDuration = 10
        let fixture = try PlayerFixture(.manualDecoder(decoder))
        let tracks = [decoder.track(1...480_000), decoder.track(1...8000)].map {
            var part = $0
            part.book = Track.Key(volume: "drive", relativePath: "book")
            return part
        }
        try await fixture.send(.open(TrackList(tracks), .keepingShuffle(from: 0)), command)
        #expect(fixture.status.queueIndex == 0 && abs(fixture.status.position - 50) < 0.1)
        #expect(fixture.status.duration ?? 0 >= fixture.status.position)
    }

    @Test(.enabled(if: Fixtures.hasTool("ffmpeg")), arguments: ["mp3", "aac"], [(50.0, 50.0), (999, 60)])
    func aPausedSeekStopsOnlyAtTheRealEnd(suffix: String, seek: (target: Double, expected: Double)) async throws {
        let fixture = try PlayerFixture()
        let path = fixture.directory.path / "a.\(suffix)"
        try writeVariableRateFile(at: path)
        try await fixture.send(.open([Track(path: path, duration: 10)], .cued), .seek(.seconds(seek.target)))
        #expect(abs(fixture.status.position - seek.expected) < 0.3)
    }

}
