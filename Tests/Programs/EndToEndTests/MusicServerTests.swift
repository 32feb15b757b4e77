import TactusCore
import TestSupport
import Testing

/// Music servers through the real programs, against real Supysonic and minidlna.
struct MusicServerTests {
    /// Starts a kiosk that records its unchanged samples in `out.wav`, and serves MPD on `mpdPort`.
    private func startKiosk(in directory: TemporaryDirectory, launcher: [Path] = [], mpdPort: UInt16? = nil) throws
        -> RunningKiosk
    {
        let mpdSettings = mpdPort.map { ["mpd.listen=127.0.0.1:\($0)"] } ?? []
        let settings: [Path] = (["volume.initial=100"] + mpdSettings).flatMap { ["--set", Path($0)] }
        return try RunningKiosk(
            ["--audio", "wav:\(directory.path / "out.wav")"] + settings, in: directory, launcher: launcher)
    }

    private func addServer(at address: String, password: String, to kiosk: RunningKiosk) throws -> ChildProcess.Output {
        let script: Path = #"echo "$PASSWORD" | "$0" server add den "$1" --user ada"#
        let environment = RunningKiosk.environment(in: kiosk.directory).merging(["PASSWORD": Path(password)]) { $1 }
        return try ChildProcess.run("sh", ["-c", script, Fixtures.tactus, Path(address)], environment: environment)
    }

    private func findTitles(_ text: Path, in kiosk: RunningKiosk) throws -> [String] {
        try kiosk.json("library", "search", text)["tracks"].listTexts("title")
    }

    /// Plays the album, and checks that the output has all of its samples in one unbroken run.
    private func expectGaplessPlayback(of album: ServedAlbum, in kiosk: RunningKiosk) throws {
        try kiosk.run("library", "play", "tides")
        #expect(try waitUntil { try kiosk.status["state"].string == "stopped" })
        let recording = try Wave(reading: kiosk.directory.path / "out.wav")
        let samples = stride(from: 0, to: recording.samples.count, by: recording.channels).map { recording.samples[$0] }
        #expect(samples.firstRange(of: album.samples) != nil, "\(samples.count) samples were recorded. \(kiosk.log)")
    }

    @Test(.enabled(if: Supysonic.isAvailable, "needs supysonic"))
    func supysonicPlaysItsOriginalsAndGetsTheFavourites() throws {
        let server = try Supysonic()
        let directory = try TemporaryDirectory()
        let mpdPort = try LoopbackServer.freePort()
        var kiosk = try startKiosk(in: directory, mpdPort: mpdPort)
        let refusal = try addServer(at: server.address, password: "wrong", to: kiosk)
        #expect(refusal.standardError.contains("refuses the user name or the password"))
        let ids = try server.call("search3", "query=")["searchResult3"]["song"].listTexts("id")
        try server.call("createPlaylist", "name=Evening&songId=\(ids[0])")
        #expect(
            try addServer(at: server.address, password: Supysonic.password, to: kiosk).text == "den has 2 tracks.\n")
        #expect(try findTitles("coast", in: kiosk) == ServedAlbum.titles)
        #expect(try kiosk.run("playlist", "list").contains("Evening"))
        try expectGaplessPlayback(of: server.album, in: kiosk)

        try kiosk.run("config", "set", "audio.replay_gain", "track")
        try kiosk.run("repeat", "all")
        try kiosk.run("library", "play", "tides")
        #expect(try waitUntil { try kiosk.run("status").contains("ReplayGain") })
        try kiosk.run("pause")

        try kiosk.run("favourite", "add", "/@servers/den/Coast/Tides/02 Été.flac")
        #expect(try waitUntil { try server.call("getStarred2")["starred2"]["song"].listTexts("title") == ["Été"] })

        func runMPC(_ words: Path...) throws -> String {
            try ChildProcess.run("mpc", ["--host=127.0.0.1", "--port=\(mpdPort)", "--format=%file%"] + words).text
        }
        #expect(try runMPC("find", "title", "Été") == "Coast/Tides/02 Été.flac\n")
        #expect(try runMPC("albumart", "Coast/Tides/02 Été.flac").contains("JFIF"))

