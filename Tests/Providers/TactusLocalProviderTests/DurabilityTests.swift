import TactusCore
import TestSupport
import Testing

@testable import TactusCatalogue
@testable import TactusLocalProvider
@testable import TactusMedia

@MainActor struct DurabilityTests {
    let fixture: LibraryFixture
    var catalogue: Path { fixture.state.path / "catalogue.sqlite" }

    init() throws {
        fixture = try LibraryFixture()
        for name: Path in ["a/1.flac", "a/2.flac", "b/3.flac"] { try fixture.music.song(name) }
    }

    @Test func neitherBrowsingNorPlayingWaitsForAScan() async throws {
        try await fixture.scan()
        fixture.restart()
        try fixture.replaceWorker(with: #"[ "$1" = scan ] && exec sleep 600; exec "$worker" "$@""#)
        fixture.options.workerTimeout = .seconds(600)
        let fresh = try fixture.music.song("c/4.flac")
        fixture.library.add(LibraryRoot(fixture.music.path))
        #expect(try await fixture.titles(.albums) == ["a", "b"])
        #expect(
            try await fixture.resolveTracks(fresh, fixture.music.path / "a").tracks.map(\.title) == ["4", "1", "2"])
        #expect(fixture.status.isScanning && fixture.status.tracks == 3)
    }

    @Test(arguments: ["header", "pages", "version", "rebuild"])
    func aCatalogueIsRebuiltWithoutLosingUserData(corruption: String) async throws {
        try await fixture.scan()
        let tracks = try await fixture.tracks(in: .directories)
        #expect(try await fixture.save(tracks, as: "Mine") == nil)
        if corruption == "version" { try Database(catalogue, access: .write).execute("PRAGMA user_version = 99") }
        fixture.restart()
        #expect(waitUntil { !Files.exists(catalogue.appending(suffix: "-wal")) })
        if let kept = ["header": 0, "pages": 8192][corruption] {
            let bytes = try Files.read(catalogue)
            try Files.replace(catalogue, with: Array(bytes.prefix(kept)) + bytes.dropFirst(kept).map { _ in 0x5A })
        }
        try await fixture.scan()
        if corruption == "rebuild" { fixture.library.rebuild() }
        try await fixture.wait { !fixture.status.isScanning && fixture.status.tracks == 3 }
        #expect(try await fixture.tracks(in: .playlist(fixture.state.path / "playlists/Mine.m3u8")) == tracks)
    }

    @Test func aStateDirectoryThatCannotBeWrittenStillGivesALibrary() async throws {
        fixture.options.stateDirectory = try fixture.state.write([1], to: "a file") / "state"
        try await fixture.scan()
        #expect(fixture.status.tracks == 3)
        #expect(try await fixture.save([], as: "Mine")?.description.contains("cannot create") == true)
    }

    /// A file size limit makes the first worker's writes fail, as a full disk does.
    @Test func aScanThatCannotWriteContinuesInATemporaryCatalogue() async throws {
        let marker = fixture.state.path / "once"
        try fixture.replaceWorker(
            with: #"mkdir '\#(marker)' 2>/dev/null && trap '' XFSZ && ulimit -f 64; exec "$worker" "$@""#)
        try await fixture.scan()
        try await fixture.wait { !fixture.status.isScanning && fixture.status.tracks == 3 }
        #expect(fixture.status.scanError == nil && !Files.exists(catalogue))
        #expect(try fixture.search("3") == ["3"])
    }

    @Test func migrationsKeepTheDataAndAreAtomic() async throws {
        try await fixture.scan()
        let database = try Database(catalogue, access: .write)
        let next =
            Schema.migrations + [Schema.Migration(script: "ALTER TABLE tracks ADD COLUMN mood TEXT DEFAULT 'calm'")]
        #expect(throws: DatabaseError.self) {
            try Schema.migrate(database, through: next + [Schema.Migration(script: "DELETE FROM tracks; NONSENSE")])
        }
        #expect(try database.queryInteger("PRAGMA user_version") == next.count)
        try Schema.migrate(database, through: next)
        #expect(try database.queryInteger("SELECT count(*) FROM tracks WHERE mood = 'calm'") == 3)
    }

