import TactusCore
import TestSupport
import Testing

@Suite struct BrowsingTests {
    @Test(arguments: [["--rotate", "0"], ["--display", "memory:720x1280", "--panel-mm", "62x110.5"]] as [[Path]])
    func touchAloneLeadsFromAColdStartToAChosenTrack(panel: [Path]) throws {
        let directory = try TemporaryDirectory()
        for album in ["Amber Hours", "Drift", "Étude"] {
            for track in ["1 Opening", "2 Closing"] {
                try directory.writeTone(Path("music/North Quartet/\(album)/\(track).wav"), seconds: 20)
            }
        }
        let kiosk = try RunningKiosk(panel + [directory.path / "music"], in: directory)

        for id in ["library", "tab.albums"] { try kiosk.tap(id) }
        try kiosk.tap("item.1", once: "Drift")
        try kiosk.tap("item.1", once: "Closing")
        #expect(try kiosk.comesToPlay(directory.path / "music/North Quartet/Drift/2 Closing.wav"))

        for id in ["library", "search", "key.e", "key.t", "key.u"] { try kiosk.tap(id) }
        try kiosk.tap("item.0", once: "Étude")
        try kiosk.tap("item.0", once: "Opening")
        #expect(try kiosk.comesToPlay(directory.path / "music/North Quartet/Étude/1 Opening.wav"))
    }

    @Test(arguments: [["--rotate", "0"], ["--display", "memory:480x320", "--panel-mm", "73x49"]] as [[Path]])
    func touchAloneFindsAMovementKeepsItAndResumesABook(panel: [Path]) throws {
        let directory = try TemporaryDirectory()
        let movements = try zip(1..., ["Largo", "Allegro"]).map { number, name in
            let tags = ["WORK": "Suite", "MOVEMENTNAME": name, "MOVEMENT": "\(number)", "COMPOSER": "Tern"]
            return try directory.song(
                "music/Suites/\(number).flac", title: name, album: "Suites", track: number, seconds: 100, tags)
        }
        let parts = try (1...2).map { try directory.writeTone("music/Audiobooks/Tale/\($0).wav") }
        let kiosk = try RunningKiosk(panel + [directory.path / "music"], in: directory)
        try kiosk.run("library", "scan")
        for words: [Path] in [["play", parts[0].parent], ["next"], ["seek", "70"], ["queue", "clear"]] {
            _ = try kiosk.attempt(words)
        }

        try kiosk.tap("library")
        try kiosk.tap("tabs.more")
        if panel.count > 2 { try kiosk.scrollDown() }
        try kiosk.tap("sheet.composers")
        try kiosk.tap("item.0", once: "Tern")
        try kiosk.tap("item.0", once: "Suites")
        try kiosk.tap("item.0", once: "I. Largo")
        #expect(try kiosk.comesToPlay(movements[0]))
        try kiosk.tap("favourite")
        #expect(
            try waitUntil {
                try kiosk.json("favourite", "list")["tracks"].array?.map { $0["title"].string } == ["Largo"]
            })

        for id in ["library", "back", "tab.home"] { try kiosk.tap(id) }
        try kiosk.tap("home.book.0", once: "Tale")
        #expect(try kiosk.comesToPlay(parts[1]) && kiosk.status["position"].double ?? 0 >= 70)
        #expect(try kiosk.json("library", "history")["tracks"].array?.map { $0["title"].string } == ["Largo"])
    }

    @Test func visitorsChooseFromAPlaylistAndThePINStaysSecret() throws {
        let directory = try TemporaryDirectory()
        let files = try ["Hall", "Cellar"].map { try directory.writeTone(Path("music/\($0).wav"), seconds: 20) }
        let tour = try directory.write("Hall.wav\nCellar.wav\n".utf8, to: "music/Tour.m3u")
        let settings: [Path] = ["ui.visitor=on", "ui.visitor_folder=\(tour)", "ui.visitor_pin=2580"]
        let kiosk = try RunningKiosk([directory.path / "music"] + settings.flatMap { ["--set", $0] }, in: directory)

        try kiosk.tap("library")
        try kiosk.tap("item.1", once: "Cellar")
        #expect(try kiosk.comesToPlay(files[1]))

        for id in ["library", "page.settings", "pin.2", "pin.5", "pin.8", "pin.0"] { try kiosk.tap(id) }
        #expect(try kiosk.view("settings.sound") != .null)
        #expect(try kiosk.json("config", "show")["settings"].array?.contains { $0["value"].string == "2580" } == false)
    }
}

extension RunningKiosk {
    /// Waits until the view shows, and with these words at the end of its text.
    fileprivate func tap(_ id: String, once text: String = "") throws {
        let isThere = try waitUntil {
            let view = try view(id)
            return view["visible"].bool == true && (view["text"].string ?? "").hasSuffix(text)
        }
        try #require(isThere, "\(id) never showed \(text)")
        try run("touch", "tap", Path(id))
    }

    fileprivate func scrollDown() throws {
        for (phase, y): (Path, Path) in [("down", "280"), ("move", "180"), ("move", "90"), ("up", "90")] {
            try run("clock", "advance", "1")
            try run("touch", phase, "240", y)
        }
        try run("clock", "advance", "1")
    }

    fileprivate func comesToPlay(_ file: Path) throws -> Bool {
        try waitUntil {
            let status = try status
            return status["state"].string == "playing" && status["track"]["path"].string == file.description
        }
    }
}
