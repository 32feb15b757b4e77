import TactusCore
import TestSupport
import Testing

struct LibraryCommandTests {
    let music: TemporaryDirectory
    let kiosk: RunningKiosk

    init() throws {
        music = try TemporaryDirectory()
        try music.song("Salt/1.flac", title: "Öpen Water", artist: "Tern", album: "Salt", seconds: 300)
        try music.song("Salt/2.flac", title: "Slack \u{1b}[2J Tide", artist: "Tern", album: "Salt", seconds: 300)
        try music.write([], to: "empty.mp3")
        kiosk = try RunningKiosk([music.path])
    }

    private func column(_ key: String, of rows: JSON) -> [String] { rows.array?.compactMap { $0[key].string } ?? [] }

    @Test func theLibraryIsScannedSearchedAndListedInFull() throws {
        for number in 1...260 {
            try music.song("Many/\(number).flac", title: "Drop", artist: "Gull \(number)", album: "Rain")
        }
        #expect(try kiosk.run("library", "scan").contains("262 tracks in 2 albums"))
        #expect(try column("title", of: kiosk.json("library", "search", "open", "TERN")["tracks"]) == ["Öpen Water"])
        #expect(try kiosk.json("library", "search", "drop", "--limit", "255")["tracks"].array?.count == 255)
        #expect(try kiosk.json("library", "artists")["artists"].array?.count == 262)
        #expect(try column("path", of: kiosk.json("library", "albums", "tern")["albums"]) == ["\(music.path)/Salt"])
        #expect(try kiosk.run("library", "problems").contains("empty.mp3  the file is empty"))
        #expect(try !kiosk.run("library", "search", "slack").contains("\u{1b}"))
        try kiosk.run("library", "play", "salt")
        #expect(try kiosk.status["queue"]["length"].int == 2)
    }

    @Test func playlistsAreSavedEditedAndOutliveARebuild() throws {
        try kiosk.run("play", music.path / "Salt")
        try kiosk.run("playlist", "save", "Sunday")
        #expect(try kiosk.attempt(["playlist", "save", "Sunday"]).standardError.contains("--replace"))
        try kiosk.run("playlist", "add", "Sunday", music.path / "Salt/1.flac")
        try kiosk.run("playlist", "remove", "Sunday", "1")
        try kiosk.run("playlist", "rename", "Sunday", "Brunch")
        try kiosk.run("library", "scan", "--rebuild")
        #expect(
            try column("title", of: kiosk.json("playlist", "show", "brunch")["tracks"]) == ["Öpen Water", "Öpen Water"])
        #expect(try kiosk.attempt(["playlist", "play", "Brnch"]).standardError.contains("Did you mean 'Brunch'"))
        try kiosk.run("playlist", "play", "Brunch")
        #expect(try column("title", of: kiosk.json("queue")["tracks"]) == ["Öpen Water", "Öpen Water"])
        try kiosk.run("playlist", "delete", "Brunch")
        #expect(try kiosk.run("playlist", "list") == "No playlists.\n")
    }

    @Test func stationsAreAddedImportedAndRemoved() throws {
        let port = try LoopbackPort()
        defer { withExtendedLifetime(port) {} }
        try kiosk.run("radio", "add", "Night Jazz", "http://127.0.0.1:\(port.number)/jazz")
        #expect(
            try kiosk.attempt(["radio", "add", "Local", "file://\(music.path)/Salt/1.flac"]).termination == .exited(2))
        try kiosk.run(
            "radio", "import",
            kiosk.directory.write(
                "[playlist]\r\nFile1=http://127.0.0.1:\(port.number)/a\r\nTitle1=Dawn".utf8, to: "a.pls")
        )
        #expect(try column("name", of: kiosk.json("radio", "list")["stations"]) == ["Dawn", "Night Jazz"])
        _ = try kiosk.attempt(["radio", "play", "night", "jazz"])
        #expect(try column("title", of: kiosk.json("queue")["tracks"]) == ["Night Jazz"])
        try kiosk.run("radio", "remove", "dawn")
        #expect(try column("name", of: kiosk.json("radio", "list")["stations"]) == ["Night Jazz"])
    }

    @Test func theQueueOutlivesARescanWithTheDriveAbsent() throws {
        try kiosk.run("library", "scan")
        try kiosk.run("play", music.path / "Salt")
        try kiosk.run("pause")
        let away = try TemporaryDirectory()
        try Files.move(music.path, to: away.path / "drive")
        #expect(try kiosk.run("library", "scan").contains("(offline)"))
        let status = try kiosk.status
        #expect(
            [status["library"]["tracks"].int, status["library"]["offline_tracks"].int, status["queue"]["length"].int]
                == [2, 2, 2])
    }

    @Test func favouritesAreTracksAlbumsAndStations() throws {
        let directory = try TemporaryDirectory()
        let song = try directory.writeTone("music/Salt/1 Ferry.wav")
        let (other, outside) = (
            try directory.writeTone("music/Live/1 Pier.wav"), try directory.writeTone("elsewhere.wav")
        )
        let kiosk = try RunningKiosk([directory.path / "music"], in: directory)
        func names() throws -> [[String?]?] {
            let all = try kiosk.json("favourite", "list")
            return [("tracks", "title"), ("albums", "title"), ("stations", "url")].map { kind, name in
                all[kind].array?.map { $0[name].string }
            }
        }
        try kiosk.run("library", "scan")
        try kiosk.run("favourite", "add", song, other.parent, "http://radio.example/never-played")
        for bad in [outside, directory.path / "music/absent.wav"] {
            #expect(throws: (any Error).self) { try kiosk.run("favourite", "add", other, bad) }
        }
        #expect(try names() == [["Ferry"], ["Live"], ["http://radio.example/never-played"]])
        try kiosk.run("favourite", "play")
        #expect(try kiosk.status["queue"]["length"].double == 2)
        try Files.remove(song)
        try directory.writeTone("music/Salt/2 Other.wav")
        try kiosk.run("library", "scan")
        try kiosk.run("favourite", "remove", song, other.parent, "http://radio.example/never-played")
        #expect(try names() == [[], [], []])
    }

    @Test func lyricsArePrintedAsText() throws {
        let kiosk = try RunningKiosk()
        let song = try kiosk.directory.writeTone("song.wav")
        try kiosk.directory.write("[01:02.50]Row \u{1B}[2Jon\n".utf8, to: "song.lrc")
        #expect(try kiosk.json("library", "lyrics", song)["lines"].array?.map { $0["start"].double } == [62.5])
        #expect(try !kiosk.run("library", "lyrics", song).contains("\u{1B}"))
        #expect(try !kiosk.attempt(["library", "lyrics", "absent.flac"]).succeeded)
    }
}
