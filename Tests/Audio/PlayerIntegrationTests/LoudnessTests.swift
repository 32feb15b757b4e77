import Glibc
import PlayerTestSupport
import TactusCatalogue
import TactusCore
import TactusMedia
import TestSupport
import Testing

@MainActor @Suite struct LoudnessTests {
    @Test func untaggedMusicIsAttenuatedUntilItHasBeenMeasured() async throws {
        let fixture = try PlayerFixture { settings, _ in settings.audioReplayGain = .auto }
        // A tone of 1 kHz on both speakers reads as many LUFS as its peak has decibels.
        let files = try [-6.0, -26].enumerated().map { index, decibels in
            let tone = Wave.sine(hertz: 1000, seconds: 2, rate: 16000, peak: 32768 * pow(10, decibels / 20)).bytes
            return (path: try fixture.directory.write(tone, to: Path("music/Tones/\(index + 1) Tone.wav")), bytes: tone)
        }
        let library = await fixture.makeScannedLibrary()
        fixture.player.loudnessDatabase = LibraryOptions.catalogue(in: fixture.directory.path / "state")
        /// Plays each of `lists`, and returns its level in dBFS.
        func measureLevels(of lists: [TrackList]? = nil) async throws -> [Int] {
            var levels: [Int] = []
            for tracks in lists ?? files.map({ library.access.resolveTracks(at: [$0.path]).tracks }) {
                try await fixture.send(.open(tracks, .keepingShuffle(from: nil)))
                try await fixture.waitUntilStopped()
                let end = Wave(rate: 16000, samples: try fixture.recording.samples.suffix(16000))
                levels.append(Int(end.level(of: 1000, in: 0..<0.5).rounded()))
            }
            return levels
        }
        #expect(try await measureLevels() == [-12, -32])
        library.measuresLoudness = true
        try await fixture.manual.loop.waitUntil(timeout: .seconds(300)) { !library.isMeasuringLoudness }
        #expect(try await measureLevels() == [-15, -35], "in order, the album's gain")
        try await fixture.send(.setShuffle(true))
        #expect(try await measureLevels() == [-18, -18], "in shuffle, each track's")
        for file in files { #expect(try Files.read(file.path) == file.bytes) }

        // The files are exchanged with no scan, as on a share. Their sizes stay the same.
        let tracks = files.map { library.access.resolveTracks(at: [$0.path]).tracks }
        for (file, other) in zip(files, files.reversed()) { try Files.write(other.bytes, to: file.path) }
        for isShuffled in [true, false] {
            try await fixture.send(.setShuffle(isShuffled))
            #expect(try await measureLevels(of: tracks) == [-32, -12], "a stale measurement counts as none")
        }

        // Rows from before the fingerprint column hold for as long as the modification time matches the scan's.
        let database = try Database(#require(fixture.player.loudnessDatabase), access: .write)
        for file in files { try Files.write(file.bytes, to: file.path) }
        try database.execute("UPDATE loudness SET fingerprint = NULL")
        for file in files {
            let times = [timespec](repeating: timespec(tv_sec: 1000, tv_nsec: 0), count: 2)
            try #require(file.path.withCString { utimensat(AT_FDCWD, $0, times, 0) } == 0)
        }
        #expect(try await measureLevels(of: tracks) == [-12, -32])
        try database.execute("UPDATE tracks SET modified = 1000")
        #expect(try await measureLevels(of: tracks) == [-15, -35])
    }
}
