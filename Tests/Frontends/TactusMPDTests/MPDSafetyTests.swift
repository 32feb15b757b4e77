import TactusCore
import TestSupport
import Testing

@testable import TactusMPD

struct MPDSafetyTests {
    @Test func theServerIsOffByDefaultAndRejectsAPublicAddressWithoutAPassword() throws {
        let kiosk = try RunningKiosk()
        let port = try LoopbackPort().number
        let listening =
            Files.text("/proc/net/tcp")?.split(separator: "\n").map { $0.split(separator: " ") }.filter {
                $0[3] == "0A"
            } ?? []
        let descriptors = try ChildProcess.run("ls", ["-l", "/proc/\(kiosk.process.id)/fd"]).text
        #expect(descriptors.contains("socket:") && !listening.contains { descriptors.contains("socket:[\($0[9])]") })

        for host in ["0.0.0.0", "[::]", "any"] {
            try kiosk.run("config", "set", "mpd.listen", "\(host):\(port)")
            #expect(try kiosk.status["problems"].description.contains("mpd.password"))
            #expect(throws: SystemError.self) { try MPDTestClient(port: port) }
        }
        try kiosk.run("config", "set", "mpd.listen", "localhost:\(port)")
        let client = try MPDTestClient(port: port)
        #expect(try kiosk.status["problems"] == .array([]))
        try kiosk.run("config", "unset", "mpd.listen")
        #expect(try client.readLine() == nil)
    }

    @Test func aPasswordComesBeforeAnythingElse() throws {
        let fixture = try MPDFixture(settings: ["mpd.password=open sesame"])
        let client = try fixture.connect()
        for command in [
            "status", "lsinfo", "idle", "play", "add loose.flac", "command_list_begin\nstatus\ncommand_list_end",
        ] {
            #expect(try client.errorCode(of: command) == 4)
        }
        #expect(try client.values("command", in: "notcommands").contains("status"))
        #expect(try [client.errorCode(of: "password open"), client.errorCode(of: "status")] == [3, 4])
        #expect(try [client.errorCode(of: "password \"open sesame\""), client.errorCode(of: "status")] == [0, 0])

        let rejectedClient = try fixture.connect()
        for _ in 0..<MPDLimits.maxFailedLoginCount { #expect(try rejectedClient.errorCode(of: "password x") == 3) }
        #expect(try rejectedClient.readLine() == nil)
    }

    @Test func clientsReachNothingOutsideTheRoots() throws {
        let outside = try TemporaryDirectory()
        let song = try outside.song("private.flac", title: "Private")
        let relative = "../\(outside.path.name)/private.flac"
        let fixture = try MPDFixture { try $0.write("\(song)\n\(relative)\nloose.flac".utf8, to: "list.m3u") }
        let client = try fixture.connect()
        for uri in [
            song.description, "file://\(song)", relative, "Tern/../\(relative)", "%2e%2e/\(outside.path.name)", "..",
        ] {
            for form in [
                "add @", "addid @", "lsinfo @", "listallinfo @", "albumart @ 0", "readpicture @ 0", "load @",
                "playlistadd x @",
            ] {
                #expect(
                    try [2, 4, 50].contains(client.errorCode(of: form.replacing("@", with: uri))), "\(form) \(uri)")
            }
        }
        #expect(try client.errorCode(of: "save ../escape") == 2)
        #expect(try client.values("file", in: "listplaylist list.m3u") == ["loose.flac"])
        try fixture.kiosk.run("playlist", "add", "Mine", song)
        try client.execute("load list.m3u")
        try client.execute("load Mine")
        #expect(try client.values("file", in: "playlistinfo") == ["loose.flac"])
    }

