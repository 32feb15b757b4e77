import Glibc
import TactusCatalogue
import TactusCore
import TactusMedia
import TestSupport
import Testing

@MainActor struct ScanTests {
    let fixture: LibraryFixture
    var music: TemporaryDirectory { fixture.music }

    init() throws { fixture = try LibraryFixture() }

    private func waitForDirectories(_ expected: [String]) async throws {
        try await fixture.wait {
            try fixture.library.access.read { try $0.items(of: .directories).map(\.title) } == expected
        }
    }

    @Test func aRescanAppliesChangesAndOtherwiseWritesNothing() async throws {
        for name in ["a/keep", "a/retag", "a/drop", "b/drop"] {
            try music.song("\(name).flac", title: name, album: "Old")
        }
        try await fixture.scan()
        // Another process reads the log, because closing one of SQLite's files here would release this process's locks.
        func checksum() throws -> String {
            try ChildProcess.run("cksum", [fixture.state.path / "catalogue.sqlite-wal"]).text
        }
        let (revision, log) = (fixture.status.revision, try checksum())
        try await fixture.scan()
        #expect(fixture.status.revision == revision)
        #expect(try checksum() == log && !log.isEmpty)

        try music.song("a/retag.flac", title: "fresh", album: "New")
        try music.song("c/added.flac", title: "added", album: "Other")
        try Files.remove(music.path / "a/drop.flac")
        try Files.removeTree(music.path / "b")
        try await fixture.scan()
        #expect(try await fixture.tracks(in: .albums).map(\.title) == ["fresh", "a/keep", "added"])
        #expect(try [fixture.search("drop"), fixture.search("fresh")] == [[], ["fresh"]])
        try Database(fixture.state.path / "catalogue.sqlite", access: .write)
            .execute("INSERT INTO search (search, rank) VALUES ('integrity-check', 1)")
    }

    @Test func newFilesAreDetectedByInotify() async throws {
        fixture.options.debounceInterval = .milliseconds(20)
        try music.song("Tern/Salt/1.flac")
        try Files.createDirectory(music.path / "Empty/Within")
        try await fixture.scan()
        try music.song("Tern/Salt/2.flac")
        try await fixture.wait { fixture.status.tracks == 2 }
        try music.song("Empty/Within/New/Deeper/1.flac")
        try await fixture.wait { fixture.status.tracks == 3 }
        try await waitForDirectories(["Empty", "Tern"])
        try Files.move(music.path / "Tern", to: music.path / "Gull")
        try await waitForDirectories(["Empty", "Gull"])
        try Files.remove(music.path / "Gull/Salt/1.flac")
        try await fixture.wait { fixture.status.tracks == 2 }
    }

    @Test(arguments: [true, false]) func anAbsentDriveGoesOfflineAndComesBack(leavesMountPoint: Bool) async throws {
        fixture.options.offlineRetryInterval = .milliseconds(50)
        let drive = music.path / "drive"
        try music.song("drive/Salt/1.flac", title: "One", album: "Salt")
        try await fixture.scan(LibraryRoot(drive))
        try Files.move(drive, to: music.path / "away")
        if leavesMountPoint { try Files.createDirectory(drive) }
        try await fixture.scan()
        #expect(
            fixture.status.tracks == 1 && fixture.status.offlineTracks == 1
                && fixture.status.offlineRoots.map(\.path) == [drive])
        #expect(try await fixture.items(.albums).map(\.isOffline) == [true])

