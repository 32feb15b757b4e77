import TactusCore
import TestSupport
import Testing

@testable import TactusDecoding

@Suite(.enabled(if: Fixtures.canTag, "needs ffmpeg and python3-mutagen")) struct HiddenPictureTests {
    @Test(arguments: Fixtures.kindsWithPictures) func onlyThePictureIsHidden(kind: String) throws {
        let directory = try TemporaryDirectory()
        let file = try directory.sweep("a.\(kind)", rate: 48000)
        func contents(of file: Path, withPictureOf bytes: Int) throws -> (
            length: Int64?, all: [Int32], afterSeek: [Int32]
        ) {
            try Fixtures.addPicture(of: bytes, to: file)
            let decoder = try openDecoder(at: file)
            // An MP3's length is an estimate, which another thread may or may not have changed yet.
            let length = kind == "mp3" ? nil : decoder.frameCount
            let samples = try decoder.samples()
            try decoder.seek(toFrame: 20000)
            return (length, samples, try decoder.samples())
        }
        let plain = try contents(of: directory.write(Files.read(file), to: "b.\(kind)"), withPictureOf: 100)
        let covered = try contents(of: file, withPictureOf: 300_000)
        #expect(covered.length == plain.length)
        #expect([covered.all == plain.all, covered.afterSeek == plain.afterSeek] == [true, true])
        let tags = try TagReader().readWithoutPictures(file)
        #expect(try TagReader().read(file).hasCover && !tags.hasCover)
        #expect(tags.replayGain.trackGain == -9)
    }

    @Test(arguments: Fixtures.kindsWithPictures) func damageNeverTraps(kind: String) throws {
        let directory = try TemporaryDirectory()
        let file = try directory.sweep("a.\(kind)", frames: 2000, rate: 48000)
        try Fixtures.addPicture(of: 70_000, to: file)
        let sound = try Files.read(file)
        var random = SeededRandom(seed: 1)
        for _ in 0..<150 {
            var bytes = sound
            // The headers lie at the two ends, and just before the picture.
            let start = [0, 0, sound.count - 120, max(0, sound.count - 71_400)].randomElement(using: &random) ?? 0
            for _ in 0..<6 {
                let place = min(start + .random(in: 0..<400, using: &random), bytes.count - 1)
                bytes[place] = [0, 1, 0x7F, 0xFF].randomElement(using: &random) ?? 0
            }
            let view = try MediaFile(hidingPicturesIn: OpenFile(directory.write(bytes, to: "damaged")))
            #expect(try view.bytes(at: 0, count: Int(view.size)).count == view.size)
        }
    }
}
