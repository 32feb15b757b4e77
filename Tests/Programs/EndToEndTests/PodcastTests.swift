import TactusCore
import TestSupport
import Testing

/// Podcasts through the real programs, with a loopback server.
struct PodcastTests {
    /// Returns a server whose feed has moved from `/old` to `/feed`, and has two episodes.
    private func makeServer() throws -> LoopbackServer {
        let feed = """
            <rss><channel><title>Tom & "Co"</title>
            <item><title>First</title><pubDate>1 Jul 2020</pubDate><enclosure url="1.wav"/></item>
            <item><title>Second</title><pubDate>2 Jul 2020</pubDate><enclosure url="2.wav"/>
            <itunes:duration>2:00</itunes:duration><podcast:chapters url="chapters.json"/></item></channel></rss>
            """
        let chapters = #"{"chapters": [{"startTime": 0, "title": "Opening"}, {"startTime": 60, "title": "Ending"}]}"#
        return try LoopbackServer { [audio = Wave.counting(seconds: 120).bytes] request, client in
            switch request.path {
            case "/old": client.begin("HTTP/1.0 301 Moved", "Location: /feed", "Content-Length: 0")
            case "/feed" where request.head.contains("If-None-Match: 1"): client.begin("HTTP/1.0 304 Not Modified")
            case "/feed":
                client.begin("HTTP/1.0 200 OK", "ETag: 1")
                client.send(Array(feed.utf8))
            case "/chapters.json": client.send(chunk: Array(chapters.utf8))
            case "/1.wav", "/2.wav": client.send(audio, from: request.start)
            default: client.begin("HTTP/1.0 404 Not Found")
            }
        }
    }

    private func waitForPlayback(in kiosk: RunningKiosk, from seconds: Double = 0) throws {
        #expect(try waitUntil { try kiosk.json("status")["position"].double ?? 0 > seconds })
    }

    @Test func theURLOfAFeedPlaysItsNewestEpisode() throws {
        let server = try makeServer()
        let kiosk = try RunningKiosk()
        try kiosk.run("play", Path(server.address + "/feed"))
        try waitForPlayback(in: kiosk)
        #expect(server.requests.contains("/2.wav") && !server.requests.contains("/1.wav"))
    }

    @Test func aDownloadedEpisodeResumesAfterARestartWithoutItsServer() throws {
        let directory = try TemporaryDirectory()
        let server = try makeServer()
        let url = Path(server.address + "/old")
        var kiosk = try RunningKiosk(in: directory)
        try kiosk.run("podcast", "add", url)
        #expect(try kiosk.json("podcast", "list")["podcasts"].array?.first?["url"].string == server.address + "/feed")
        try kiosk.run("podcast", "refresh")
        #expect(server.requests == ["/old", "/feed", "/feed"])

        try kiosk.run("play", url)
        try waitForPlayback(in: kiosk)
        try kiosk.run("seek", "70")
        try waitForPlayback(in: kiosk, from: 70)
        #expect(try kiosk.run("status").contains("Ending"))
        try kiosk.run("podcast", "downloads", "on", url)
        #expect(
            try waitUntil {
                try kiosk.json("podcast", "episodes", url)["episodes"].array?.first?["downloaded"] == .bool(true)
            })
        try kiosk.run("queue", "clear")
        _ = kiosk.stop()

