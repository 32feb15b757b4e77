import PlayerTestSupport
import TactusCore
import TactusMedia
import TestSupport
import Testing

@testable import TactusPlayer

@MainActor @Suite struct ResumeTests {
    let fixture: PlayerFixture

    init() throws { fixture = try PlayerFixture(keepsState: true) }

    private var stateDirectory: Path { fixture.directory.path / "state" }

    /// The parts of one book, as they are found under a mount point.
    private func book(under mount: Path) throws -> TrackList {
        let parts = try ["1", "2", "3"].map { (name: Path) in
            var track = try fixture.track(
                mount / "book" / name, Wave(rate: 1000, samples: Array(repeating: 0, count: 30000)))
            track.key = Track.Key(volume: "drive", relativePath: "book" / name)
            track.book = Track.Key(volume: "drive", relativePath: "book")
            return track
        }
        return TrackList(parts)
    }

    @Test func theQueueTrackPositionAndVolumeReturnAfterAPowerCut() async throws {
        var tracks = try fixture.longTracks("a", "b", "c", "d")
        tracks.replaceSubrange(0..<1, with: [Track(path: Path(bytes: [0x2F, 0xFF, 0x0A]))])
        try await fixture.send(
            .open(tracks, .keepingShuffle(from: 1)), .setShuffle(true), .setRepeat(.all), .setVolume(42))
        try await fixture.send(.pause, .seek(.seconds(77)))
        let before = fixture.status
        await fixture.advance(2)
        try await fixture.restart()
        #expect(fixture.player.queue.map(\.track) == Array(tracks))
        let after = fixture.status
        #expect((after.state, after.queueIndex, after.position, after.volume) == (.paused, 1, 77, 42))
        #expect((after.isShuffled, after.nextIndex, after.repeatMode) == (true, before.nextIndex, .all))
    }

    @Test(arguments: [false, true]) func resumingAtBootIsASetting(isOn: Bool) async throws {
        try await fixture.send(.open(fixture.longTracks("a"), .keepingShuffle(from: nil)), .seek(.seconds(50)))
        await fixture.advance(2)
        let saved = try Checkpoint.read(from: stateDirectory).position
        try await fixture.restart { $0.playOnBoot = isOn }
        await fixture.advance(1)
        #expect(fixture.status.state == (isOn ? .playing : .paused))
        #expect(saved > 50 && fixture.status.position == saved + (isOn ? 1 : 0))
    }

    @Test func resumingAtBootWaitsForADriveThatIsLate() async throws {
        let tracks = try fixture.longTracks("a", "b")
        try await fixture.send(.open(tracks, .keepingShuffle(from: nil)), .seek(.seconds(50)))
        await fixture.advance(2)
        let saved = try Checkpoint.read(from: stateDirectory).position
        try Files.move(tracks[0].path, to: fixture.directory.path / "away")
        try await fixture.restart { $0.playOnBoot = true }
        await fixture.advance(9)
        #expect(fixture.status.state == .paused)
        try Files.move(fixture.directory.path / "away", to: tracks[0].path)
        await fixture.advance(2)
        #expect(fixture.status.queueIndex == 0 && fixture.status.position == saved + 1)
        #expect(fixture.skipReasons.isEmpty)
    }

    @Test func playingWithTheDriveAwayKeepsThePosition() async throws {
        let tracks = try fixture.longTracks("a", "b", "c")
        try await fixture.send(.open(tracks, .keepingShuffle(from: 1)), .pause, .seek(.seconds(50)))
        await fixture.advance(2)
        try await fixture.restart()
        try Files.move(tracks[0].path, to: fixture.directory.path / "away")
        _ = try await fixture.errorFromSending(.play)
        try await fixture.waitUntilStopped()
        await fixture.advance(2)
        try await fixture.restart()
        try Files.move(fixture.directory.path / "away", to: tracks[0].path)
        try await fixture.send(.play)
        #expect(fixture.status.queueIndex == 1 && fixture.status.position == 50)
    }

