import TactusCore
import TestSupport
import Testing

@Suite struct FileCommandTests {
    private let directory: TemporaryDirectory
    private let output: Path

    init() throws {
        directory = try TemporaryDirectory()
        output = directory.path / "out.wav"
    }

    private func tactus(_ words: Path...) throws -> ChildProcess.Output {
        try ChildProcess.run(Fixtures.tactus, words, environment: RunningKiosk.environment(in: directory))
    }

    @Test func probeGivesEveryKeyWhetherOrNotTheFilePlays() throws {
        let tone = try directory.write(Wave.counting(seconds: 2).bytes, to: "tone.wav")
        let good = try JSON(parsing: tactus("probe", tone, "--json").bytes)
        #expect(["rate", "channels", "bits", "duration"].map { good[$0].int } == [8000, 1, 16, 2])
        #expect(good["playable"] == .bool(true))
        for key in ["title", "artist", "album", "album_artist", "track", "disc", "problem"] {
            #expect(good.object?[key] == .some(.null))
        }
        let bad = try JSON(parsing: tactus("probe", directory.write([], to: "empty.mp3"), "--json").bytes)
        #expect(bad["playable"] == .bool(false) && bad["problem"].string == "the file is empty")
        #expect(bad.object?.keys.sorted() == good.object?.keys.sorted())
        #expect(try tactus("probe", directory.path / "absent.mp3").termination == .exited(1))
    }

    @Test(arguments: [8, 16, 24, 32])
    func decodeJoinsFilesExactlyFromTheStartGiven(bits: Int) throws {
        let samples = (0..<8000).map { ($0 % 200 - 100) << (bits - 8) | $0 % 2 }
        let file = try directory.write(Wave(bits: bits, samples: samples).bytes, to: "a.wav")
        try #require(tactus("decode", file, file, "-o", output, "--start", "0.25").succeeded)
        #expect(try Wave(reading: output) == Wave(bits: bits, samples: samples[2000...] + samples))
    }

    @Test func decodeNeverSucceedsInSilenceNorOverwritesItsInput() throws {
        let bytes = Wave.counting(seconds: 2).bytes
        let whole = try directory.write(bytes, to: "whole.wav")
        #expect(try tactus("decode", whole, "-o", whole).termination == .exited(2))
        #expect(try Files.read(whole) == bytes)

        let none = try tactus("decode", directory.write(Wave(samples: []).bytes, to: "none.wav"), "-o", output)
        #expect(
            none.termination == .exited(1) && none.standardError.contains("no playable audio") && !Files.exists(output))

        let half = try tactus("decode", directory.write(bytes.dropLast(16000), to: "half.wav"), "-o", output)
        #expect(half.termination == .exited(1) && half.standardError.contains("truncated"))
        #expect(try Wave(reading: output).samples.count == 8000)
    }
}