    @Test func releasedMigrationsNeverChange() {
        let checksums = Schema.migrations.map { $0.script.utf8.reduce(0) { ($0 * 31 + Int($1)) % 1_000_003 } }
        #expect(
            checksums == [403_780, 276_988, 68_062, 72_141, 598_340, 849_682, 232_437, 891_676],
            "add a step to change the schema, and its checksum here")
    }

    /// A proxy relays the worker's messages, and fails when the worker reports opening `2.flac`.
    @Test(.enabled(if: Fixtures.hasTool("python3")), arguments: ["crash", "hang"])
    func onlyTheFileThatStopsTheWorkerIsSkipped(fault: String) async throws {
        let relay = try fixture.state.write(
            """
            import socket, subprocess, sys, time
            kiosk, (ours, theirs) = socket.socket(fileno=0), socket.socketpair()
            job = kiosk.recv(1 << 16)
            if b'"tracesEachFile":false' in job:
                sys.exit(1)
            if sys.argv[2] == "scan" and b"2.flac" not in job:
                # A real scanner might write the catalogue before it could be killed.
                body = b'{"opening":{"_0":"\(fixture.music.path)/a/2.flac"}}'
                kiosk.sendall(len(body).to_bytes(4, "little") + bytes(1) + body)
                sys.exit(1)
            worker = subprocess.Popen(sys.argv[1:], stdin=theirs)
            theirs.close()
            ours.sendall(job)
            replies = ours.makefile("rb")
            while header := replies.read(5):
                body = replies.read(int.from_bytes(header[:4], "little"))
                kiosk.sendall(header + body)
                if b"opening" in body and b"2.flac" in body:
                    worker.kill()
                    time.sleep(\(fault == "hang" ? 600 : 0))
                    break
            """.utf8, to: "relay.py")
        try fixture.replaceWorker(with: #"exec python3 '\#(relay)' "$worker" "$@""#)
        if fault == "hang" { fixture.options.workerTimeout = .seconds(5) }
        let found = try await fixture.resolveTracks(fixture.music.path)
        #expect(found.tracks.map(\.title) == ["1", "3"])
        #expect(found.errors.map(\.path.name) == ["2.flac"])
        #expect(
            found.errors.first?.reason.description.contains(fault == "hang" ? "does not answer" : "crashed") == true)
        guard fault == "crash" else { return }
        try await fixture.scan()
        #expect(try fixture.errors() == ["a/2.flac": LibraryJob.crashReason.description] && fixture.status.tracks == 2)
    }

    @Test(arguments: ["exit 1", "printf 'nonsense, and plenty of it' >&0"])
    func aWorkerThatAlwaysFailsIsReported(script: String) async throws {
        try fixture.replaceWorker(with: script)
        try await fixture.scan()
        #expect(fixture.status.scanError?.message.description.contains("keeps failing") == true)
        #expect(try await fixture.resolveTracks(fixture.music.path).errors.count == 1)
    }

    /// Five requests are more than the failures that a job tolerates.
    @Test func aWorkerThatAsksToBeReplacedIsNotCountedAsFailing() async throws {
        let marker = fixture.state.path / "restart"
        try fixture.replaceWorker(
            with: #"""
                for n in 1 2 3 4 5; do
                    mkdir '\#(marker)'$n 2>/dev/null && head -c 1 >/dev/null && printf '\0\0\0\0\377' >&0 && exec sleep 1
                done
                exec "$worker" "$@"
                """#)
        try await fixture.scan()
        #expect(fixture.status.tracks == 3 && fixture.status.scanError == nil)
        #expect(Files.exists(marker.appending(suffix: "5")))
    }

    @Test func aScanContinuesAfterItsWorkerIsKilled() async throws {
        let marker = fixture.state.path / "once"
        try fixture.replaceWorker(with: #"mkdir '\#(marker)' 2>/dev/null && kill -9 $$; exec "$worker" "$@""#)
        try await fixture.scan()
        #expect(fixture.status.tracks == 3 && fixture.status.scanError == nil && Files.exists(marker))
    }
}
