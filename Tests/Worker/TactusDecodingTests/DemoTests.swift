import TactusCore
import TactusDecoding
import TestSupport
import Testing

@Suite struct DemoTests {
    @Test func theDemoAddsTheTracksThatAreMissing() throws {
        let directory = try TemporaryDirectory()
        let present = try ["01 Evening Ferry", "03 Lanterns", "04 First Light"].map {
            try directory.write([1], to: "\($0).flac")
        }
        try #require(
            ChildProcess.run(Fixtures.mediaWorker, ["demo", directory.path], timeout: .seconds(300)).succeeded)
        #expect(try Files.list(directory.path).count == 4)
        #expect(try present.allSatisfy { try Files.read($0) == [1] })

        let track = directory.path / "02 Meltwater.flac"
        let tags = try TagReader().read(track)
        #expect(tags.title == "Meltwater" && tags.track == 2 && tags.duration ?? 0 > 60)
        #expect(
            CoverFinder(cacheDirectory: nil, cacheLimit: 0).cover(for: track, size: PixelSize(width: 8, height: 8))
                != nil)
        let decoder = try openDecoder(at: track)
        try decoder.seek(toFrame: 30 * 44100)
        #expect(try decoder.samples(frames: 44100).contains { $0 > 1 << 28 })
    }
}
