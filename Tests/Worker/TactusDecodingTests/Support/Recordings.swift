import TactusConversion
import TactusCore
import TactusDecoding
import TestSupport
import Testing

extension Trait where Self == ConditionTrait {
    static var needsFFmpeg: Self { .enabled(if: Fixtures.hasTool("ffmpeg"), "needs the ffmpeg command") }
    static var needsCorpus: Self { .enabled(if: Fixtures.hasCorpus, "needs the corpus") }
}

extension TemporaryDirectory {
    /// Runs the ffmpeg command to write `name`. `options` is split at spaces, and `extra` is not.
    func ffmpeg(_ options: String, _ extra: [Path] = [], to name: Path) throws -> Path {
        let words = options.split(separator: " ").map { Path(String($0)) }
        let arguments = ["-nostdin", "-v", "error"] + words + extra + [path / name]
        let output = try ChildProcess.run("ffmpeg", arguments, timeout: .seconds(120))
        try #require(output.succeeded, "\(output.standardError)")
        return path / name
    }

    /// Writes a sine sweep, in which every position has different samples.
    func sweep(_ name: Path, frames: Int = 88200, rate: Int = 44100, _ options: String = "", _ extra: [Path] = [])
        throws -> Path
    {
        let source = "aevalsrc=0.4*sin(2*PI*(200+40*t)*t):s=\(rate),atrim=end_sample=\(frames)"
        return try ffmpeg("-f lavfi -i \(source) \(options)", extra, to: name)
    }
}

extension AudioDecoder {
    /// Returns the samples up to the end, or the first `frames` frames.
    func samples(frames: Int? = nil) throws -> [Int32] {
        let converter = Converter(rate: format.rate, channels: format.channels)
        let limit = frames.map { $0 * format.channels } ?? .max
        var samples: [Int32] = []
        while samples.count < limit, let block = try read() { samples += converter.convert(block) }
        return Array((samples + converter.flush()).prefix(limit))
    }

    /// Reads to the end, and returns the frame count and the error that stopped decoding.
    func drain() -> (frames: Int, failure: MediaError?) {
        var frames = 0
        do {
            while let block = try read() { frames += block.frameCount }
            return (frames, nil)
        } catch {
            return (frames, error)
        }
    }
}

/// The largest difference between two signals, as a share of full scale.
func largestDifference(_ one: some Sequence<Int32>, _ other: some Sequence<Int32>) -> Double {
    zip(one, other).map { abs(Double($0) - Double($1)) / 2_147_483_648 }.max() ?? .infinity
}
