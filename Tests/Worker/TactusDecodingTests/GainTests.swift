import Glibc
import TactusCore
import TactusDecoding
import TactusMedia
import TestSupport
import Testing

@Suite(.needsFFmpeg) struct GainTests {
    let directory: TemporaryDirectory

    init() throws { directory = try TemporaryDirectory() }

    private func gain(of file: Path) throws -> Double {
        20 * log10(ReplayGainOptions(mode: .album).gain(for: try TagReader().readWithoutPictures(file).replayGain))
    }

    @Test(
        .enabled(if: Fixtures.hasTool("mutagen-inspect"), "needs python3-mutagen"),
        arguments: [
            ("a.m4a", "f['----:com.apple.iTunes:replaygain_track_gain'] = b'-9.00 dB'"),
            ("a.m4a", "f['----:org.hydrogenaudio.replaygain:REPLAYGAIN_ALBUM_GAIN'] = b'-9 dB'"),
            ("a.wma", "f['replaygain_track_gain'] = '-9.00 dB'"),
            ("a.mp3", "f.tags.add(id3.RVA2(desc='track', channel=1, gain=-9, peak=0.5))"),
            ("a.mp3", "f.tags.add(id3.TXXX(desc='replaygain_album_gain', text='-9 dB'))"),
            ("a.wv", "f['Replaygain_Track_Gain'] = '-9 dB'"), ("a.opus", "f['R128_TRACK_GAIN'] = '-3584'"),
        ] as [(Path, String)])
    func theGainIsFoundWhereverItIsKept(name: Path, tagging: String) throws {
        let file = try directory.sweep(name, frames: 22050)
        let script = "import sys; from mutagen import File, id3; f = File(sys.argv[1]); \(tagging); f.save()"
        try #require(try ChildProcess.run("/usr/bin/python3", ["-c", Path(script), file]).succeeded)
        #expect(try abs(gain(of: file) + 9) < 0.01)
    }

    @Test(.enabled(if: Fixtures.hasTool("opusenc"), "needs opus-tools"))
    func anOpusCopyIsAsLoudAsItsFLAC() throws {
        let tags = ["ALBUM", "TRACK"].map { "-metadata REPLAYGAIN_\($0)_GAIN=-9dB" }.joined(separator: " ")
        let flac = try directory.sweep("a.flac", rate: 48000, tags)
        let opus = directory.path / "a.opus"
        try #require(try ChildProcess.run("opusenc", [flac, opus]).succeeded)
        let levels = try [flac, opus].map { file in
            let samples = try openDecoder(at: file).samples()
            return try gain(of: file) + 10 * log10(samples.reduce(0) { $0 + Double($1) * Double($1) })
        }
        #expect(abs(levels[0] - levels[1]) < 0.2)
    }

    /// Each encoder measures the track itself, and keeps the result in its own header.
    @Test(
        .enabled(
            if: ["lame", "mpcenc", "mpcgain", "metaflac"].allSatisfy(Fixtures.hasTool), "needs lame and musepack-tools")
    )
    func aGainInTheStreamsHeaderCounts() throws {
        try directory.write(Wave.sine(hertz: 1000, seconds: 3, rate: 44100).bytes, to: "mono.wav")
        _ = try directory.ffmpeg("-i \(directory.path)/mono.wav -ac 2", to: "a.wav")
        let script: Path = """
            cd "$0" && flac -s a.wav && metaflac --add-replay-gain a.flac && lame --quiet a.wav a.mp3 &&
                mpcenc --silent a.wav a.mpc && mpcgain a.mpc
            """
        try #require(try ChildProcess.run("sh", ["-c", script, directory.path]).succeeded)
        let expected = try gain(of: directory.path / "a.flac")
        #expect(expected < -5)
        for name: Path in ["a.mp3", "a.mpc"] {
            #expect(try abs(gain(of: directory.path / name) - expected) < 1, "\(name)")
        }
    }
}
