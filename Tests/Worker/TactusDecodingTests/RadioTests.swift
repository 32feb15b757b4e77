import TactusCore
import TactusDecoding
import TestSupport
import Testing

/// Opens a stream with short retry delays. It is interrupted after a minute, so that no test hangs.
func openStation(at address: String, timeout: Duration = .seconds(10), certificateAuthorityFile: Path? = nil)
    throws(MediaError)
    -> StreamDecoder
{
    var options = StreamDecoder.Options()
    options.initialRetryDelay = .milliseconds(50)
    options.maxRetryDelay = .milliseconds(400)
    options.http.timeout = timeout
    options.http.certificateAuthorityFile = certificateAuthorityFile
    options.http.isClockTrusted = { true }
    let deadline = Duration.uptime + .seconds(60)
    return try StreamDecoder(address, options: options) { .uptime < deadline }
}

extension StreamDecoder {
    func decode(seconds: Int) throws {
        var frames = 0
        while frames < seconds * format.rate { frames += try #require(try read()).frameCount }
    }

    func decode(untilTitle title: String) throws {
        while liveTitle != title { _ = try #require(try read()) }
    }
}

@Suite(.needsFFmpeg) struct RadioTests {
    private let directory: TemporaryDirectory

    init() throws { directory = try TemporaryDirectory() }

    /// Returns three seconds of encoded audio.
    private func makeAudio(_ name: Path = "a.mp3", _ options: String = "") throws -> [UInt8] {
        try Files.read(directory.sweep(name, frames: 144_000, rate: 48000, "-write_xing 0 \(options)"))
    }

    private func serveDirectory() throws -> LoopbackServer {
        try LoopbackServer { [directory] request, client in
            client.send(file: directory.path / Path(String(request.path.dropFirst())))
        }
    }

    @Test(
        arguments: [("a.mp3", "mp3"), ("a.aac", "aac"), ("a.ogg", "vorbis"), ("a.opus", "opus"), ("a.oga", "flac")]
            as [(Path, String)])
    func aDroppedStationReconnects(name: Path, codec: String) throws {
        let bytes = try makeAudio(name)
        let server = try LoopbackServer { request, client in
            guard !(1...2).contains(request.number) else { return client.begin("HTTP/1.0 503 Service Unavailable") }
            client.begin()
            client.send(bytes)
        }
        let station = try openStation(at: server.address)
        #expect(station.format.codec == codec)
        try station.decode(seconds: 5)
        #expect(server.requests.count == 4)
    }

    @Test func aStalledStationReconnects() throws {
        let bytes = try makeAudio()
        let server = try LoopbackServer { _, client in
            client.begin()
            client.send(bytes)
            client.stall()
        }
        try openStation(at: server.address, timeout: .seconds(1)).decode(seconds: 5)
        #expect(server.requests.count >= 2)
    }

    @Test func theRetryDelayGrowsAndCanBeInterrupted() throws {
        let bytes = try makeAudio()
        let server = try LoopbackServer { request, client in
            client.begin(request.number == 0 ? "HTTP/1.0 200 OK" : "HTTP/1.0 404 Not Found")
            if request.number == 0 { client.send(bytes) }
        }
        var options = StreamDecoder.Options()
        options.initialRetryDelay = .milliseconds(50)
        let start = Duration.uptime
        #expect(
            try StreamDecoder(server.address, options: options) { server.requests.count < 6 }.drain().failure
                == .interrupted)
        #expect(.uptime - start > .milliseconds(50 + 100 + 200 + 400 + 800))
    }

    @Test func titlesComeFromICYMetadataInEitherEncoding() throws {
        let bytes = try makeAudio()
        let titles = [Array("It's Café".utf8), [0x42, 0xE4, 0x72], []]
        let server = try LoopbackServer { _, client in
            client.begin("ICY 200 OK", "icy-name: Harbour", "icy-metaint: \(bytes.count)")
            for title in titles {
                let text = Array("StreamTitle='".utf8) + title + "';StreamUrl='';".utf8
                client.send(bytes + [4] + text + [UInt8](repeating: 0, count: 64 - text.count))
            }
            client.send(bytes)
            client.stall()
        }
        let station = try openStation(at: server.address)
        for title in ["It's Café", "Bär", "Harbour"] { try station.decode(untilTitle: title) }
        #expect(server.requests.count == 1)
    }

    @Test(arguments: [
        ("Ann &amp; Bo - Jesie&#324;", "Ann & Bo - Jesień"), ("Caf&eacute; &#x2F; R&B&#146;s;", "Café / R&B’s;"),
        (" -  Only\ta title", "Only a title"), (" - ", "Harbour"),
    ])
    func titlesAreCleanText(sent: String, shown: String) throws {
        let bytes = try makeAudio()
        let server = try LoopbackServer { _, client in
            client.begin("ICY 200 OK", "icy-name: Harbour", "icy-metaint: \(bytes.count)")
            let text = Array("StreamTitle='\(sent)';".utf8)
            for _ in 0..<4 { client.send(bytes + [4] + text + [UInt8](repeating: 0, count: 64 - text.count)) }
            client.stall()
        }
        let station = try openStation(at: server.address)
        try station.decode(seconds: 7)
        #expect(station.liveTitle == shown)
    }

    @Test func aTitleOutlastsOtherFieldsAndCanBeWithdrawn() throws {
        let bytes = try makeAudio()
        let server = try LoopbackServer { _, client in
            client.begin("ICY 200 OK", "icy-name: no name", "icy-metaint: \(bytes.count)")
            for block in ["StreamTitle='Salt';", "StreamUrl='x';", "StreamTitle='';", ""] {
                client.send(bytes + [2] + block.utf8 + [UInt8](repeating: 0, count: 32 - block.utf8.count))
            }
            client.stall()
        }
        let station = try openStation(at: server.address)
        for (seconds, expected) in [(1, nil), (3, "Salt"), (3, "Salt"), (3, "")] {
            try station.decode(seconds: seconds)
            #expect(station.liveTitle == expected)
        }
    }

    @Test func theBitRateIsTheHeadersUntilItHasBeenMeasured() throws {
        let bytes = try Files.read(directory.ffmpeg("-f lavfi -i anoisesrc=d=7:seed=1 -b:a 64k", to: "a.aac"))
        let server = try LoopbackServer { _, client in
            client.begin("ICY 200 OK", "icy-br: 128,128")
            client.send(bytes)
            client.stall()
        }
        let station = try openStation(at: server.address)
        #expect(station.currentFormat.bitRate == 128_000)
        try station.decode(seconds: 5)
        #expect((60000...72000).contains(station.currentFormat.bitRate ?? 0))
    }

    @Test func titlesComeFromTheSegmentsOfHLS() throws {
        let sound = try makeAudio("a.aac")
        let server = try LoopbackServer { request, client in
            let list = "#EXTM3U\n#EXT-X-TARGETDURATION:3\n#EXTINF:3,\nOne\n#EXTINF:3,\nTwo\n#EXT-X-ENDLIST\n"
            let frame = Array("TIT2".utf8) + [0, 0, 0, 4, 0, 0, 3] + request.path.dropFirst().utf8
            let tag = Array("ID3".utf8) + [4, 0, 0, 0, 0, 0, 14] + frame
            client.send(chunk: request.path == "/a.m3u8" ? Array(list.utf8) : tag + sound)
        }
        let station = try openStation(at: server.address + "/a.m3u8")
        try station.decode(seconds: 1)
        #expect(station.liveTitle == "One")
        try station.decode(seconds: 3)
        #expect(station.liveTitle == "Two")
        withExtendedLifetime(server) {}
    }

    @Test(arguments: ["400 Server Full", "401 Service Unavailable"]) func aShoutcastRefusalIsNamed(status: String)
        throws
    {
        let server = try LoopbackServer { _, client in client.begin("ICY " + status, "icy-notice1: no") }
        #expect(throws: MediaError.httpStatus(Int(status.prefix(3)) ?? 0)) { try openStation(at: server.address) }
        withExtendedLifetime(server) {}
    }

    @Test(arguments: ["ogg", "opus", "oga"]) func titlesComeFromChainedOggStreams(suffix: String) throws {
        let bytes = try ["One", "Two"].flatMap {
            try makeAudio("\($0).\(suffix)", "-metadata artist=Tactus -metadata title=\($0)")
        }
        let server = try LoopbackServer { _, client in
            client.begin()
            client.send(bytes)
            client.stall()
        }
        let station = try openStation(at: server.address)
        for title in ["Tactus - One", "Tactus - Two"] { try station.decode(untilTitle: title) }
    }

    @Test func redirectsAndStationListsAreFollowed() throws {
        _ = try makeAudio()
        let files = try serveDirectory()
        try directory.write(
            "[playlist]\r\nFile1=\(files.address)/gone.mp3\r\nFile2=\(files.address)/a.mp3\r\n".utf8, to: "a.pls")
        let front = try LoopbackServer { _, client in
            client.begin("HTTP/1.0 302 Found", "Location: \(files.address)/a.pls")
        }
        let (frames, failure) = try openStation(at: front.address).drain()
        #expect(frames >= 144_000 && failure == nil, "a file of stated length plays once")
        withExtendedLifetime((files, front)) {}
    }

    @Test func endlessRedirectsAreNamed() throws {
        let server = try LoopbackServer { _, client in client.begin("HTTP/1.0 302 Found", "Location: /again") }
        #expect(throws: MediaError.tooManyRedirects) {
            try openStation(at: server.address)
        }
        withExtendedLifetime(server) {}
    }

