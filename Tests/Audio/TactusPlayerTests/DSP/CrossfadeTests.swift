import PlayerTestSupport
import TactusCore
import TactusMedia
import Testing

@MainActor @Suite struct CrossfadeTests {
    let fixture: PlayerFixture

    init() throws { fixture = try PlayerFixture { settings, _ in settings.audioCrossfade = .seconds(1) } }

    @Test(arguments: [8000, 11025]) func oneTrackFadesIntoTheNextAtAnyRate(rate: Int) async throws {
        try await fixture.play(
            fixture.track("a", .steady(10000, seconds: 3)), fixture.track("b", .steady(-10000, seconds: 3, rate: rate)))
        #expect(fixture.status.isBitPerfect)
        await fixture.advance(2.5)
        #expect(fixture.status.queueIndex == 1 && fixture.status.processingSteps.contains(.crossfade))
        #expect(abs(fixture.status.position - 0.5) < 0.01)
        try await fixture.waitUntilStopped()
        let recorded = try fixture.recording.samples
        #expect(abs(recorded.count - 5 * 8000) <= 1)
        for (index, level) in [(15999, 10000), (18000, 5000), (20000, 0), (22000, -5000), (24100, -10000)] {
            #expect(abs(recorded[index] - level) < 10, "at \(index)")
        }
    }

    @Test func tracksThatFollowOnAnAlbumStayGaplessAndExact() async throws {
        let tracks = try (0..<2).map { index in
            var track = try fixture.track(Path("\(index)"), .counting(from: 1 + index * 16000, seconds: 2))
            track.album = "Live"
            track.number = index + 1
            return track
        }
        try await fixture.send(.open(TrackList(tracks), .keepingShuffle(from: nil)))
        try await fixture.waitUntilStopped()
        #expect(try fixture.recording.samples == Array(1...32000))
        try await fixture.play(tracks[1], tracks[0])
        try await fixture.waitUntilStopped()
        #expect(try fixture.recording.samples.count == 32000 + 24000, "out of their order they fade")
    }

    @Test func anAlbumThatIsFadedIntoKeepsTheCardsRateThroughout() async throws {
        fixture.updateSettings { $0.audioDevice = "none" }
        let album = try (1...2).map { number in
            var track = try fixture.track(Path("\(number)"), .steady(100, seconds: 3, rate: 16000))
            track.album = "Live"
            track.number = number
            return track
        }
        try await fixture.play(fixture.track("song", .steady(100, seconds: 3)), album[0], album[1])
        try await fixture.wait { fixture.status.queueIndex == 2 }
        #expect(fixture.status.format?.rate == 8000)
    }

    @Test(arguments: [0.1, 1.2, 1.7]) func theEndIsWholeWhenTheNextTrackIsRemoved(after seconds: Double) async throws {
        try await fixture.play(
            fixture.track("a", .counting(seconds: 3)), fixture.track("b", .steady(-9000, seconds: 3)))
        await fixture.advance(seconds)
        try await fixture.send(.remove(1..<2))
        try await fixture.waitUntilStopped()
        #expect(try fixture.recording.samples == Array(1...24000))
    }

    @Test func aTrackThatIsShorterThanTheFadeOrMissingLosesNothingElse() async throws {
        let first = try fixture.track("a", .steady(9000, seconds: 3))
        let last = try fixture.track("c", .steady(-9000, seconds: 3))
        try await fixture.play(
            first, fixture.track("b", .steady(9000, seconds: 0.1)), Track(path: fixture.directory.path / "gone.wav"),
            last)
        try await fixture.waitUntilStopped()
        let recorded = try fixture.recording.samples
        #expect(fixture.skipReasons.count == 1 && recorded.count >= 5 * 8000)
        #expect(Set(recorded.prefix(16000)) == [9000] && Set(recorded.suffix(16000)) == [-9000])
    }

    @Test func aTrackThatIsShorterThanTheFadeReachesItsOwnLevel() async throws {
        try await fixture.play(
            fixture.track("a", .steady(-9000, seconds: 3)), fixture.track("b", .steady(9000, seconds: 0.5)),
            fixture.track("c", .steady(-9000, seconds: 3)))
        try await fixture.waitUntilStopped()
        let recorded = try fixture.recording.samples
        #expect(recorded.count == 6 * 8000 && recorded.max() == 9000)
        #expect(Set(recorded.prefix(22000)) == [-9000] && Set(recorded.suffix(22000)) == [-9000])
    }
}