        let requestCount = server.requests.count
        kiosk = try RunningKiosk(in: directory)
        try kiosk.run("podcast", "play", "tom & \"co\"")
        try waitForPlayback(in: kiosk, from: 65)
        #expect(try kiosk.run("status").contains("Ending"))
        #expect(server.requests.count == requestCount)
    }

    @Test func aPrivateFeedPlaysOverMPDAndNoReplyHoldsItsCredentials() throws {
        let feed = """
            <rss><channel><title>Private</title><itunes:image href="cover.png?token=hunter2"/>
            <item><title>Members only</title><enclosure url="1.wav?token=hunter2"/></item>
            <item><enclosure url="gone.wav?token=hunter2"/></item></channel></rss>
            """
        let server = try LoopbackServer { [audio = Wave.counting(seconds: 60).bytes] request, client in
            switch request.path {
            case "/feed?token=hunter2": client.send(chunk: Array(feed.utf8))
            case "/1.wav?token=hunter2": client.send(audio, from: request.start)
            default: client.begin("HTTP/1.0 404 Not Found")
            }
        }
        let port = Int(try LoopbackServer.freePort())
        let kiosk = try RunningKiosk(["--set", "mpd.listen=127.0.0.1:\(port)"])
        try kiosk.run("podcast", "add", Path("http://me:hunter2@127.0.0.1:\(server.port)/feed?token=hunter2"))
        var replies = try LoopbackPort.runMPDCommands("lsinfo [Podcasts]/Private", on: port)
        let uris = replies.filter { $0.hasPrefix("file: ") }.map { $0.dropFirst(6) }
        try #require(uris.count == 2)
        replies += try LoopbackPort.runMPDCommands("add \(uris[0])", "add \(uris[1])", "play", on: port)
        try waitForPlayback(in: kiosk)
        replies += try LoopbackPort.runMPDCommands(
            "currentsong", "playlistinfo", "search any members", "save Kept", "listplaylistinfo Kept",
            "albumart \(uris[0]) 0", "readcomments \(uris[0])", "next", on: port)
        #expect(
            try waitUntil {
                replies += try LoopbackPort.runMPDCommands("status", on: port)
                return replies.contains { $0.hasPrefix("error: ") }
            })
        #expect(replies.count { $0 == "Title: Members only" } == 5)
        kiosk.stop()
        let savedFiles: [Path] = ["state/queue", "state/player.json", "state/playlists/Kept.m3u8", "log"]
        let savedTexts = try savedFiles.map {
            String(decoding: try Files.read(kiosk.directory.path / $0), as: UTF8.self)
        }
        #expect((replies + savedTexts).filter { $0.contains("hunter2") } == [])
    }

    @Test func aFeedOf3000EpisodesRefreshesOffTheUIThreadAndThenCostsOneRequest() throws {
        let items = (1...3000).map { #"<item><title>Part \#($0)</title><enclosure url="\#($0).mp3"/></item>"# }
        let server = try LoopbackServer { request, client in
            guard !request.head.contains("If-None-Match: 1") else { return client.begin("HTTP/1.0 304 Not Modified") }
            client.begin("HTTP/1.0 200 OK", "ETag: \(request.number)")
            let listedItems = items.prefix(request.number == 0 ? 1 : items.count).joined()
            client.send(Array("<rss><channel><title>Long</title>\(listedItems)</channel></rss>".utf8))
        }
        let kiosk = try RunningKiosk()
        func measureCPUTime() throws -> (uiThread: Double, total: Double) {
            let id = Int(kiosk.process.id)
            let nanoseconds = Files.text("/proc/\(id)/task/\(id)/schedstat")?.split(separator: " ").first
            return (
                try #require(nanoseconds.flatMap { Double($0) }) / 1e9,
                ProcessUsage.family(of: id).reduce(0) { $0 + $1.cpuSeconds }
            )
        }
        try kiosk.run("podcast", "add", Path(server.address))
        try kiosk.run("ui")
        let before = try measureCPUTime()
        try kiosk.run("podcast", "refresh", "long")
        let after = try measureCPUTime()
        let uiThreadTime = after.uiThread - before.uiThread
        #expect(uiThreadTime < (after.total - before.total) / 10)

        try kiosk.run("podcast", "refresh", "long")
        #expect(server.requests.count == 3)
        #expect(try kiosk.json("podcast", "episodes", "long")["episodes"].array?.count == 3000)
    }

    @Test func anOPMLFileKeepsEveryFeed() throws {
        let server = try makeServer()
        let kiosk = try RunningKiosk()
        let directory = try TemporaryDirectory()
        let opml = """
            <opml><body><outline text="Stories"><outline xmlUrl="\(server.address)/feed"/></outline>
            <outline text="Gone" xmlUrl="\(server.address)/gone?a=1&b=2"/></body></opml>
            """
        try Files.write(Array(opml.utf8), to: directory.path / "in.opml")
        #expect(try kiosk.run("podcast", "import", directory.path / "in.opml").contains("HTTP status 404"))
        try kiosk.run("podcast", "export", directory.path / "out.opml")
        let other = try RunningKiosk()
        try other.run("podcast", "import", directory.path / "out.opml")
        let podcasts = try other.json("podcast", "list")["podcasts"].array ?? []
        #expect(podcasts.map { $0["title"].string } == ["Gone", "Tom & \"Co\""])
        #expect(podcasts.first?["url"].string == server.address + "/gone?a=1&b=2")
        #expect(
            try kiosk.attempt(["podcast", "add", Path(server.address + "/1.wav")]).standardError.contains(
                "not a podcast feed"))
    }
}