    @Test func commandsWaitForALongQueueToBeRead() async throws {
        try await fixture.send(.add(TrackList(repeating: fixture.longTracks("a")[0], count: 6000), .end))
        await fixture.advance(2)
        let player = try Player(settings: fixture.settings, stateDirectory: stateDirectory, runtime: fixture.runtime)
        #expect(player.queue.isEmpty)
        player.send(.add(try fixture.longTracks("last"), .end))
        try await fixture.runtime.loop.waitUntil { player.queue.count == 6001 }
        #expect(player.queue.last?.track.title == "last")
    }

    @Test(arguments: ["", "{\"version\":1,\"vol", "\0\0\0\0", "{\"version\":2}"])
    func damagedStateStillPlaysAndQuietly(content: String) async throws {
        for name in [Checkpoint.fileName, QueueFile.fileName] {
            try fixture.directory.write(content.utf8, to: "state" / name)
        }
        try await fixture.restart { $0.volumeInitial = 30 }
        #expect(fixture.status.volume == 30)
        #expect(Files.exists(stateDirectory / "player.json.unreadable"))
        try await fixture.send(.open(fixture.longTracks("a"), .keepingShuffle(from: nil)))
        await fixture.advance(0.02)
    }

    @Test func eachFileThatCouldNotBeReadIsKept() async throws {
        for content in ["first", "second"] {
            try fixture.directory.write(content.utf8, to: "state/player.json")
            try await fixture.restart()
        }
        // Reading a directory fails in the system call, as a denied or failing file does.
        try Files.createDirectory(stateDirectory / "player.json/third")
        try await fixture.restart()
        await fixture.advance(2)
        #expect(["", ".2"].map { Files.text(stateDirectory / "player.json.unreadable\($0)") } == ["first", "second"])
        #expect(Files.exists(stateDirectory / "player.json.unreadable.3/third"))
        #expect(fixture.status.storageErrors.first?.message.description.contains("player.json") == true)
    }

    @Test func aFailedSaveIsShownAndTriedAgainWhilePaused() async throws {
        try Files.createDirectory(stateDirectory / "player.json.new/obstacle")
        try await fixture.send(.open(fixture.longTracks("a"), .keepingShuffle(from: nil)), .pause, .seek(.seconds(100)))
        await fixture.advance(2)
        #expect(fixture.status.storageErrors.count == 1)
        try Files.removeTree(stateDirectory / "player.json.new")
        await fixture.advance(16)
        #expect(try fixture.status.storageErrors == [] && Checkpoint.read(from: stateDirectory).position == 100)
    }

    @Test func aStateDirectoryThatCannotBeWrittenStillPlays() async throws {
        try fixture.directory.write([], to: "state")
        try await fixture.restart()
        try await fixture.send(.open(fixture.longTracks("a"), .keepingShuffle(from: nil)))
        await fixture.advance(2)
        await fixture.advance(0.02)
        // Once it can be written again, nothing is missing.
        try Files.remove(stateDirectory)
        await fixture.advance(30)
        try await fixture.restart()
        #expect(fixture.titles == ["a"])
    }

    @Test func stateFromTheFirstReleaseLoads() async throws {
        let key = #"{"volume":"d","relativePath":"b"}"#
        let checkpoint = """
            {"version":1,"volume":9,"isMuted":true,"modes":{"repeats":true,"single":"on","consumes":false},
            "state":"playing","entry":7,"position":1.5,"card":"DAC",
            "bookmarks":{"marks":[{"book":\(key),"part":{"fileName":"1.mp3"},"position":3}]}}
            """
        try fixture.directory.write(checkpoint.utf8, to: "state/player.json")
        let entry: [UInt8] = [7, 5, 0x2F, 0x61, 0xFF, 1, 1, 1, 3, 0x54, 0, 0, 0, 0, 0, 0, 0, 0]
        try fixture.directory.write(Array("tactus queue 1\n".utf8) + ([1, 0] + entry), to: "state/queue")
        try await fixture.restart()
        let status = fixture.status
        #expect((status.volume, status.isMuted, status.repeatMode, status.position) == (9, true, .one, 1.5))
        #expect(status.track?.path == Path(bytes: [0x2F, 0x61, 0xFF]) && status.track?.title == "T")
    }