    @Test(arguments: ["mpegts", "fmp4"])
    func hlsPlaysItsSegmentsInTurn(type: String) throws {
        _ = try makeAudio("a.m3u8", "-c:a aac -hls_time 1 -hls_list_size 0 -hls_segment_type \(type)")
        let server = try serveDirectory()
        let (frames, failure) = try openStation(at: server.address + "/a.m3u8").drain()
        #expect((144_000..<148_000).contains(frames) && failure == nil)
        #expect(server.requests.count >= 4)
    }

    @Test func liveHLSGoesOnAsSegmentsAppear() throws {
        _ = try makeAudio("a.m3u8", "-c:a aac -hls_time 1 -hls_list_size 0")
        let head = "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\na0.ts\n"
        try directory.write(head.utf8, to: "live.m3u8")
        let server = try serveDirectory()
        let station = try openStation(at: server.address + "/live.m3u8")
        try directory.write((head + "#EXTINF:1,\na1.ts\n#EXTINF:1,\na2.ts\n").utf8, to: "live.m3u8")
        try station.decode(seconds: 2)
        #expect(server.requests.filter { $0 == "/a0.ts" }.count == 1)
    }

    @Test func wrongContentHasItsReason() throws {
        try directory.write("<html>Welcome</html>".utf8, to: "page.mp3")
        let server = try serveDirectory()
        try directory.write("\(server.address)/loop.m3u\n".utf8, to: "loop.m3u")
        #expect(throws: MediaError.notAudio) { try openStation(at: server.address + "/page.mp3") }
        #expect(throws: MediaError.notAudio) { try openStation(at: server.address + "/loop.m3u") }
        #expect(throws: MediaError.httpStatus(404)) {
            try openStation(at: server.address + "/absent")
        }
        let silent = try LoopbackServer { _, client in client.stall() }
        #expect(throws: MediaError.timedOut) {
            try openStation(at: silent.address, timeout: .milliseconds(100))
        }
        withExtendedLifetime((server, silent)) {}
    }

    @Test(arguments: ["file://", "file:", "crypto+file://", "concat:"])
    func aStreamCannotNameALocalFile(scheme: String) throws {
        _ = try makeAudio()
        let local = "\(scheme)\(directory.path)/a.mp3"
        try directory.write(
            "#EXTM3U\n#EXT-X-TARGETDURATION:3\n#EXTINF:3,\n\(local)\n#EXT-X-ENDLIST\n".utf8, to: "a.m3u8")
        try directory.write("[playlist]\nFile1=\(local)\n".utf8, to: "a.pls")
        let server = try serveDirectory()
        for address in [local, server.address + "/a.m3u8", server.address + "/a.pls"] {
            #expect(throws: MediaError.self, "\(address)") { try openStation(at: address) }
        }
        #expect(server.requests.contains("/a.m3u8"))
    }
}
