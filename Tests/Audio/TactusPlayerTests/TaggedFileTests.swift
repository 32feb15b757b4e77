import PlayerTestSupport
import TactusAudioEngine
import TactusCore
import TactusMedia
import TactusPlayerAPI
import TestSupport
import Testing

/// Playback of files that `ffmpeg` encodes.
@MainActor @Suite(.enabled(if: Fixtures.hasTool("ffmpeg")))
struct TaggedFileTests {
    let fixture: PlayerFixture

    init() throws { fixture = try PlayerFixture(keepsState: true) }

    private func encode(_ wave: Wave, _ options: [Path], to name: Path) throws -> Track {
        let output = fixture.directory.path / name
        let arguments = try ["-nostdin", "-v", "error", "-i", fixture.track(name, wave).path] + options + [output]
        try #require(try ChildProcess("ffmpeg", arguments: arguments).wait() == .exited(0))
        return Track(path: output)
    }

    @Test func replayGainIsAppliedAndReported() async throws {
        let steady = Wave(samples: Array(repeating: 20000, count: 800))
        let track = try encode(steady, ["-metadata", "REPLAYGAIN_TRACK_GAIN=-20.00 dB"], to: "a.flac")
        fixture.updateSettings { $0.audioReplayGain = .album }
        try await fixture.play(track)
        #expect(fixture.status.processingSummary == "ReplayGain")
        try await fixture.waitUntilStopped()
        #expect(try fixture.recording.samples.allSatisfy { abs($0 - 2000) <= 1 })
    }

    @Test func aBookShowsItsChaptersEvenPausedAndIsSkippedThroughByThem() async throws {
        let chapters = [(0, "One"), (4, "Two")].map {
            "[CHAPTER]\nTIMEBASE=1/1\nSTART=\($0)\nEND=\($0 + 4)\ntitle=\($1)\n"
        }
        let list = try fixture.directory.write((";FFMETADATA1\n" + chapters.joined()).utf8, to: "chapters.txt")
        var book = try encode(.sine(hertz: 200, seconds: 8), ["-i", list, "-f", "ipod"], to: "book.m4b")
        book.book = Track.Key(volume: "drive", relativePath: "book.m4b")
        try await fixture.play(book)
        #expect(!fixture.status.isBitPerfect)
        try await fixture.send(.pause)
        fixture.player.shutDown()
        try await fixture.restart()
        try await fixture.wait { !fixture.status.chapters.isEmpty }
        #expect(fixture.status.chapters == [Chapter(title: "One", start: 0), Chapter(title: "Two", start: 4)])
        let steps: [(Command, Double)] = [(.next, 4), (.seek(.seconds(7.5)), 7.5), (.previous, 4), (.previous, 0)]
        for (command, position) in steps {
            try await fixture.send(command)
            #expect(fixture.status.position == position)
        }
        try await fixture.send(.play)
        await fixture.advance(1)
        #expect(fixture.status.position == 1)
    }

    @Test(arguments: ["mp3", "opus", "ogg"]) func lossyTracksJoinToTheExactSampleCount(kind: String) throws {
        let tracks = try [5001, 55003].map {
            try encode(Wave(rate: 48000, samples: (0..<$0).map { $0 % 200 * 50 }), [], to: "\($0).\(kind)")
        }
        let joined = fixture.directory.path / "joined.wav"
        try WAVExport.run(files: tracks.map(\.path), to: joined, worker: Fixtures.mediaWorker) { _, _ in }
        #expect(try Wave(reading: joined).samples.count == 60004)
    }