    @Test func theMaximumVolumeAndVisitorModeApply() throws {
        let fixture = try MPDFixture(settings: ["volume.max=60"])
        let client = try fixture.connect()
        for command in ["setvol 100", "volume +50"] {
            #expect(
                try client.values("volume", in: "command_list_begin\n\(command)\nstatus\ncommand_list_end") == ["60"])
        }
        try client.execute("add Tern")
        try fixture.kiosk.run("config", "set", "ui.visitor", "on")
        for command in [
            "clear", "add loose.flac", "delete 0", "consume 1", "save x", "rm x", "update", "disableoutput 0",
        ] {
            #expect(try client.errorCode(of: command) == 4, "\(command)")
        }
        for command in ["play 1", "pause 1", "seekcur 5", "setvol 20", "lsinfo"] {
            #expect(try client.errorCode(of: command) == 0, "\(command)")
        }
        #expect(try fixture.kiosk.status["queue"]["length"].int == 3)
    }

    @Test func networkClientsHaveTheirOwnPermissions() throws {
        let fixture = try MPDFixture(settings: [
            "ui.visitor=on", "ui.visitor_network_may=queue, volume", "ui.visitor_least_volume=20",
        ])
        let client = try fixture.connect()
        for command in ["add Tern", "status", "playlistinfo", "play", "setvol 0"] {
            #expect(try client.errorCode(of: command) == 0, "\(command)")
        }
        for command in ["pause 1", "next", "play 2", "seekcur 5", "lsinfo", "search any a", "random 1", "clear"] {
            #expect(try client.errorCode(of: command) == 4, "\(command)")
        }
        #expect(try client.values("volume", in: "status") == ["20"])
    }

    @Test func scopedClientsSeeNothingOutsideTheirDirectory() throws {
        let fixture = try MPDFixture(settings: ["ui.visitor_network_may=all", "ui.visitor_holds_network=on"]) {
            try $0.write("../../loose.flac\n1.flac".utf8, to: "Tern/Salt/list.m3u")
        }
        let client = try fixture.connect()
        for command in ["add loose.flac", "save Secret", "play", "stop"] { try client.execute(command) }
        try fixture.kiosk.run("favourite", "add", fixture.music.path / "loose.flac")
        try fixture.kiosk.run("config", "set", "ui.visitor_folder", fixture.music.path / "Tern/Salt")
        try fixture.kiosk.run("config", "set", "ui.visitor", "on")
        let queries = [
            "lsinfo", "listallinfo", "search any o", "list title", "list artist", "listplaylists", "playlistinfo",
            "currentsong",
            "listplaylistinfo Secret", "listplaylistinfo [Favourites]", "listplaylistinfo \"[Recently played]\"",
            "listplaylistinfo \"[Recently added]\"", "listplaylistinfo Tern/Salt/list.m3u", "count group artist",
            "plchanges 0",
        ]
        let replies = try queries.flatMap { try client.execute($0) }.joined(separator: "\n").lowercased()
        #expect(replies.contains("open water"))
        for word in ["loose", "wren", "mixed", "secret"] { #expect(!replies.contains(word), "\(word)") }
        for command in [
            "play", "add loose.flac", "add http://127.0.0.1:1/live", "lsinfo \"Mixed Bag\"",
            "readpicture \"Mixed Bag/wren.flac\" 0",
        ] {
            _ = try client.execute(command)
            #expect(
                try fixture.kiosk.status["state"].string == "stopped"
                    && fixture.kiosk.status["queue"]["length"].int == 1,
                "\(command)")
        }
        #expect(
            try client.errorCode(of: "lsinfo \"Mixed Bag\"") == 50
                && client.errorCode(of: "readpicture \"Mixed Bag/wren.flac\" 0") == 50)
    }

    @Test func lineBreaksInTagsAndNamesCannotInjectReplyLines() throws {
        let fixture = try MPDFixture {
            try $0.song("odd\nOK\nfile: x/a.flac", title: "x\nOK\r\nfile: forged\u{2028}OK", artist: "Odd")
            try $0.song(Path(bytes: [0xE4] + ".flac".utf8), title: "Latin", artist: "Odd")
        }
        let client = try fixture.connect()
        let uris = try client.values("file", in: "find artist Odd")
        #expect(uris == ["%e4.flac", "odd%0aOK%0afile:%20x/a.flac"])
        for uri in uris { #expect(try client.errorCode(of: "add \(uri)") == 0) }
        #expect(try client.values("Title", in: "playlistinfo") == ["Latin", "x OK  file: forged OK"])
        #expect(try client.values("file", in: "listallinfo").count == 7)
        #expect(try client.execute("ping") == ["OK"])
    }

    @Test func linesListsAndConnectionsAreBounded() throws {
        let fixture = try MPDFixture()
        let longList =
            "command_list_begin\n" + String(repeating: "ping \(String(repeating: "x", count: 9995))\n", count: 210)
        for text in [
            "ping " + String(repeating: "x", count: MPDLimits.maxLineBytes), longList,
            "POST / HTTP/1.1\n\nadd loose.flac",
        ] {
            let client = try fixture.connect()
            try? client.send(text)
            #expect(try client.readReply().allSatisfy { $0.contains("the limit is") })
            #expect(try client.readLine() == nil)
        }
        var clients: [MPDTestClient] = []
        #expect(
            waitUntil {
                while let client = try? fixture.connect(), clients.count <= MPDLimits.maxClientCount {
                    clients.append(client)
                }
                return clients.count >= MPDLimits.maxClientCount
            })
        #expect(clients.count == MPDLimits.maxClientCount)
        #expect(try fixture.kiosk.status["queue"]["length"].int == 0)
        clients = []
        #expect(waitUntil { (try? fixture.connect()) != nil })
    }

    @Test func aClientThatNeverReadsBlocksNoOther() throws {
        let fixture = try MPDFixture { try $0.song("long.flac", title: String(repeating: "x", count: 400)) }
        let stalledClient = try fixture.connect()
        try stalledClient.send(
            "command_list_begin\n" + String(repeating: "listallinfo\n", count: 100_000)
                + "add loose.flac\ncommand_list_end")
        #expect(try stalledClient.readLine()?.hasPrefix("file: ") == true)
        #expect(try fixture.connect().values("file", in: "search title loose") == ["loose.flac"])
        try fixture.kiosk.run("library", "scan")
        #expect(try fixture.kiosk.status["queue"]["length"].int == 0)
        #expect(fixture.kiosk.stop() == .exited(0))
    }

    @Test func randomCommandsAreEachAnsweredOnce() throws {
        let fixture = try MPDFixture()
        let client = try fixture.connect()
        var random = SeededRandom(seed: 8)
        let commandNames = MPDCommand.all.map(\.name).filter {
            !["close", "idle", "password", "albumart", "readpicture"].contains($0)
        }
        let words = [
            "0", "1", "-1", "+0", "2:", "0:2", "3:1", ":", "2147483647", "4294967295", "99999999999999999999", "nan",
            "1e308", "\"\"", "Tern",
            "loose.flac", "artist", "group", "sort", "window", "any", "\"(base 'Tern')\"", "\"((\"", "modified-since",
            "file", "\"", "é",
        ]
        for _ in 0..<1000 {
            let arguments = (0..<Int.random(in: 0...3, using: &random)).compactMap { _ in
                words.randomElement(using: &random)
            }
            let command = ([commandNames.randomElement(using: &random) ?? ""] + arguments).joined(separator: " ")
            try #require(try client.errorCode(of: command) != nil, "\(command)")
        }
        #expect(try client.execute("ping") == ["OK"])
    }
}
