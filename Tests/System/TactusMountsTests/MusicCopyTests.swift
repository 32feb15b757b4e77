import Glibc
import TactusCore
import TestSupport
import Testing

@testable import TactusMounts

struct MusicCopyTests {
    let directory: TemporaryDirectory

    init() throws { directory = try TemporaryDirectory() }

    private func writeFiles(_ names: Path..., in subdirectory: Path = "usb", size: Int = 10, byte: UInt8 = 1) throws {
        for name in names { try directory.write([UInt8](repeating: byte, count: size), to: subdirectory / name) }
    }

    private func makeCopy(freeBytes: Int64 = .max) throws -> MusicCopy {
        try MusicCopy(from: directory.path / "usb", to: directory.path / "target", freeBytes: freeBytes)
    }

    private var targetFiles: [String] {
        get throws {
            try ChildProcess.run("find", [directory.path / "target", "-type", "f", "-printf", "%P\\n"]).text.lines
                .map(String.init).filter { !$0.isEmpty }.sorted()
        }
    }

    @Test func copiesOnlyMusicAndSidecarFiles() throws {
        let expected: [Path] = [
            "...Baby.MP3", "Live/CD1/1.flac", "Live/cover.jpg", "Mix.m3u", "Salt/1.flac", "Salt/1.lrc",
            "Salt/Scans/1.png", "Tour/Horn.jpg", "Tour/en/HORN.vtt", "Tour/en/Horn.mp3", "Tour/en/Horn.txt",
        ]
        for name in expected { try writeFiles(name) }
        try writeFiles(
            "DCIM/1.jpg", "tax.pdf", "Salt/diary.txt", "Salt/._1.flac", ".Trashes/2.flac", "$RECYCLE.BIN/3.mp3")
        symlink(directory.path.description, (directory.path / "usb/loop").description)
        #expect(try makeCopy().run { _ in true }.copiedCount == expected.count)
        #expect(try targetFiles == expected.map(\.description))
    }

    @Test func nothingIsReplacedAndNothingIsCopiedTwice() throws {
        try writeFiles("same.flac", "other.flac")
        try writeFiles("same.flac", in: "target")
        try writeFiles("other.flac", in: "target", byte: 2)
        for expected in [1, 0] { #expect(try makeCopy().run { _ in true }.copiedCount == expected) }
        #expect(try targetFiles == ["other (2).flac", "other.flac", "same.flac"])
        #expect(try Files.read(directory.path / "target/other.flac").first == 2)
    }

    @Test func aNumberedCopyDoesNotTakeTheNameOfAnotherNewFile() throws {
        try writeFiles("a.flac")
        try writeFiles("a (2).flac", byte: 2)
        try writeFiles("a.flac", in: "target", byte: 3)
        for expected in [2, 0] { #expect(try makeCopy().run { _ in true }.copiedCount == expected) }
        #expect(try targetFiles == ["a (2).flac", "a (3).flac", "a.flac"])
    }

    @Test func aFileHasNoNameUntilItIsWhole() throws {
        try writeFiles("1.flac", "2.flac", size: 2_500_000)
        var seen: Set<[String]> = []
        let outcome = try makeCopy().run {
            seen.insert((try? targetFiles) ?? ["?"])
            return $0 < 0.8
        }
        #expect(outcome.wasCancelled && outcome.copiedCount == 1 && seen == [[], ["1.flac"]])
        #expect(try targetFiles == ["1.flac"])
        #expect(try makeCopy().run { _ in true }.copiedCount == 1)
        #expect(try Files.read(directory.path / "target/2.flac") == Files.read(directory.path / "usb/2.flac"))
    }

    @Test func throwsWithoutFreeSpaceOrMusic() throws {
        try writeFiles("Mix.m3u")
        #expect(throws: MusicCopy.CopyError.noMusic) { try makeCopy() }
        try writeFiles("1.flac", size: 2_500_000)
        #expect(throws: MusicCopy.CopyError.insufficientSpace(missingMegabytes: 3)) {
            try makeCopy(freeBytes: MusicCopy.reservedBytes)
        }
        #expect(!Files.exists(directory.path / "target"))
    }

    @Test func unreadableFileIsCountedAndRemovedDriveThrows() throws {
        try writeFiles("1.flac", "2.flac")
        let copy = try makeCopy()
        try Files.remove(directory.path / "usb/1.flac")
        #expect(try copy.run { _ in true }.unreadableCount == 1 && targetFiles == ["2.flac"])
        try Files.removeTree(directory.path / "usb")
        #expect(throws: MusicCopy.CopyError.driveRemoved) { try copy.run { _ in true } }
    }

    @Test func namesInAnotherUnicodeFormAreNotCopiedAgain() throws {
        try writeFiles("B\u{E4}r/\u{C9}t\u{E9}.mp3", in: "target")
        try writeFiles("Ba\u{308}r/E\u{301}te\u{301}.mp3", "Ba\u{308}r/New.mp3", "Ba\u{308}r/New.en.vtt")
        #expect(try makeCopy().run { _ in true }.copiedCount == 2)
        #expect(try Files.list(directory.path / "target") == ["B\u{E4}r"])
        #expect(try Files.list(directory.path / "target/B\u{E4}r") == ["New.en.vtt", "New.mp3", "\u{C9}t\u{E9}.mp3"])
    }
}
