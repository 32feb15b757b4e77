import PlayerTestSupport
import TactusCore
import TactusMedia
import TactusPlayerAPI
import TestSupport
import Testing

@MainActor @Suite struct ExactSoundTests {
    @Test(arguments: [8, 16, 24, 32]) func aFileComesOutBitForBit(bits: Int) async throws {
        var random = SeededRandom(seed: 1)
        let limit = 1 << (bits - 1)
        let noise = Wave(
            channels: 2, bits: bits, samples: (0..<4000).map { _ in .random(in: -limit..<limit, using: &random) })
        let fixture = try PlayerFixture()
        try await fixture.play(fixture.track("noise", noise))
        #expect(fixture.status.isBitPerfect)
        #expect(fixture.status.format?.sample.bits == bits)
        try await fixture.waitUntilStopped()
        #expect(try fixture.recording == noise)
    }

    @Test func tracksJoinWithoutAGapHoweverShort() async throws {
        let fixture = try PlayerFixture()
        var next = 1
        let tracks = try ([2400] + Array(repeating: 7, count: 20) + [1, 2400]).enumerated().map { index, length in
            defer { next += length }
            return try fixture.track("\(index)", Wave(samples: Array(next..<next + length)))
        }
        try await fixture.send(.open(TrackList(tracks), .keepingShuffle(from: nil)))
        try await fixture.waitUntilStopped()
        #expect(try fixture.recording.samples == Array(1..<next))
    }

    @Test func theTracksOfACueImageJoinExactly() async throws {
        let fixture = try PlayerFixture()
        let image = Wave.counting(seconds: 1)
        let file = try fixture.track("image", image)
        let cuts: [Double?] = [0, 23.0 / 75, 49.0 / 75, nil]
        let tracks = zip(cuts, cuts.dropFirst()).map { start, end in
            var track = file
            track.span = Track.Span(start: start ?? 0, end: end)
            return track
        }
        try await fixture.send(.open(TrackList(tracks), .keepingShuffle(from: nil)))
        #expect(fixture.status.duration == 23.0 / 75)
        try await fixture.waitUntilStopped()
        #expect(try fixture.recording == image)
    }

    @Test func theTitleChangesWhenTheNextTrackIsHeardNotWhenItIsDecoded() async throws {
        let fixture = try PlayerFixture()
        var recordedAtChange: Int?
        let subscription = fixture.player.statusChanges.observe { [unowned fixture] status in
            if status.queueIndex == 1, recordedAtChange == nil {
                recordedAtChange = try? fixture.recording.samples.count
            }
        }
        try await fixture.play(fixture.track("a", .counting(seconds: 1)), fixture.track("b", .counting(seconds: 1)))
        try await fixture.wait { recordedAtChange != nil }
        subscription.cancel()
        // The card holds 80 ms.
        #expect(recordedAtChange == 8000 + 640)
    }

    @Test func aSeekLandsOnTheExactSample() async throws {
        let fixture = try PlayerFixture()
        try await fixture.play(fixture.track("a", .counting(seconds: 60, rate: 2000, bits: 24)))
        for position in [10.0, 20, 30] { fixture.player.send(.seek(.seconds(position))) }
        try await fixture.send(.seek(.seconds(59.5)))
        #expect(fixture.status.position == 59.5)
        try await fixture.waitUntilStopped()
        let samples = try fixture.recording.samples
        // The card had been given 80 ms, which fade out. Then 10 ms fade in, and no seek before the last is heard.
        #expect(Array(samples.prefix(160)) == Array(1...160) && samples.count == 160 + 20 + 1000)
        #expect(Array(samples.suffix(980)) == Array(119_021...120_000))
        #expect(samples[samples.count - 1000] < 119_001 / 10)
    }

