import Glibc
import TactusCore
import TestSupport
import Testing

@Suite struct FilesTests {
    @Test func aFailedReplacementLeavesTheOldContents() throws {
        let directory = try TemporaryDirectory()
        let file = try directory.write("old".utf8, to: "state")
        try directory.write([], to: "state.new/obstacle")
        #expect(throws: SystemError.self) { try Files.replace(file, with: Array("new".utf8)) }
        #expect(Files.text(file) == "old")
    }

    @Test func readingStopsAtTheLimit() {
        #expect { try Files.read("/dev/zero", limit: 1000) } throws: { ($0 as? SystemError)?.errorNumber == EFBIG }
    }

    @Test func aLinkThatCannotBeRemovedIsNotFollowed() throws {
        let directory = try TemporaryDirectory()
        let file = try directory.write([1], to: "file")
        let descriptor = try FileDescriptor(opening: directory.path)
        // Not even root can remove a link in /proc.
        #expect(throws: SystemError.self) { try Files.removeTree("/proc/self/fd/\(descriptor.raw)") }
        withExtendedLifetime(descriptor) { #expect(Files.exists(file)) }
    }

    @Test func removingATreeFollowsNoLink() throws {
        let directory = try TemporaryDirectory()
        let kept = try directory.write([1], to: "kept/file")
        try directory.write([1], to: "doomed/deep/file")
        symlink(kept.parent.description, (directory.path / "doomed/link").description)
        try Files.removeTree(directory.path / "doomed")
        #expect(try Files.list(directory.path) == ["kept"])
        #expect(Files.exists(kept))
    }
}

@Suite struct ChildProcessTests {
    @Test func collectsOutputAndStatus() throws {
        let output = try ChildProcess.run(
            "sh", ["-c", "echo $WORD; echo oops >&2; exit 3"], environment: ["WORD": "hi"])
        #expect(output.text == "hi\n")
        #expect(output.standardError == "oops\n")
        #expect(output.termination == .exited(3))
    }

    @Test func aMissingProgramIsNamed() {
        #expect { try ChildProcess("/no/such") } throws: { "\($0)".contains("cannot start /no/such") }
    }

    @Test func droppingKillsAndReaps() throws {
        let id = try ChildProcess("sleep", arguments: ["600"]).id
        #expect(waitUntil { !Files.exists("/proc/\(id)") })
    }
}
