import TestSupport
import Testing

@testable import TactusCore

@Suite struct PathTests {
    @Test(arguments: [("/a/b/../c//./d/", "/a/c/d"), ("/..", "/"), ("a/../..", ".."), ("a/..", ".")])
    func normalizes(typed: String, expected: String) {
        #expect(Path(typed).normalized == Path(expected))
    }

    @Test func splitsIntoParts() {
        let path: Path = "/music/A.B/01 Song.FLAC"
        #expect([path.parent, path.name, path.stem] == ["/music/A.B", "01 Song.FLAC", "01 Song"])
        #expect(path.fileExtension == "flac")
        #expect(Path("/x/.hidden").fileExtension == "")
        #expect(Path("/x").parent == "/")
        #expect(path.relative(to: "/music") == "A.B/01 Song.FLAC")
        #expect(path.relative(to: "/mus") == nil)
    }

    @Test func keepsApartNamesThatStringWouldConfuse() throws {
        let directory = try TemporaryDirectory()
        let names: [Path] = ["\u{e9}", "e\u{301}", Path(bytes: [0xe9]), Path(bytes: [0xe8])]
        for name in names { try directory.write(name.bytes, to: name) }
        #expect(try Files.list(directory.path) == names.sorted())
        for name in names { #expect(try Files.read(directory.path / name) == name.bytes) }
    }

    @Test func aNameWithANulNamesNoFile() {
        #expect(Files.exists("/tmp"))
        #expect(!Files.exists("/tmp\0/more"))
    }

    @Test func anyBytesSurvivePercentEncoding() {
        var random = SeededRandom(seed: 1)
        for length in 0..<200 {
            let bytes = (0..<length).map { _ in UInt8.random(in: 0...255, using: &random) }
            let encoded = PercentEncoding.encode(bytes)
            #expect(encoded.utf8.allSatisfy { $0 > 0x20 && $0 < 0x7f })
            #expect(PercentEncoding.decode(encoded.utf8) == bytes)
        }
        #expect(PercentEncoding.decode("50%".utf8) == Array("50%".utf8))
    }
}