    @Test func pausingHoldsThePositionAndLosesNoSample() async throws {
        let fixture = try PlayerFixture()
        try await fixture.play(fixture.track("a", .counting(seconds: 3)))
        await fixture.advance(0.1)
        try await fixture.send(.pause)
        let position = fixture.status.position
        let played = 800 + 640
        #expect(position == 0.18)
        try await fixture.wait { (try? fixture.recording.samples.count) == played + 80 }
        #expect(fixture.status.position == position)
        try await fixture.send(.play)
        try await fixture.waitUntilStopped()
        let samples = try fixture.recording.samples
        #expect(Array(samples.prefix(played)) == Array(1...played))
        #expect(Array(samples.dropFirst(played + 160)) == Array(played + 81...24000))
    }

    @Test(arguments: [0, 0.9, 1.57, 2.8, 4.7]) func nothingClicks(phase: Double) async throws {
        let fixture = try PlayerFixture()
        let fromZero = Wave.sine(hertz: 100, seconds: 4)
        try await fixture.play(
            fixture.track("a", fromZero), fixture.track("b", .sine(hertz: 100, seconds: 4, phase: phase)))
        let commands: [[Command]] = [
            [.pause, .play], [.seek(.seconds(2 + phase / 628))], [.setVolume(10)], [.setVolume(100)], [.setMuted(true)],
            [.setMuted(false)], [.next], [.previous], [.pause, .seek(.seconds(1.0025)), .play],
        ]
        for burst in commands {
            await fixture.advance(0.03)
            for command in burst { try await fixture.send(command) }
        }
        await fixture.advance(0.03)
        try await fixture.send(.stop)
        let recorded = try fixture.finish()
        #expect(recorded.samples.count > 2400)
        #expect(recorded.largestStep <= 2 * fromZero.largestStep)
    }

    @Test func statusSaysWhyTheSoundIsNotBitPerfect() async throws {
        let fixture = try PlayerFixture()
        let deep = try fixture.track("deep", .counting(seconds: 10, rate: 4000, bits: 24))
        try await fixture.play(fixture.track("first", .counting(seconds: 4)), deep)
        try await fixture.send(.setVolume(50))
        #expect(fixture.status.processingSummary == "software volume")
        #expect(!fixture.status.isBitPerfect)
        try await fixture.send(.setVolume(100), .next)
        #expect(fixture.status.processingSummary == "resampled from 4000 to 8000 Hz; reduced from 24 to 16 bits")
    }

    @Test func resampledTracksJoinAsOneSignal() async throws {
        let fixture = try PlayerFixture()
        let tone = Wave.sine(hertz: 100, seconds: 0.5, rate: 11025)
        let halves = [tone.samples[..<2780], tone.samples[2780...]].map { Wave(rate: 11025, samples: Array($0)) }
        let lead = try fixture.track("lead", Wave(samples: Array(repeating: 0, count: 800)))
        try await fixture.play(lead, fixture.track("a", halves[0]), fixture.track("b", halves[1]))
        try await fixture.waitUntilStopped()
        let recorded = try fixture.recording.samples.dropFirst(800)
        #expect(abs(recorded.count - 4000) <= 1)
        let errors = zip(recorded, Wave.sine(hertz: 100, seconds: 0.5).samples).map { abs($0 - $1) }
        #expect(errors[200..<3800].allSatisfy { $0 < 8 })
    }

    @Test func softwareVolumeFollowsTheCurve() async throws {
        let fixture = try PlayerFixture { settings, _ in settings.volumeInitial = 50 }
        try await fixture.play(fixture.track("a", Wave(samples: Array(repeating: 16000, count: 800))))
        try await fixture.waitUntilStopped()
        let samples = try fixture.recording.samples
        #expect(samples.count == 800)
        #expect(Set(samples) == [1999, 2000, 2001])
    }

    @Test(arguments: [80, 500]) func aLeadInOfSilenceComesBeforeTheFirstSample(buffer: Int) async throws {
        let fixture = try PlayerFixture { settings, _ in
            settings.audioLeadIn = .milliseconds(250)
            settings.audioBuffer = .milliseconds(buffer)
        }
        let wave = Wave.counting(seconds: 0.2)
        try await fixture.play(fixture.track("a", wave))
        try await fixture.waitUntilStopped()
        #expect(try fixture.recording.samples == Array(repeating: 0, count: 2000) + wave.samples)
    }
}
