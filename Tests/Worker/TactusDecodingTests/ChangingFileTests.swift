import Glibc
import TactusConversion
import TactusCore
import TactusDecoding
import TestSupport
import Testing

@Suite(.needsFFmpeg) struct ChangingFileTests {
    let directory: TemporaryDirectory

    init() throws { directory = try TemporaryDirectory() }

    private func noise(_ name: Path, _ extra: [Path] = []) throws -> Path {
        try directory.ffmpeg("-f lavfi -i anoisesrc=r=22050:a=0.2:d=20:seed=1", extra, to: name)
    }

    /// Into the same file, as a copy or a tag editor writes.
    private func write(_ bytes: some Sequence<UInt8>, into file: Path, flags: Int32) throws {
        try FileDescriptor(opening: file, flags: O_WRONLY | flags).write(Array(bytes))
    }

    private func expectWhole(_ file: Path, as expected: [Int32], while change: () throws -> Void) throws {
        let decoder = try openDecoder(at: file)
        var heard = Converter(rate: 22050, channels: 1).convert(try #require(try decoder.read()))
        try change()
        heard += try decoder.samples()
        #expect(heard.count == expected.count)
        #expect(largestDifference(heard, expected) < 0.001)
    }

    @Test(arguments: ["a.flac", "a.mp3", "a.wav", "a.ogg", "a.wv"] as [Path])
    func aFileThatIsStillArrivingIsHeardWholeAndOnce(name: Path) throws {
        let bytes = try Files.read(noise(name))
        let expected = try openDecoder(at: directory.path / name).samples()
        let file = try directory.write(bytes.prefix(bytes.count / 2), to: name)
        try expectWhole(file, as: expected) { try write(bytes.dropFirst(bytes.count / 2), into: file, flags: O_APPEND) }
    }

    @Test(arguments: ["flac", "mp3", "wav"], [true, false])
    func aFileThatIsRetaggedIsHeardWholeAndOnce(kind: String, tagGrows: Bool) throws {
        let files = [
            try noise("a.\(kind)"),
            try noise("b.\(kind)", ["-metadata", "title=\(String(repeating: "x", count: 30000))"]),
        ]
        let (file, next) = tagGrows ? (files[0], files[1]) : (files[1], files[0])
        try expectWhole(file, as: openDecoder(at: file).samples()) {
            let bytes = try Files.read(next)
            try write(bytes, into: file, flags: 0)
            #expect(file.withCString { truncate($0, bytes.count) } == 0)
        }
    }

    @Test(
        arguments: [
            "a.wav", "a.aiff", "a.flac", "a.mp3", "a.ogg", "a.opus", "a.wv", "a.tta", "a.wma", "a.mka", "a.aac",
            "a.ac3",
            "a.w64", "a.m4a",
        ] as [Path])
    func aCutFileIsListedAndPlaysAsFarAsItGoes(name: Path) throws {
        let bytes = try Files.read(noise(name, name == "a.m4a" ? ["-movflags", "faststart"] : []))
        let file = try directory.write(bytes.prefix(bytes.count * 9 / 10), to: name)
        #expect(try TagReader().read(file).rate != nil)
        let decoder = try openDecoder(at: file)
        #expect((16.0...19).contains(Double(decoder.drain().frames) / Double(decoder.format.rate)))
    }
}