    @Test func anHourOfPlayWritesLittleAndAnIdleDayNothing() async throws {
        let directory = try TemporaryDirectory()
        let loop = try EventLoop()
        let clock = ManualClock()
        let store = StateStore(directory: directory.path, clock: clock)
        var checkpoint = Checkpoint(volume: 30, state: .playing)
        store.snapshot = { (checkpoint, PlayQueue()) }
        var lastWrite = (second: 0, count: 0)
        for second in 0..<3600 {
            checkpoint.position += 1
            if second.isMultiple(of: 150) { store.scheduleSave() }
            clock.advance(by: .seconds(1))
            if store.isWriting { try await loop.waitUntil { !store.isWriting } }
            if store.writeCount != lastWrite.count { lastWrite = (second, store.writeCount) }
            try #require(second - lastWrite.second < 30)
        }
        #expect(store.writeCount <= 150)

        checkpoint.state = .paused
        store.scheduleSave()
        clock.advance(by: .seconds(2))
        if store.isWriting { try await loop.waitUntil { !store.isWriting } }
        let writes = store.writeCount
        store.scheduleSave()
        clock.advance(by: .seconds(86400))
        #expect(store.writeCount == writes)
    }

    @Test func aBookResumesAfterOtherMusicAndUnderAnotherMountPath() async throws {
        try await fixture.send(.open(book(under: "first"), .keepingShuffle(from: 1)), .pause)
        await fixture.advance(1)
        try await fixture.send(.seek(.seconds(12)), .play)
        await fixture.advance(0.5)
        try await fixture.send(.open(fixture.longTracks("music"), .keepingShuffle(from: nil)), .setShuffle(true))
        await fixture.advance(2)
        try await fixture.restart()
        try await fixture.send(.open(book(under: "second"), .keepingShuffle(from: nil)))
        #expect(fixture.status.queueIndex == 1)
        #expect(fixture.status.position == 12.5)
        #expect(!fixture.status.isShuffled)
    }

    @Test func aFinishedBookStartsAgainFromTheBeginning() async throws {
        let parts = try book(under: "first")
        try await fixture.send(.open(parts, .keepingShuffle(from: 2)), .seek(.seconds(29.9)))
        await fixture.advance(2)
        try await fixture.waitUntilStopped()
        try await fixture.send(.open(parts, .keepingShuffle(from: nil)))
        #expect(fixture.status.queueIndex == 0 && fixture.status.position == 0)
    }

    @Test func aQueuedTrackIsFoundWhereItsDriveIsNow() async throws {
        try await fixture.send(.add(book(under: "first"), .end))
        try Files.move(fixture.directory.path / "first", to: fixture.directory.path / "second")
        fixture.player.locateFile = { [directory = fixture.directory.path] in
            directory / "second" / $0.relativePath.appending(suffix: ".wav")
        }
        try await fixture.send(.play)
        #expect(fixture.skipReasons.isEmpty && fixture.status.state == .playing)
    }

    @Test func theSleepTimerFadesOutAndPauses() async throws {
        try await fixture.play(fixture.track("a", Wave(rate: 1000, samples: Array(repeating: 16000, count: 60000))))
        try await fixture.send(.setSleepTimer(.seconds(30)))
        await fixture.advance(20)
        #expect(fixture.status.sleepTimeLeft == 10 && fixture.status.isBitPerfect)
        await fixture.advance(5.04)
        #expect(try abs((fixture.recording.samples.last ?? 0) - 2000) <= 1)
        await fixture.advance(4.96)
        #expect((fixture.status.state, fixture.status.sleepTimeLeft, fixture.status.volume) == (.paused, nil, 100))
        try await fixture.send(.play)
        await fixture.advance(0.1)
        #expect(try fixture.recording.samples.last == 16000)
    }
}