        try kiosk.run("backup", directory.path / "saved.tactus")
        try kiosk.run("report", directory.path / "report.tar.gz")
        let report =
            try ChildProcess.run("tar", ["-xzOf", directory.path / "report.tar.gz"]).text
            + kiosk.run("server", "list", "--json") + runMPC("playlist")
        kiosk.stop()
        let secrets = [Supysonic.password, Supysonic.password.utf8.map(\.hexDigits).joined()]
        #expect(!secrets.contains { report.contains($0) })
        let matches = try ChildProcess.run("grep", ["-rlF", Path(secrets.joined(separator: "\n")), directory.path])
        #expect(matches.text.trimmed == "\(directory.path)/state/server-accounts.json")
        #expect(Files.text(directory.path / "saved.tactus")?.contains("server-accounts") == false)

        server.stop()
        kiosk = try startKiosk(in: directory)
        #expect(try waitUntil { try kiosk.run("server", "list").contains("cannot be reached") })
        #expect(try kiosk.run("status").contains("the music server 'den'"))
        #expect(try findTitles("coast", in: kiosk) == ServedAlbum.titles)
        #expect(try kiosk.attempt(["library", "play", "tides"]).standardError.contains("cannot be reached"))
        try kiosk.run("server", "remove", "den")
        #expect(try kiosk.json("server", "list")["servers"] == .array([]))
    }

    @Test(.enabled(if: Fixtures.hasTool("chromium"), "needs chromium"))
    func theWebRemoteFiltersBySourceAndHidesServersFromGuests() throws {
        let reply = """
            {"subsonic-response": {"albumList2": {},
            "searchResult3": {"song": [{"id": 1, "title": "Ebb", "album": "Tides", "artist": "Coast"}]}}}
            """
        let server = try LoopbackServer { _, client in client.send(chunk: Array(reply.utf8)) }
        let fixture = try WebFixture()
        #expect(try addServer(at: server.address, password: "x", to: fixture.kiosk).succeeded)
        let guest = try fixture.makeToken("guest", asGuest: true)
        #expect(try fixture.fetchList(.string("albums")).titles == ["Birds", "Salt", "Tides"])
        #expect(try fixture.fetchList(.string("albums"), as: guest).titles == ["Birds", "Salt"])
        #expect(try fixture.post("sources", ["id": "den"], as: guest).status == 403)

        let page = RemotePage(browser: try Chromium())
        try page.pair(with: fixture)
        try page.press("Library")
        try page.waitForText("Salt")
        try page.press("Source")
        try page.press("den")
        try page.waitFor("document.body.innerText.includes('Tides') && !document.body.innerText.includes('Salt')")
    }

    @Test(
        .enabled(if: Files.exists(MiniDLNA.program) && Fixtures.hasTool("flac"), "needs minidlna"),
        .enabled(if: NetworkNamespace.isAvailable, "needs network namespaces"))
    func minidlnaIsFoundPlayedAndFoundAgainAfterItMoves() throws {
        let network = try NetworkNamespace()
        let album = try ServedAlbum()
        var server = try MiniDLNA(serving: album, in: network, port: 8200)
        defer { server.stop() }
        let kiosk = try startKiosk(in: TemporaryDirectory(), launcher: network.launcher)
        #expect(try kiosk.run("server", "add", "nas") == "nas has 2 tracks.\n")
        #expect(try findTitles("coast", in: kiosk) == ServedAlbum.titles)
        #expect(try kiosk.run("playlist", "list").contains("Backwards"))

        server.stop()
        server = try MiniDLNA(serving: album, in: network, port: 8300)
        #expect(try kiosk.json("server", "refresh", "nas")["url"].string == "http://10.99.0.2:8300/rootDesc.xml")
        try expectGaplessPlayback(of: album, in: kiosk)
    }
}
