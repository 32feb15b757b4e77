import Glibc
import TactusCore
import TestSupport
import Testing

@Suite struct WebAPITests {
    @Test func rejectsInvalidTokensOriginsAndHosts() throws {
        let fixture = try WebFixture(settings: ["web.host=music.example"])
        for request in ["GET status", "GET events", "GET nonsense", "GET backup", "POST player", "PUT music/a.flac"] {
            for token in ["", "wrong"] { #expect(try fixture.send(request, as: token).status == 401, "\(request)") }
        }
        let statuses = try [
            ["Host": "evil.example"], ["Host": "127.0.0.1.evil.example"], ["Origin": "http://evil.example"],
            ["Origin": "null"],
            ["Host": "kitchen.local:8080", "Origin": "http://kitchen.local:8080"], ["Origin": "https://music.example"],
        ].map { try fixture.send("GET status", headers: $0).status }
        #expect(statuses == [403, 403, 403, 403, 200, 200])
        #expect(try fixture.send("GET status").json.object?.keys.sorted() == fixture.kiosk.status.object?.keys.sorted())
        #expect(try fixture.send("GET /../Package.swift").status == 404)
        #expect(try fixture.send("POST player", headers: ["Content-Length": "70000"]).status == 413)
        #expect(
            try fixture.fetchList(.string("playlist /etc/passwd")).status == 404
                && fixture.send("GET cover?id=/etc/passwd").status == 404)
        #expect(
            try !Files.read(fixture.kiosk.directory.path / "state/user/phones.json").contains(Array(fixture.token.utf8))
        )
    }

    @Test func aCodeFromTheScreenWorksOnceAndGuessesAreLimited() throws {
        let fixture = try WebFixture(options: ["--display", "memory:600x1400", "--panel-mm", "100x233"])
        func showCode() throws -> String {
            try fixture.kiosk.run("touch", "tap", "add.guest")
            return String(try #require(try fixture.kiosk.view("pairing.code")["label"].string).prefix(9))
        }
        func pair(_ code: String) throws -> WebFixture.Response {
            try fixture.post("pair", ["code": code, "name": "test"], as: "")
        }
        for id: Path in ["library", "settings", "settings.wifi", "settings.remote", "settings.phones"] {
            try fixture.kiosk.run("touch", "tap", id)
        }
        let code = try showCode()
        let token = try #require(try pair(code).json["token"].string)
        #expect(try pair(code).status == 401 && fixture.kiosk.view("pairing.code") == .null)
        #expect(try fixture.kiosk.json("web", "list")["devices"].array?.last == ["name": "test 2", "role": "guest"])

        let events = try fixture.sendHead("GET events", as: token)
        #expect(try events.readUntil("\"role\":\"guest\""))
        for id: Path in ["item.1", "sheet.remove"] { try fixture.kiosk.run("touch", "tap", id) }
        #expect(try !events.readUntil("never") && fixture.send("GET status", as: token).status == 401)

        let closed = try showCode()
        try fixture.kiosk.run("clock", "advance", "60")
        let old = try #require(try fixture.kiosk.json("web", "pair")["url"].string).after("=")
        try fixture.kiosk.run("clock", "advance", "301")
        #expect(try [closed, old].map { try pair($0).status } == [401, 401])
        for _ in 0..<8 { _ = try pair("guess") }
        let validCode = try #require(try fixture.kiosk.json("web", "pair")["url"].string).after("=")
        #expect(try [pair("guess").status, pair(validCode).status] == [429, 200])
        let shortCode = try #require(try fixture.kiosk.json("web", "pair")["code"].string)
        let typedCode = shortCode.lowercased().replacing("-", with: " ").replacing("0", with: "o")
        #expect(
            try [shortCode.dropLast().description, typedCode, typedCode].map { try pair($0).status } == [429, 200, 429])
        try fixture.kiosk.run("clock", "advance", "61")
        #expect(try pair("guess").status == 401)
    }

    @Test func theOwnerCanBrowseQueueAndSaveAndEventsReportIt() throws {
        let fixture = try WebFixture()
        let events = try fixture.sendHead("GET events")
        #expect(try events.readUntil("\"state\":\"stopped\""))
        let albums = try fixture.send("GET library?list=albums")
        let salt = try #require(albums.json["items"].array?.last?["list"])
        #expect(try albums.titles == ["Birds", "Salt"] && fixture.fetchList(salt).titles.count == 3)
        try fixture.post("library", ["list": salt, "index": 1, "action": "play"])
        #expect(try events.readUntil("Slack Tide"))
        try fixture.post("library", ["search": "grosse", "index": 0, "action": "next"])
        try fixture.post("queue", ["action": "move", "id": 1, "to": 3])
        #expect(try fixture.send("GET queue").titles == ["Slack Tide", "Größe", WebFixture.markup, "Open Water"])
        try fixture.post("queue", ["action": "clear"])
        #expect(try fixture.post("player", ["command": "undo"]).status == 200)
        try fixture.post("playlists", ["action": "save", "name": "Mine"])
        try fixture.post("playlists", ["action": "remove", "name": "Mine", "index": 2])
        let playlistID = try #require(
            try fixture.send("GET library?list=playlists").json["items"].array?.first?["list"])
        #expect(try fixture.fetchList(playlistID).titles == ["Slack Tide", "Größe", "Open Water"])
        try fixture.post("favourite", ["on": true])
        try fixture.post("stations", ["name": "Harbour", "address": "http://radio.example/1"])
        #expect(
            try fixture.fetchList(.string("favourites")).titles + fixture.fetchList(.string("stations")).titles == [
                "Slack Tide", "Harbour",
            ])

        #expect(try fixture.post("settings", ["name": "volume.max", "value": "loud"]).status == 400)
        try fixture.post("settings", ["name": "volume.max", "value": "40"])
        try fixture.post("player", ["command": "volume", "value": 100])
        #expect(try events.readUntil("\"volume\":40"))
        let groups = try fixture.send("GET settings", headers: ["Accept-Language": "de"]).json["groups"].array
        #expect(groups?.map { $0["title"] }.contains(.string("Besuchermodus")) == true)

        let backup = try fixture.send("GET backup").body
        try fixture.post("playlists", ["action": "delete", "name": "Mine"])
        #expect(try fixture.send("PUT backup", body: backup.dropLast(9)).status == 422)
        let later = try fixture.makeToken("later")
        try fixture.kiosk.run("web", "revoke", "test")
        #expect(try fixture.send("PUT backup", as: later, body: backup).status == 200)
        #expect(waitUntil { (try? fixture.fetchList(playlistID, as: later).titles.count) == 3 })
        #expect(try fixture.send("GET status").status == 401)
    }

    @Test func aGuestIsRestrictedByTheVisitorPolicy() throws {
        let fixture = try WebFixture(settings: ["ui.visitor_holds_network=on"])
        let guest = try fixture.makeToken("guest", asGuest: true)
        let salt = try #require(try fixture.send("GET library?list=albums").json["items"].array?.last?["list"])
        #expect(try fixture.post("library", ["list": salt, "action": "play"], as: guest).status == 200)
        try fixture.post("library", ["list": salt, "action": "play"])
        let refused: [(String, JSON)] = [
            ("player", ["command": "undo"]),
            ("player", ["command": "mute", "value": true]), ("queue", ["action": "clear"]), ("favourite", ["on": true]),
            ("library", ["list": salt, "action": "add"]), ("playlists", ["action": "save", "name": "x"]),
            ("settings", ["name": "volume.max", "value": "100"]), ("stations", ["address": "http://radio.example/"]),
        ]
        for (path, body) in refused { #expect(try fixture.post(path, body, as: guest).status == 403, "\(path)") }
        for line in ["GET settings", "GET backup", "PUT backup", "PUT music/a.flac"] {
            #expect(try fixture.send(line, as: guest).status == 403)
        }

        try fixture.kiosk.run("stop")
        try fixture.kiosk.run("config", "set", "ui.visitor_folder", fixture.music.path / "Wren")
        for query in ["status", "queue", "library?list=albums", "library?list=history", "library?search=tide"] {
            let response = try fixture.send("GET " + query, as: guest)
            #expect(response.status == 200 && !response.json.description.contains("Tern"), "\(query)")
        }
        #expect(
            try fixture.fetchList(salt, as: guest).titles == []
                && fixture.send("GET library?search=wren", as: guest).titles == ["Größe"])
    }

    @Test func uploadsAreConfinedAtomicAndReplaceOnlyOnRequest() throws {
        let fixture = try WebFixture()
        let outside = try TemporaryDirectory()
        symlink(outside.path.description, (fixture.music.path / "link").description)
        symlink(outside.path.description, (fixture.music.path / "link.flac").description)
        let before = try fixture.files
        for name in [
            "../a.flac", "x/../a.flac", "%2e%2e/a.flac", "x%2F..%2F..%2Fa", "/a.flac", "a%00.flac", ".profile",
            "link/a.flac", "..%5Ca", "",
        ] {
            #expect(try fixture.send("PUT music/" + name).status == 400, "\(name)")
        }
        #expect(
            try fixture.send("PUT music/Wren/1.flac").status == 409
                && fixture.send("PUT music/link.flac?replace=true").status == 409)
        #expect(try fixture.send("PUT music/big.flac", headers: ["Content-Length": "\(1 << 49)"]).status == 507)
        #expect(try fixture.send("PUT music/New/a.flac?check=5").status == 200)
        do {
            let interruptedUpload = try fixture.sendHead(
                "PUT music/New/cut.flac", headers: ["Expect": "100-continue"], length: 1 << 20)
            #expect(try interruptedUpload.readUntil("100 Continue"))
            try interruptedUpload.write([UInt8](repeating: 1, count: 1 << 19))
        }
        let descriptors: Path = "/proc/\(fixture.kiosk.process.id)/fd"
        #expect(
            try waitUntil {
                try !Files.list(descriptors).contains {
                    Files.target(ofLink: descriptors / $0)?.parent == fixture.music.path
                }
            })
        #expect(try fixture.files == before && Files.list(outside.path) == [])

        let song = TaggedAudio.flac(["TITLE": "Fresh"], seconds: 5)
        #expect(try fixture.send("PUT music/New%20%C3%A9/Wait...a+b.flac", body: song).status == 201)
        #expect(try fixture.send("PUT music/Wren/1.flac?replace=true", body: song).status == 201)
        #expect(try fixture.files == (before + ["New é", "New é/Wait...a+b.flac"]).sorted())
        #expect(try Files.read(fixture.music.path / "Wren/1.flac") == song)
        #expect(try waitUntil { try fixture.send("GET library?search=fresh").titles == ["Fresh", "Fresh"] })
    }

    @Test func theServerProcessIsConfinedRestartedAndStopped() throws {
        let kiosk = try RunningKiosk()
        let port = Int(try LoopbackServer.freePort())
        #expect(try kiosk.findWebServerProcess() == nil)
        try kiosk.run("config", "set", "web.listen", "127.0.0.1:\(port)")
        let first = try #require(try kiosk.findWebServerProcess())
        // A sanitized build is not confined, since the sanitizer must open files.
        if !Fixtures.isSanitized {
            #expect(waitUntil { Files.text("/proc/\(first)/status")?.contains("Seccomp:\t2") == true })
        }
        kill(first, SIGKILL)
        #expect(try waitUntil { try ![nil, first].contains(kiosk.findWebServerProcess()) })
        try kiosk.run("config", "set", "web.host", "music.example")
        #expect(try kiosk.status["problems"] == .array([]))
        try kiosk.run("config", "set", "web.listen", "off")
        #expect(
            try waitUntil { try kiosk.findWebServerProcess() == nil } && (try? LoopbackPort.connect(to: port)) == nil)
    }
}