        try Files.move(music.path / "away", to: drive)
        try await fixture.wait { fixture.status.offlineTracks == 0 && fixture.status.offlineRoots.isEmpty }
        #expect(fixture.status.tracks == 1 && fixture.status.errorCount == 0)
    }

    @Test func missingMusicIsRemovedOnRequest() async throws {
        try music.song("a/1.flac")
        try await fixture.scan()
        try Files.removeTree(music.path / "a")
        try await fixture.scan()
        #expect(try fixture.errors()[""]?.contains("--forget") == true)
        fixture.library.scan(removesMissing: true)
        try await fixture.wait { !fixture.status.isScanning }
        #expect(fixture.status.tracks == 0 && fixture.status.offlineRoots.isEmpty)
    }

    @Test func aReadErrorDuringAScanDeletesNothing() async throws {
        let drive = try TemporaryDirectory()
        try drive.song("there/1.flac")
        try link(music.path / "b", to: drive.path / "there")
        for name: Path in ["a/1.flac", "a/2.flac", "c/1.flac"] { try music.song(name) }
        try await fixture.scan()
        try Files.move(drive.path / "there", to: drive.path / "away")
        try Files.remove(music.path / "a/2.flac")
        try link(music.path / "a/2.flac", to: "2.flac")
        try music.song("c/2.flac")
        try await fixture.scan()
        #expect(fixture.status.tracks == 5 && fixture.status.offlineTracks == 1)
        #expect(try fixture.errors().keys.sorted() == ["a/2.flac", "b"])
    }

    @Test func aRemovedDriveIsHiddenAndRecognisedUnderAnotherPath() async throws {
        try music.song("first/1.flac", title: "One")
        try await fixture.scan(LibraryRoot(music.path / "first", volume: "1234-ABCD"))
        let key = try #require(try await fixture.tracks(in: .directories).first?.key)
        fixture.library.removeRoot(at: music.path / "first")
        try await fixture.wait { fixture.status.tracks == 0 }
        #expect(try await fixture.titles(.albums) + fixture.titles(.search("one")) == [])
        #expect(fixture.library.path(for: key) == nil)

        try Files.move(music.path / "first", to: music.path / "second")
        try await fixture.scan(LibraryRoot(music.path / "second", volume: "1234-ABCD"))
        #expect(fixture.library.path(for: key) == music.path / "second/1.flac")
        #expect(try await fixture.tracks(in: .albums).map(\.path) == [music.path / "second/1.flac"])
    }

    @Test func aRootWithinAnotherShowsOnce() async throws {
        try music.song("inner/1.flac")
        try await fixture.scan(LibraryRoot(music.path / "inner"))
        try await fixture.scan(LibraryRoot(music.path))
        #expect(fixture.status.tracks == 1 && fixture.status.roots.count == 1)
    }

    @Test func invalidEntriesAreIgnoredOrReported() async throws {
        try music.song("a/good.flac")
        try music.song("a/really flac.MP3")
        try music.write([0, 5, 22, 7], to: "a/._good.flac")
        try music.song("System Volume Information/x.flac")
        try music.song("$RECYCLE.BIN/x.flac")
        try music.write([], to: "a/empty.mp3")
        try music.write("<html>".utf8, to: "a/page.flac")
        try music.write(TaggedAudio.flac(), to: "a/binary.m3u")
        try music.write("FILE gone.wav WAVE\nTRACK 01 AUDIO\nINDEX 01 00:00:00".utf8, to: "a/lost.cue")
        try link(music.path / "a/loop", to: "..")
        try link(music.path / "a/above", to: music.path.parent)
        try link(music.path / "a/dangling.mp3", to: "nowhere")
        try link(music.path / "0 again", to: "a")
        _ = (music.path / "a/pipe.wav").withCString { mkfifo($0, 0o644) }
        let deep = Path((0...LibraryLimits.directoryDepth).map { _ in "d" }.joined(separator: "/"))
        try music.song(deep / "1.flac")
        try await fixture.scan()

        #expect(
            try await fixture.tracks(in: .directories).map(\.key?.relativePath) == ["a/good.flac", "a/really flac.MP3"])
        let expected: [Path: String] = [
            "a/empty.mp3": "empty", "a/page.flac": "not audio", "a/binary.m3u": "not a text file",
            "a/lost.cue": "gone.wav",
            "a/loop": "loop", "a/above": "loop", "a/dangling.mp3": "link", "a/pipe.wav": "not a regular file",
            deep: "limit of 32",
        ]
        let problems = try fixture.errors()
        #expect(problems.keys.sorted() == expected.keys.sorted() && fixture.status.errorCount == expected.count)
        for (path, word) in expected { #expect(problems[path]?.contains(word) == true, "\(path)") }
        #expect(try await fixture.resolveTracks(music.path).tracks.count == 2)
    }

    @Test func anUnreadableDirectoryKeepsItsMusicOffline() async throws {
        // Root can read any directory, unless it drops these capabilities.
        let dropCapabilities = getuid() == 0 ? "setpriv --bounding-set=-dac_override,-dac_read_search" : ""
        try fixture.replaceWorker(with: #"exec \#(dropCapabilities) "$worker" "$@""#)
        for name: Path in ["open/1.flac", "shut/1.flac"] { try music.song(name) }
        try await fixture.scan()
        _ = (music.path / "shut").withCString { chmod($0, 0) }
        try await fixture.scan()
        _ = (music.path / "shut").withCString { chmod($0, 0o755) }
        #expect(try fixture.errors() == ["shut": "Permission denied"])
        #expect(fixture.status.tracks == 2 && fixture.status.offlineTracks == 1)
        try await fixture.scan()
        #expect(fixture.status.errorCount == 0 && fixture.status.offlineTracks == 0)
    }
}
