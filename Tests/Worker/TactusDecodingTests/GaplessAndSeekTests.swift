import TactusCore
import TactusDecoding
import TactusWorkerProtocol
import TestSupport
import Testing

/// A file name, and the options that make the ffmpeg command write it.
struct Encoding: CustomStringConvertible {
    let name: Path
    var options = ""

    var description: String { "\(name) \(options)" }
}

@Suite(.needsFFmpeg) struct GaplessAndSeekTests {
    private static let lossless = [
        Encoding(name: "a.flac"), Encoding(name: "a.wav"), Encoding(name: "a.aiff"),
        Encoding(name: "a.wv", options: "-sample_fmt s16p"),
        Encoding(name: "a.m4a", options: "-c:a alac"), Encoding(name: "a.tta"),
        Encoding(name: "a.oga", options: "-c:a flac"),
        Encoding(name: "a.mka", options: "-c:a flac"), Encoding(name: "24.wav", options: "-c:a pcm_s24le"),
        Encoding(name: "8.wav", options: "-c:a pcm_u8"), Encoding(name: "a.caf"), Encoding(name: "a.w64"),
    ]
    private static let gapless = [
        Encoding(name: "cbr.mp3"), Encoding(name: "vbr.mp3", options: "-q:a 4"), Encoding(name: "a.m4a"),
        Encoding(name: "a.ogg"), Encoding(name: "a.opus"),
    ]
    private static let otherLossy = [
        Encoding(name: "bare.mp3", options: "-q:a 4 -write_xing 0"), Encoding(name: "a.mp2"), Encoding(name: "a.aac"),
        Encoding(name: "a.wma", options: "-b:a 96k"), Encoding(name: "a.ac3"), Encoding(name: "a.webm"),
    ]

    private let directory: TemporaryDirectory

    init() throws { directory = try TemporaryDirectory() }

