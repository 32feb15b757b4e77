import TactusCore
import TestSupport
import Testing

@Suite struct WebAccessTests {
    @Test func aGuestWithoutTheQueueRightKeepsTheOwnersQueueAndModes() throws {
        let fixture = try WebFixture(settings: ["ui.visitor_network_may=browse, search, shuffle"])
        let guest = try fixture.makeToken("guest", asGuest: true)
        try fixture.kiosk.run("play", fixture.music.path / "Tern")
        try fixture.kiosk.run("shuffle", "on")
        let directory = "folder \(fixture.music.path)/Wren"
        let requests: [JSON] = [
            ["list": directory, "action": "play"], ["list": directory, "action": "shuffle"],
            ["list": directory, "index": 0, "action": "play"], ["search": "grosse", "index": 0, "action": "play"],
            ["action": "play"],
        ]
        for request in requests {
            #expect(try fixture.post("library", request, as: guest).status == 200)
            let status = try fixture.kiosk.status
            #expect(status["track"]["title"].string == "Größe" && status["shuffle"].bool == true, "\(request)")
            #expect(status["queue"]["length"].int == 4, "\(request)")
        }
    }

    @Test func theDefaultTargetIsTheCurrentTrack() throws {
        let fixture = try WebFixture()
        #expect(try fixture.post("library", ["action": "add"]).status == 422)
        try fixture.kiosk.run("play", fixture.music.path / "Wren")
        for action in ["add", "next"] { try fixture.post("library", ["action": action]) }
        #expect(try fixture.send("GET queue").titles == ["Größe", "Größe", "Größe"])
    }

