import TactusCore
import TestSupport
import Testing

@Suite struct MPDAccessTests {
    /// Every command that takes the name of a song, a directory or a playlist. `$` stands for the name.
    private static let commandTemplates = [
        "albumart $ 0", "readpicture $ 0", "readcomments $", "lsinfo $", "listall $", "listallinfo $", "listfiles $",
        "listplaylist $", "listplaylistinfo $", "load $", "find file $", "find base $", "search file $",
        "findadd file $", "searchadd file $", "count file $", "list title file $", "playlistfind file $",
        "sticker get song $ rating", "sticker list song $", "sticker find song $ rating", "sticker set song $ a b",
        "playlistadd x $", "rm $", "save $", "update $",
    ]

    @Test(arguments: [
        ["ui.visitor_network_may=none"], ["ui.visitor_network_may=pause, skip, queue"],
        ["ui.visitor_network_may=all", "ui.visitor_holds_network=on"],
    ])
    func hiddenMusicIsIndistinguishableFromMissingMusic(settings: [String]) throws {
        let fixture = try MPDFixture(settings: settings) {
            try $0.write("FILE \"loose.flac\" WAVE\nTRACK 01 AUDIO\nINDEX 01 00:00:00\n".utf8, to: "hidden.cue")
            try $0.write("Tern/Salt/1.flac".utf8, to: "hidden.m3u")
        }
        let client = try fixture.connect()
        for command in ["playlistadd Hidden Tern", "sticker set song Tern/Salt/1.flac rating 5"] {
            #expect(try client.errorCode(of: command) == 0)
        }
        try fixture.kiosk.run("config", "set", "ui.visitor_folder", fixture.music.path / "Mixed Bag")
        try fixture.kiosk.run("config", "set", "ui.visitor", "on")
        let names = ["Tern/Salt/1.flac", "Tern/Salt/cover.png", "Tern/Salt", "Hidden", "hidden.m3u", "hidden.cue"]
        for template in Self.commandTemplates {
            let expected = try client.execute(template.replacing("$", with: "absent.cue"))
            for name in names {
                #expect(try client.execute(template.replacing("$", with: name)) == expected, "\(template) \(name)")
            }
        }
        let isScoped = settings.count > 1
        #expect(try client.values("songs", in: "stats") == [isScoped ? "1" : "0"])
        #expect(try client.errorCode(of: "add \"\"") == (isScoped ? 0 : 4))

        try fixture.kiosk.run("queue", "add", fixture.music.path / "Mixed Bag")
        #expect(try client.execute("readpicture \"Mixed Bag/wren.flac\" 0").first?.hasPrefix("size: ") == true)
    }

    @Test func anErrorDoesNotNameAHiddenTrack() throws {
        let fixture = try MPDFixture(settings: ["ui.visitor=on", "ui.visitor_holds_network=on"])
        let client = try fixture.connect()
        try fixture.kiosk.run("config", "set", "ui.visitor_folder", fixture.music.path / "Tern")
        try fixture.kiosk.run("queue", "add", fixture.music.path / "loose.flac")
        try Files.remove(fixture.music.path / "loose.flac")
        #expect(try !fixture.kiosk.attempt(["play"]).succeeded)
        #expect(try client.values("error", in: "status") == [])
    }

    @Test func aRedactedURIPlaysItsOwnStation() throws {
        let server = try LoopbackServer { request, client in
            client.send(TaggedAudio.flac([:], seconds: 200), from: request.start)
        }
        let fixture = try MPDFixture()
        let client = try fixture.connect()
        for name in ["A", "B"] {
            try fixture.kiosk.run("radio", "add", Path(name), Path("\(server.address)/live?key=hunter\(name)"))
        }
        let uris = try client.values("file", in: "listplaylist [Radio]")
        try #require(Set(uris).count == 2)
        for command in ["add \(uris[1])", "add \(server.address)/other?key=hunterC", "play 0", "save Mine"] {
            #expect(try client.errorCode(of: command) == 0, "\(command)")
        }
        #expect(waitUntil { server.requests.first == "/live?key=hunterB" })
        let queuedURIs = try client.values("file", in: "playlistinfo")
        try client.execute("clear")
        for uri in queuedURIs { #expect(try client.errorCode(of: "addid \(uri)") == 0) }
        #expect(try client.values("file", in: "playlistinfo") == queuedURIs)
        for command in [
            "playlistinfo", "playlist", "currentsong", "status", "listplaylistinfo Mine", "listplaylistinfo [Radio]",
        ] {
            #expect(try !client.execute(command).joined().contains("hunter"), "\(command)")
        }
        #expect(try client.execute("playlistsearch file hunter") == ["OK"])
        #expect(try client.errorCode(of: "add \(server.address)/live?key=***") == 50)
    }
}
