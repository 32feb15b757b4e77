import TactusCore
import TestSupport
import Testing

/// The radio directory through the real programs, with `RadioBrowserMock`.
@Suite(.enabled(if: Fixtures.hasTool("python3"))) struct RadioDirectoryTests {
    private func startKiosk(settings: [String], in directory: TemporaryDirectory? = nil) throws -> RunningKiosk {
        try RunningKiosk(settings.flatMap { ["--set", Path($0)] }, in: directory)
    }

    private func listNames(_ reply: JSON) -> [String?] { reply["stations"].array?.map { $0["name"].string } ?? [] }

    private func waitForPlayback(in kiosk: RunningKiosk) throws {
        #expect(try waitUntil { try kiosk.status["position"].double ?? 0 > 0 }, "\(kiosk.log)")
    }

    @Test func aSearchListsTheOwnersCountryFirstAndEachWorkingStreamOnce() throws {
        let mock = try RadioBrowserMock()
        let kiosk = try startKiosk(settings: mock.settings)
        _ = try kiosk.attempt(["library", "search", "jazz"])
        #expect(try mock.send("requests").isEmpty)
        #expect(try listNames(kiosk.json("radio", "search", "JAZZ")) == ["Hafenwelle Jazz", "Harbour Jazz"])
        #expect(try listNames(kiosk.json("radio", "search", "rock", "&", "q")) == ["Rock & Quai"])
        #expect(
            try listNames(kiosk.json("radio", "search", "--language", "English")) == ["Küstenfunk", "Harbour Jazz"])
        #expect(try listNames(kiosk.json("radio", "search", "--country", "fr", "--genre", "jazz")) == [])
        try mock.send("outage")
        #expect(try kiosk.attempt(["radio", "search", "news"]).standardError.contains("503"))
    }

    @Test func aSavedStationIsFoundAgainAfterItsStreamMoves() throws {
        let directory = try TemporaryDirectory()
        let mock = try RadioBrowserMock()
        var kiosk = try startKiosk(settings: mock.settings, in: directory)
        try kiosk.run("radio", "save", "harbour jazz")
        try kiosk.run("radio", "play", "harbour jazz")
        try waitForPlayback(in: kiosk)
        #expect(try mock.listRequests(startingWith: "/json/stations/byuuid").isEmpty)
        try kiosk.run("stop")

        try mock.send("move")
        try kiosk.run("radio", "play", "harbour jazz")
        try waitForPlayback(in: kiosk)
        #expect(try mock.listRequests(startingWith: "/stream").suffix(2) == ["/stream/1/harbour", "/stream/2/harbour"])
        #expect(try kiosk.json("radio", "search", "harbour")["stations"].array?.first?["saved"] == .bool(true))
        try kiosk.run("queue", "clear")
        kiosk.stop()

        try mock.send("outage")
        kiosk = try startKiosk(settings: mock.settings, in: directory)
        try kiosk.run("radio", "play", "harbour jazz")
        try waitForPlayback(in: kiosk)
        try kiosk.run("stop")

        // With the directory down too, the error is the stream's own.
        try mock.send("move")
        let errors = try kiosk.attempt(["radio", "play", "harbour jazz"]).standardError
        #expect(try waitUntil { try (errors + kiosk.run("status")).contains("404") })
    }

    @Test func aCardAndAnAlarmFollowAStationThatMoves() throws {
        let mock = try RadioBrowserMock()
        let kiosk = try startKiosk(settings: mock.settings)
        try kiosk.run("radio", "save", "harbour jazz")
        try kiosk.run("card", "assign", "1", "Harbour Jazz")
        try kiosk.run("clock", "set", "2030-01-01", "6:44")
        try kiosk.run("alarm", "add", "6:45", "Harbour Jazz")
        let triggers: [[Path]] = [["card", "tap", "1"], ["clock", "advance", "61"]]
        for (streamVersion, trigger) in zip(2..., triggers) {
            try mock.send("move")
            #expect(try kiosk.attempt(trigger).succeeded)
            #expect(try waitUntil { try mock.send("requests").contains("/stream/\(streamVersion)/harbour") })
            try waitForPlayback(in: kiosk)
            #expect(try kiosk.status["track"]["title"].string == "Harbour Jazz")
            try kiosk.run("stop")
        }
    }

    @Test func aStationIsFoundPlayedAndSavedOnTheWebAndListedOverMPD() throws {
        let mock = try RadioBrowserMock()
        let mpdPort = Int(try LoopbackServer.freePort())
        let fixture = try WebFixture(settings: mock.settings + ["mpd.listen=127.0.0.1:\(mpdPort)"])
        let list = try fixture.get("stations", ["name": "jazz"])["list"]
        let page = try fixture.fetchList(list)
        #expect(page.titles == ["Hafenwelle Jazz", "Harbour Jazz"])
        let coverID = try #require(page.json["items"].array?.first?["cover"])
        let cover = try fixture.send("GET cover", body: Array((["id": coverID, "size": 96] as JSON).description.utf8))
        #expect(cover.status == 200 && cover.body.starts(with: [0xFF, 0xD8]))
        try fixture.post("library", ["list": list, "index": 1, "action": "play"])
        try waitForPlayback(in: fixture.kiosk)
        try fixture.post("favourite", ["on": true])
        try fixture.post("menu", ["list": list, "index": 0, "action": "save"])
        #expect(try fixture.fetchList(.string("stations")).titles == ["Hafenwelle Jazz", "Harbour Jazz"])
        #expect(try fixture.fetchList(.string("favourites")).titles == ["Harbour Jazz"])
        #expect(try fixture.fetchList(list).json["items"].array?.map { $0["saved"] } == [.bool(true), .bool(true)])

        let guest = try fixture.makeToken("guest", asGuest: true)
        #expect(try fixture.fetchList(.string("stations"), as: guest).titles.count == 2)
        #expect(
            try
                (fixture.fetchList(list, as: guest).titles
                + fixture.fetchList(.string("directory://popular"), as: guest).titles) == [])

        let listing = try LoopbackPort.runMPDCommands(#"lsinfo "[Radio directory]/Genres/Rock""#, on: mpdPort)
        let uri = try #require(listing.first { $0.hasPrefix("file: ") }).dropFirst(6)
        #expect(listing.contains("Name: Rock & Quai"))
        #expect(try LoopbackPort.runMPDCommands("clear", "add \(uri)", "play", on: mpdPort) == ["OK", "OK", "OK"])
        #expect(try waitUntil { try mock.send("requests").contains("/stream/1/quai") })
    }

    @Test func aKeyedURLFromOutsideDataCannotReachTheLocalNetwork() throws {
        let server = try WebFixture.startStation()
        let kiosk = try startKiosk(settings: ["radio.directory_url=off"])
        let errors = try kiosk.attempt(["play", Path(server.address + "/live#radio-browser-1")]).standardError
        #expect(try waitUntil { try (errors + kiosk.run("status")).contains("local network") })
        #expect(server.requests.isEmpty)
        #expect(try kiosk.attempt(["radio", "search", "jazz"]).standardError.contains("switched off"))
    }
}
