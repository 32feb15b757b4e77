import TactusCore
import TestSupport
import Testing

@Suite struct WebLibraryTests {
    @Test func homeSortingAndMenusUseTheScreensModels() throws {
        let fixture = try WebFixture()
        let shelf = try #require(try fixture.get("home")["shelves"].array?.first { $0["id"].string == "home.recent" })
        let birds = try #require(shelf["items"].array?.first { $0["title"].string == "Birds" })
        try fixture.post("home", ["shelf": shelf["id"], "key": birds["key"]])
        #expect(try fixture.kiosk.status["track"]["title"].string == "Größe")
        #expect(try fixture.get("home")["shelves"].listTexts("id").first == "home.continue")

        #expect(try fixture.get("library", ["list": "albums"])["sections"].listTexts("letter") == ["B", "S"])
        try fixture.post("sort", ["list": "albums", "id": "by_artist"])
        #expect(
            try fixture.get("library", ["list": "albums", "sorted": true])["items"].listTexts("title") == [
                "Salt", "Birds",
            ])
        #expect(try fixture.send("GET library?list=albums").titles == ["Birds", "Salt"])

        let actions = try fixture.get("menu")["actions"]
        #expect(actions.listTexts("id") == ["play", "next", "add", "favourite", "album", "artist", "playlist", "card"])
        try fixture.post("menu", ["action": "favourite"])
        try fixture.post("menu", ["list": "favourites", "index": 0, "action": "favourite"])
        #expect(try fixture.fetchList(.string("favourites")).titles == [])
        try fixture.post("menu", ["action": "undo"])
        #expect(try fixture.fetchList(.string("favourites")).titles == ["Größe"])
        // The item at an index is not the one that the user saw.
        #expect(
            try fixture.post("menu", ["list": "albums", "index": 1, "key": birds["key"], "action": "play"]).status
                == 409)
    }

    @Test func aStationIsTestedNamedRenamedCorrectedAndRemoved() throws {
        let fixture = try WebFixture()
        let server = try WebFixture.startStation()
        func perform(_ action: String, _ value: String = "") throws -> Int {
            try fixture.post("menu", ["list": "stations", "index": 0, "action": action, "value": value]).status
        }
        func listStations() throws -> JSON { try fixture.kiosk.json("radio", "list")["stations"] }
        #expect(try fixture.post("stations", ["address": server.address + "/dead", "test": true]).status == 422)
        let added = try fixture.post("stations", ["address": server.address + "/live?token=hunter2", "test": true])
        #expect(added.json["name"].string == "Harbour FM")
        let menu = try fixture.get("menu", ["list": "stations", "index": 0])
        #expect(menu.description.contains("/live?token=***") && !"\(menu) \(added.json)".contains("hunter2"))
        #expect(try [perform("rename", "Docks"), perform("address", server.address + "/dead")] == [200, 422])
        #expect(try perform("address", server.address + "/live2") == 200)
        #expect(
            try listStations().listTexts("name") + listStations().listTexts("url") == [
                "Docks", server.address + "/live2",
            ])
        #expect(try perform("delete") == 200 && listStations() == .array([]))
    }

    @Test func aBookHasChaptersJumpsAndBookmarks() throws {
        let fixture = try WebFixture()
        try fixture.addBook()
        let list = try fixture.findList("Tale", in: "books")
        #expect(try fixture.get("book", ["list": list])["chapters"].listTexts("title") == ["Harbour", "Storm"])
        try fixture.post("book", ["list": list, "action": "seek", "part": 1, "seconds": 50])
        try fixture.post("player", ["command": "pause"])
        let start = try #require(try fixture.kiosk.status["position"].double)
        try fixture.post("player", ["command": "jump", "value": -30])
        #expect(try abs(#require(try fixture.kiosk.status["position"].double) - (start - 30)) < 0.5)
        try fixture.post("book", ["action": "add_bookmark"])
        let book = try fixture.get("book")
        #expect(book["chapter"].int == 1 && book["bookmarks"].listTexts("caption") == ["Storm"])
        #expect(try fixture.post("book", ["action": "restart"]).json["previous"]["part"].int == 1)
        #expect(try fixture.post("book", ["action": "seek", "part": 2, "seconds": 0]).status == 404)
        try fixture.post("book", ["action": "finish"])
        #expect(try fixture.get("book", ["list": list])["summary"].string == "Finished")
    }

    @Test func aConfinedGuestSeesAndChangesNothingOutsideTheScope() throws {
        let fixture = try WebFixture(settings: ["ui.visitor_holds_network=on"])
        let guest = try fixture.makeToken("guest", asGuest: true)
        try fixture.addBook()
        try fixture.music.write("[00:01]Tern sings\n".utf8, to: "Tern/Salt/1.lrc")
        let salt = try fixture.findList("Salt")
        let tale = try fixture.findList("Tale", in: "books")
        try fixture.kiosk.run("play", fixture.music.path / "Tern")
        #expect(try fixture.get("lyrics")["lines"].listTexts("text") == ["Tern sings"])
        try fixture.kiosk.run("stop")
        try fixture.kiosk.run("config", "set", "ui.visitor_folder", fixture.music.path / "Wren")

        let reads: [(path: String, parameters: JSON)] = [
            ("home", [:]), ("track", [:]), ("lyrics", [:]), ("book", [:]), ("menu", [:]), ("menu", ["list": salt]),
            ("menu", ["list": salt, "index": 0]), ("book", ["list": tale]), ("book", ["list": salt]),
            ("library", ["list": salt]), ("library", ["search": "tern", "provider": "local"]),
        ]
        for (path, parameters) in reads {
            let text = try fixture.get(path, parameters, as: guest).description
            #expect(!["Tern", "Salt", "Tale", "Open Water"].contains { text.contains($0) }, "\(path): \(text)")
        }
        try fixture.kiosk.run("play", fixture.music.path / "Wren")
        let changes: [(path: String, parameters: JSON)] = [
            ("sort", ["list": "albums", "id": "by_year"]), ("menu", ["action": "favourite"]),
            ("menu", ["action": "undo"]),
            ("menu", ["list": "history", "action": "clear"]), ("book", ["action": "finish"]),
            ("book", ["action": "add_bookmark"]), ("player", ["command": "sleep_after_chapter"]),
        ]
        for (path, parameters) in changes {
            #expect(try fixture.post(path, parameters, as: guest).status == 403, "\(path) \(parameters)")
        }
        #expect(
            try ["GET stations?name=a", "PUT update"].map { try fixture.send($0, as: guest).status } == [403, 403])
    }
}