    @Test func aVariableRateMP3WithNoHeaderSeeksTrulyAndCorrectsItsDuration() async throws {
        // Silence takes few bits, so the start of the file misleads any estimate.
        var random = SeededRandom(seed: 6)
        let noise = (0..<8 * 8000).map { _ in Int.random(in: -20000...20000, using: &random) }
        let wave = Wave(samples: Array(repeating: 0, count: 30 * 8000) + noise + Array(repeating: 0, count: 4000))
        let track = try encode(wave, ["-q:a", "0", "-write_xing", "0", "-ar", "32000"], to: "a.mp3")
        try await fixture.play(track)
        try await fixture.wait { abs((fixture.status.duration ?? 0) - 38.5) < 0.15 }
        try await fixture.send(.seek(.seconds(37.7)))
        try await fixture.waitUntilStopped()
        let loud = try fixture.recording.samples.enumerated().filter { abs($1) > 3000 }.map(\.offset)
        let loudSeconds = Double((loud.last ?? 0) - (loud.first ?? 0)) / 32000
        // With no header to say so, the encoder's delay of 1105 samples stays in.
        #expect(abs(loudSeconds - 0.3 - 1105.0 / 32000) < 0.05)
    }

    /// The file's real peak is 16000. The last pair is true, and is applied.
    @Test(arguments: [
        ("+20 dB", "0.01", 16000), ("+60 dB", "0.5", 16000), ("+12 dB", "", 16000), ("+12 dB", "nan", 16000),
        ("+12 dB", "0", 16000), ("+8 dB", "0.4", 32702), ("+6.0206 dB", "0.4883", 32000),
    ])
    func falseGainTagsNeitherAmplifyNorClip(gain: String, peak: String, expectedPeak: Int) async throws {
        let tags: [Path] = ["-metadata", "REPLAYGAIN_TRACK_GAIN=\(gain)", "-metadata", "REPLAYGAIN_TRACK_PEAK=\(peak)"]
        fixture.updateSettings { $0.audioReplayGain = .track }
        try await fixture.play(encode(.sine(hertz: 200, seconds: 1, peak: 16000), tags, to: "a.flac"))
        try await fixture.waitUntilStopped()
        #expect(try abs(#require(fixture.recording.samples.max()) - expectedPeak) <= 2)
    }

    @Test func aPeakThatContradictsItsTagLaterEndsTheAmplification() async throws {
        let quiet = Wave.sine(hertz: 200, seconds: 1, peak: 300)
        let wave = Wave(samples: quiet.samples + Wave.sine(hertz: 200, seconds: 1, peak: 16000).samples)
        let tags: [Path] = ["-metadata", "REPLAYGAIN_TRACK_GAIN=20", "-metadata", "REPLAYGAIN_TRACK_PEAK=0.01"]
        fixture.updateSettings { $0.audioReplayGain = .track }
        try await fixture.play(encode(wave, tags, to: "a.flac"))
        try await fixture.waitUntilStopped()
        let recorded = try fixture.recording.samples
        #expect(try abs(#require(recorded.prefix(4000).max()) - 3000) <= 12)
        #expect(try abs(#require(recorded.max()) - 16000) <= 2)
    }

    @Test func aFalseOpusHeaderGainIsUndone() async throws {
        let track = try encode(.sine(hertz: 200, seconds: 1, rate: 48000, peak: 16000), [], to: "a.opus")
        var bytes = try Files.read(track.path)
        // The first page has a header of 28 bytes and OpusHead, whose gain of 20 dB changes the page's CRC.
        bytes.replaceSubrange(44..<46, with: [0, 20])
        bytes.replaceSubrange(22..<26, with: [0, 0, 0, 0])
        let checksum = bytes[..<47].reduce(UInt32(0)) { sum, byte in
            (0..<8).reduce(sum ^ UInt32(byte) << 24) { (sum: UInt32, _: Int) -> UInt32 in
                sum < 0x8000_0000 ? sum << 1 : sum << 1 ^ 0x04C1_1DB7
            }
        }
        bytes.replaceSubrange(22..<26, with: withUnsafeBytes(of: checksum.littleEndian, Array.init))
        try await fixture.play(Track(path: fixture.directory.write(bytes, to: "loud.opus")))
        try await fixture.waitUntilStopped()
        let recorded = try fixture.recording
        #expect(try (0.45...0.55).contains(Double(#require(recorded.samples.max())) / Double(1 << (recorded.bits - 1))))
    }
}
