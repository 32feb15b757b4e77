import TactusCore
import TactusDecoding
import TestSupport
import Testing

@Suite(.needsFFmpeg) struct ChainedOggTests {
    private let directory: TemporaryDirectory

    init() throws { directory = try TemporaryDirectory() }

    /// With `-bitexact` every link has the same serial number.
    @Test(
        arguments: [
            ["libvorbis", "libvorbis"], ["libopus", "libopus"], ["flac", "flac"], ["libvorbis", "flac", "libopus"],
        ], ["", "-bitexact"])
    func aChainPlaysWholeWithATrueLengthAndSeeksAcrossItsLinks(codecs: [String], options: String) throws {
        let links = try codecs.enumerated().map { index, codec in
            try directory.sweep(Path("\(index).ogg"), frames: 50021 + index, rate: 48000, "-c:a \(codec) \(options)")
        }
        let whole = try links.flatMap { try openDecoder(at: $0).samples() }
        let chain = try directory.write(links.flatMap { try Files.read($0) }, to: "chain.ogg")
        let decoder = try openDecoder(at: chain)
        #expect(whole.count == codecs.indices.reduce(0) { $0 + 50021 + $1 } && decoder.frameCount == Int64(whole.count))
        #expect(try decoder.samples() == whole)
        for frame in [70000, 49900, 5] {
            try decoder.seek(toFrame: Int64(frame))
            #expect(largestDifference(try decoder.samples(frames: 500), whole[frame...]) < 0.001, "at \(frame)")
        }
        let listed = try #require(try TagReader().read(chain).duration)
        #expect(abs(listed - Double(whole.count) / 48000) < 0.01)
    }

    @Test func linksAtDifferentRatesLastAsLongAsTheyDoAlone() throws {
        let links = try [44100, 22050].flatMap {
            try Files.read(directory.sweep(Path("\($0).ogg"), frames: $0, rate: $0))
        }
        let decoder = try openDecoder(at: directory.write(links, to: "chain.ogg"))
        #expect(decoder.frameCount == 88200)
        #expect(abs(try decoder.samples().count - 88200) <= 1)
    }
}