    @Test(arguments: lossless)
    func losslessIsExactAndSeeksToTheSample(encoding: Encoding) throws {
        let path = try directory.sweep(encoding.name, frames: 150_001, encoding.options)
        let reference = try Files.read(directory.ffmpeg("-i \(path) -f s32le", to: "raw"))
            .withUnsafeBytes { Array($0.bindMemory(to: Int32.self)) }
        let decoder = try openDecoder(at: path)
        #expect(decoder.format.bits != nil)
        #expect(try decoder.samples().elementsEqual(reference))
        #expect(decoder.frameCount == Int64(reference.count))
        for frame in [100_003, 1, 149_999, 0, 46081, 150_001, 999_999] {
            try decoder.seek(toFrame: Int64(frame))
            #expect(
                try decoder.samples(frames: 500).elementsEqual(reference.dropFirst(frame).prefix(500)), "at \(frame)")
        }
    }

    /// The length is no multiple of any codec's frame, nor of a millisecond.
    @Test(arguments: gapless)
    func lossyKeepsItsExactLengthAndStart(encoding: Encoding) throws {
        let original = try openDecoder(at: directory.sweep("a.wav", frames: 50021, rate: 48000)).samples()
        let decoded = try openDecoder(at: directory.sweep(encoding.name, frames: 50021, rate: 48000, encoding.options))
            .samples()
        #expect(decoded.count == 50021)
        // Ten frames out of step would differ by 0.12.
        #expect(largestDifference(decoded[5000..<45000], original[5000..<45000]) < 0.08)
    }

    @Test(arguments: gapless)
    func aVeryShortTrackKeepsItsLength(encoding: Encoding) throws {
        let path = try directory.sweep(encoding.name, frames: 5001, rate: 48000, encoding.options)
        #expect(try openDecoder(at: path).drain() == (5001, nil))
    }

    @Test(arguments: gapless + otherLossy)
    func lossySeeksLandWithin50Milliseconds(encoding: Encoding) throws {
        let path = try directory.sweep(encoding.name, frames: 8 * 48000, rate: 48000, encoding.options)
        let whole = try openDecoder(at: path).samples()
        let decoder = try openDecoder(at: path)
        for frame in [300_007, 30000, 100, 200_000] {
            try decoder.seek(toFrame: Int64(frame))
            let rest = decoder.drain()
            #expect(rest.failure == nil)
            #expect(abs(whole.count - frame - rest.frames) < 2400, "at \(frame)")
        }
    }

    /// A quiet start makes the first frames' bit rate a poor guide.
    @Test func theLengthOfABareVariableRateFileCorrectsItself() throws {
        let source = "anoisesrc=d=20:r=44100:seed=1,volume=0:enable=lt(t\\,10)"
        let path = try directory.ffmpeg("-f lavfi -i \(source) -q:a 2 -write_xing 0", to: "bare.mp3")
        let decoder = try openDecoder(at: path)
        #expect(waitUntil { abs((decoder.frameCount ?? 0) - 20 * 44100) < 2500 })
        let duration = try #require(ProbeReport(decoding: path, tagReader: TagReader()).tags.duration)
        #expect(abs(duration - 20) < 0.06)
    }

    /// A loud start makes the estimate far too short.
    @Test func aBareFileSeeksBeyondItsEstimatedLength() throws {
        let source = "anoisesrc=d=20:r=44100:seed=1,volume=0:enable=between(t\\,2\\,18)"
        let path = try directory.ffmpeg("-f lavfi -i \(source) -q:a 0 -write_xing 0", to: "bare.mp3")
        let whole = try openDecoder(at: path).samples()
        let decoder = try openDecoder(at: path)
        try decoder.seek(toFrame: 19 * 44100)
        let rest = try decoder.samples()
        #expect(rest.count == whole.count - 19 * 44100 && largestDifference(rest, whole[(19 * 44100)...]) < 0.001)
    }

    @Test(arguments: ["-b:a 8k", "-q:a 9"])
    func aTenHourFileSeeksToItsLastMinute(options: String) throws {
        let piece = try Files.read(
            directory.sweep("piece.mp3", frames: 72000, rate: 8000, "\(options) -write_xing 0 -id3v2_version 0"))
        let one = try openDecoder(at: directory.path / "piece.mp3").samples()
        let decoder = try openDecoder(
            at: directory.write(Array(repeating: piece, count: 4000).reduce(into: [], +=), to: "long.mp3"))
        try decoder.seek(toFrame: Int64(3998 * one.count + 20000))
        #expect(largestDifference(try decoder.samples(frames: 4000), one[20000..<24000]) < 0.001)
        #expect(waitUntil { decoder.frameCount == Int64(4000 * one.count) })
    }

    @Test func aFLACFileWithNoStatedLengthFindsIt() throws {
        var bytes = try Files.read(directory.sweep("a.flac"))
        bytes.replaceSubrange(22..<26, with: [0, 0, 0, 0])
        let decoder = try openDecoder(at: directory.write(bytes, to: "piped.flac"))
        #expect(decoder.frameCount == 88200)
        #expect(decoder.drain() == (88200, nil))
        try decoder.seek(toFrame: 80000)
        #expect(decoder.drain() == (8200, nil))
    }

    @Test(.enabled(if: Fixtures.hasTool("mpcenc"), "needs mpcenc"))
    func musepackPlaysAndSeeks() throws {
        let wave = try directory.sweep("a.wav", frames: 441_000, "-ac 2 -bitexact")
        try #require(
            ChildProcess.run("mpcenc", ["--silent", "--title", "Sweep", wave, directory.path / "a.mpc"]).succeeded)
        #expect(try TagReader().read(directory.path / "a.mpc").title == "Sweep")
        let decoder = try openDecoder(at: directory.path / "a.mpc")
        let whole = decoder.drain()
        #expect(abs(whole.frames - 441_000) < 2205 && whole.failure == nil)
        try decoder.seek(toFrame: 300_000)
        #expect(abs(decoder.drain().frames - 141_000) < 2205)
    }
}
