import TactusCore
import TestSupport
import Testing

/// Tests of the behaviour that the comparison with MPD cannot cover.
struct MPDProtocolTests {
    @Test func idleReportsChangesFromAnySource() throws {
        let fixture = try MPDFixture()
        let client = try fixture.connect()
        try client.send("idle mixer")
        try fixture.kiosk.run("play", fixture.music.path / "Tern")
        try fixture.kiosk.run("volume", "12")
        #expect(try client.readReply() == ["changed: mixer", "OK"])
        #expect(try client.values("changed", in: "idle playlist player options") == ["playlist", "player"])

        try fixture.music.song("new.flac")
        #expect(try client.values("changed", in: "idle database") == ["database"])
        try fixture.kiosk.run("playlist", "save", "Mine")
        #expect(try client.values("changed", in: "idle stored_playlist") == ["stored_playlist"])
        #expect(try client.execute("idle options\nnoidle") == ["OK"])
        #expect(try client.execute("noidle\nping") == ["OK"])
        #expect(try client.execute("idle options\nstatus") == [])
    }

    @Test func anErrorEndsOnceAnotherTrackPlays() throws {
        let (fixture, tones) = (try MPDFixture(), try TemporaryDirectory())
        let files = try [("first.wav", 1), ("gone.wav", 1), ("last.wav", 120)].map {
            try tones.writeTone(Path($0), seconds: $1)
        }
        try fixture.kiosk.run("queue", "add", files[0], files[1], files[2])
        try Files.remove(files[1])
        try fixture.kiosk.run("play")
        #expect(try waitUntil { try fixture.kiosk.status["last_skipped"] != .null })
        let client = try fixture.connect()
        #expect(try waitUntil { try client.values("error", in: "status").isEmpty })
        #expect(try client.values("state", in: "status") == ["play"])
    }

    @Test func plchangesGivesOnlyWhatMoved() throws {
        let fixture = try MPDFixture()
        let client = try fixture.connect()
        try client.execute("add \"\"")
        let (ids, version) = (
            try client.values("Id", in: "playlistinfo"), try client.values("playlist", in: "status")[0]
        )
        #expect(try client.execute("plchanges \(version)") == ["OK"])
        try client.execute("moveid \(ids[3]) 2")
        #expect(
            try client.execute("plchangesposid \(version)") == [
                "cpos: 2", "Id: \(ids[3])", "cpos: 3", "Id: \(ids[2])", "OK",
            ])
        #expect(try client.values("Id", in: "plchanges 999999").count == 5)
    }

    @Test func cueTracksStationsAndOtherRootsHaveURIs() throws {
        let stick = try TemporaryDirectory()
        try stick.song("Stick/image.flac", seconds: 9)
        let sheet = "FILE image.flac WAVE\nTRACK 1 AUDIO\nINDEX 1 0:0:0\nTRACK 2 AUDIO\nTITLE Two\nINDEX 1 0:4:0"
        try stick.write(sheet.utf8, to: "Stick/image.cue")
        let fixture = try MPDFixture()
        try fixture.kiosk.run("config", "set", "library.roots", stick.path / "Stick")
        try fixture.kiosk.run("library", "scan")
        try fixture.kiosk.run("radio", "add", "Night", "http://radio.example/never-played")
        let client = try fixture.connect()
        #expect(try client.values("directory", in: "lsinfo") == ["Mixed Bag", "Tern", "[Stick]"])
        #expect(
            try client.values("file", in: "lsinfo [Stick]") == [
                "[Stick]/image.flac/track0001", "[Stick]/image.flac/track0002",
            ])
        try client.execute("add [Stick]/image.flac/track0002")
        try client.execute("load [Stick]/image.cue 0:1")
        try client.execute("load [Radio]")
        #expect(try client.values("Range", in: "playlistinfo") == ["4.000-", "0.000-4.000"])
        #expect(try client.values("Name", in: "playlistinfo") == ["Night"])

        try fixture.kiosk.run("favourite", "add", stick.path / "Stick")
        #expect(try client.values("playlist", in: "listplaylists") == ["[Radio]", "[Favourites]"])
        #expect(try client.values("file", in: "listplaylist [Favourites]").count == 2)
    }
}

@Suite struct MPDExtensionTests {
    @Test func prioritiesComeFirstInShuffleAndAreClearedByPlaying() throws {
        let fixture = try MPDFixture()
        let client = try fixture.connect()
        for command in ["add /", "random 1", "play 0", "prio 10 3", "prio 200 2", "prio 99 4"] {
            try client.execute(command)
        }
        let order = try (0..<3).flatMap { _ in
            try client.execute("next")
            return try client.values("song", in: "status")
        }
        #expect(try order == ["2", "4", "3"] && client.values("Prio", in: "playlistinfo") == [])
    }

    @Test func aSlowRegularExpressionIsRejectedAndTheNextCommandRuns() throws {
        let fixture = try MPDFixture { try $0.song("a.flac", title: String(repeating: "a", count: 60) + "!") }
        let client = try fixture.connect()
        for pattern in ["^(a|aa)+$", "(*LIMIT_MATCH=999999999)(a+)+$", "("] {
            #expect(try client.errorCode(of: "find \"(title =~ '\(pattern)')\"") == 2, "\(pattern)")
        }
        #expect(try client.values("file", in: "find \"(title =~ '^a+!$')\"") == ["a.flac"])
    }

    @Test func aWebPlaylistIsLoadedWithItsTitlesAndNoLocalFile() throws {
        let server = try LoopbackServer { _, client in
            client.send(
                chunk: Array("[playlist]\nFile1=http://radio.example/1\nTitle1=One\nFile2=file:///etc/passwd\n".utf8))
        }
        let fixture = try MPDFixture()
        let client = try fixture.connect()
        #expect(try client.errorCode(of: "load \(server.address)/a.pls") == 0)
        #expect(
            try client.values("Name", in: "playlistinfo") == ["One"]
                && client.values("file", in: "playlistinfo").count == 1)
    }

    @Test func stickersAndMessagesWakeOtherClients() throws {
        let fixture = try MPDFixture()
        let (one, other) = (try fixture.connect(), try fixture.connect())
        try one.execute("subscribe news")
        for command in ["sendmessage news hello", "sticker set song loose.flac rating 4"] { try other.execute(command) }
        #expect(try one.values("changed", in: "idle message sticker") == ["sticker", "message"])
        #expect(try one.values("message", in: "readmessages") == ["hello"])
        #expect(try one.values("sticker", in: "sticker list song loose.flac") == ["rating=4"])
    }
}