    @Test func settingsThatWouldLockTheOwnerOutAreRefused() throws {
        let fixture = try WebFixture()
        let occupied = try LoopbackServer { _, _ in }
        let changes = [
            ("ui.visitor", "on", 400), ("ui.visitor_pin", "2580", 200), ("ui.visitor", "on", 200),
            ("ui.visitor_pin", "", 400), ("web.listen", "nowhere:8080", 400),
            ("web.listen", "127.0.0.1:\(occupied.port)", 400), ("web.listen", "127.0.0.1:\(fixture.port)", 200),
        ]
        for (name, value, expected) in changes {
            #expect(
                try fixture.post("settings", ["name": name, "value": value]).status == expected, "\(name)=\(value)")
        }
        let output = try fixture.kiosk.attempt(["config", "unset", "ui.visitor_pin"])
        #expect(output.succeeded && output.standardError.contains("needs a PIN"))
        withExtendedLifetime(occupied) {}
    }

    @Test(arguments: [
        ["ui.visitor_network_may=none"], ["ui.visitor_network_may=pause, skip, queue"],
        ["ui.visitor_network_may=all", "ui.visitor_holds_network=on"],
    ])
    func noRouteRevealsHiddenMusic(settings: [String]) throws {
        let fixture = try WebFixture(settings: settings)
        let guest = try fixture.makeToken("guest", asGuest: true)
        let (hidden, queued) = (fixture.music.path / "Tern/Salt/1.flac", fixture.music.path / "Wren/1.flac")
        try fixture.kiosk.run("config", "set", "ui.visitor_folder", queued.parent)
        try fixture.kiosk.run("playlist", "add", "Tern", hidden)
        try fixture.kiosk.run("favourite", "add", hidden)
        for file in [hidden, queued] { try fixture.kiosk.run("play", file) }
        let playlist = fixture.kiosk.directory.path / "state/playlists/Tern.m3u8"
        let album = try #require(try fixture.send("GET library?list=albums").json["items"].array?.last?["list"].string)

        // Each hidden list must be answered exactly as one that does not exist.
        let lists = [
            "albums", "artists", "folders", "playlists", "favourites", "history", "added", "unheard", album,
            "with artist Tern", "folder \(hidden.parent)", "playlist \(playlist)",
            "playlist \(fixture.music.path)/a.m3u",
        ]
        let requests: [(String, [String: JSON])] = [
            ("GET library", [:]), ("GET favourite", ["index": .number(0)]), ("GET favourite", [:]),
            ("POST favourite", ["on": .bool(true), "index": .number(0)]), ("POST library", ["action": .string("play")]),
            ("POST library", ["action": .string("add"), "index": .number(0)]),
            ("POST playlists", ["action": .string("add"), "name": .string("Tern")]),
        ]
        for (line, parameters) in requests {
            func getReply(list: String) throws -> String {
                let body = JSON.object(parameters.merging(["list": .string(list)]) { $1 })
                let response = try fixture.send(line, as: guest, body: Array(body.description.utf8))
                return "\(response.status) \(response.json)"
            }
            let expected = try getReply(list: "playlist /nowhere/a.m3u")
            for list in lists { #expect(try getReply(list: list) == expected, "\(line) \(list)") }
        }
        for line in ["GET status", "GET queue", "GET library?search=tern", "GET settings", "GET backup"] {
            #expect(try !fixture.send(line, as: guest).json.description.contains("Tern"), "\(line)")
        }
        let events = try fixture.sendHead("GET events", as: guest)
        #expect(try events.readUntil("Größe"))
        #expect(try fixture.send("GET cover?id=\(hidden)", as: guest).status == 404)
        try fixture.kiosk.run("queue", "add", fixture.music.song("Wren/2.flac", title: "Queued"))
        for name in ["1.flac", "2.flac"] {
            #expect(try fixture.send("GET cover?id=\(queued.parent)/\(name)", as: guest).status == 204)
        }
    }

    @Test func aStationsCredentialsAreShownNowhereAndStillWork() throws {
        let server = try LoopbackServer { request, client in
            guard request.path.hasPrefix("/live") else { return client.begin("HTTP/1.0 404 Not Found") }
            client.send(TaggedAudio.flac([:], seconds: 200), from: request.start)
        }
        let fixture = try WebFixture()
        let kiosk = fixture.kiosk
        // A host name, which the worker has the kiosk resolve.
        let url = Path("http://me:hunter2@localhost:\(server.port)/live?format=flac&token=hunter2")
        let deadURL = Path("http://me:open hunter2@localhost:\(server.port)/dead?name=a b&key=hunter2")
        let expectedURL = "http://***@localhost:\(server.port)/live?format=flac&token=***"
        let list = "#EXTINF:-1,\(url.description)\n\(url.description)\nrtsp://me:hunter2@localhost/a\n"
        let playlist = try fixture.music.write(list.utf8, to: "radio.m3u")
        try kiosk.run("radio", "add", "Paid", url)
        let shownURL = Path(try #require(try kiosk.json("radio", "list")["stations"].array?.first?["url"].string))
        #expect(shownURL.description == expectedURL)

        let setUp: [[Path]] = [
            ["favourite", "add", shownURL], ["playlist", "add", "Mine", shownURL],
            ["card", "assign", "1234", shownURL],
            ["alarm", "add", "6:45", shownURL], ["config", "set", "player.start_with", shownURL], ["play", shownURL],
            ["queue", "add", playlist], ["library", "scan"],
        ]
        var texts = try setUp.map { words in
            let output = try kiosk.attempt(words)
            #expect(output.succeeded, "\(words): \(output.standardError)")
            return output.text + output.standardError
        }
        try fixture.post("settings", ["name": "player.start_with", "value": expectedURL])
        try fixture.post("stations", ["name": "Renamed", "address": expectedURL])
        #expect(try waitUntil { try kiosk.status["duration"].double == 200 })
        // A connection that the worker abandons has no request.
        #expect(Set(server.requests).subtracting([""]) == ["/live?format=flac&token=hunter2"])

        let commands = [
            "status", "queue list", "radio list", "playlist show Mine", "playlist show radio", "favourite list",
            "library history", "library status", "library problems", "card list", "alarm list", "config show",
            "config get player.start_with", "ui", "doctor",
        ]
        for command in commands {
            let output = try kiosk.attempt((command + " --json").split(separator: " ").map { Path(String($0)) })
            #expect(!output.text.isEmpty, "\(command): \(output.standardError)")
            texts.append(output.text)
        }
        for query in ["status", "queue", "settings"]
            + ["stations", "favourites", "history"].map({ "library?list=" + $0 })
        {
            texts.append(try fixture.send("GET " + query).json.description)
        }
        for words: [Path] in [
            ["play", deadURL], ["config", "set", "volume.max", url], ["status", "--json"], ["logs"],
        ] {
            let output = try kiosk.attempt(words)
            texts.append(output.text + output.standardError)
        }
        #expect(kiosk.log.contains("/dead"))
        for text in texts + [kiosk.log] { #expect(!text.contains("hunter2"), "\(text)") }
        for file: Path in ["stations.m3u8", "playlists/Mine.m3u8", "settings.conf"] {
            let text = Files.text(kiosk.directory.path / "state" / file) ?? ""
            #expect(text.contains(url.description) && !text.contains("***"), "\(file)")
        }
        #expect(try !kiosk.attempt(["play", "http://***@localhost/unknown"]).succeeded)
    }
}
