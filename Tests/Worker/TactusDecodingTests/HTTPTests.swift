import TactusCore
import TactusText
import TestSupport
import Testing

@testable import TactusDecoding

/// The HTTP client's own behaviour, and the parts of HLS that FFmpeg leaves to it.
@Suite(.needsFFmpeg) struct HTTPTests {
    private let directory: TemporaryDirectory

    init() throws { directory = try TemporaryDirectory() }

    private func makePlaylist(segmentURLs: [String]) -> [UInt8] {
        let entries = segmentURLs.map { "#EXTINF:2,\n\($0)\n" }.joined()
        return Array("#EXTM3U\n#EXT-X-TARGETDURATION:2\n\(entries)#EXT-X-ENDLIST\n".utf8)
    }

    @Test func headersReachOnlyTheFirstOrigin() throws {
        let audio = try Files.read(directory.sweep("a.aac"))
        let other = try LoopbackServer { request, client in
            #expect(!request.head.contains("X-Token"))
            client.send(chunk: audio)
        }
        let playlist = makePlaylist(segmentURLs: ["own.aac", other.address + "/other.aac"])
        let server = try LoopbackServer { request, client in
            #expect(request.head.contains("\r\nX-Token: secret\r\n"))
            #expect(!request.head.contains("Injected"))
            client.send(chunk: request.path == "/a.m3u8" ? playlist : audio)
        }
        var options = StreamDecoder.Options()
        options.http.headers = ["X-Token": "secret", "X-Bad": "a\r\nInjected: b"]
        #expect(try StreamDecoder(server.address + "/a.m3u8", options: options) { true }.drain().failure == nil)
        #expect(server.requests == ["/a.m3u8", "/own.aac"])
        #expect(other.requests == ["/other.aac"])
    }

    @Test func segmentsUseTheURLAndCookiesOfARedirect() throws {
        let audio = try Files.read(directory.sweep("a.aac"))
        let playlist = makePlaylist(segmentURLs: ["0.aac"])
        let server = try LoopbackServer { request, client in
            guard request.path != "/a.m3u8" else {
                return client.begin("HTTP/1.0 302 Found", "Location: /edge/b.m3u8", "Set-Cookie: session=1; Path=/")
            }
            #expect(request.head.contains("Cookie: session=1"))
            client.send(chunk: request.path == "/edge/b.m3u8" ? playlist : audio)
        }
        #expect(try openStation(at: server.address + "/a.m3u8").drain().frames >= 88200)
        #expect(server.requests == ["/a.m3u8", "/edge/b.m3u8", "/edge/0.aac"])
    }

    @Test func aLoginInTheURLAnswersAChallenge() throws {
        let audio = try Files.read(directory.sweep("a.mp3"))
        let server = try LoopbackServer { request, client in
            guard !request.head.contains("Authorization: Basic bWU6cHc=") else { return client.send(chunk: audio) }
            client.begin("HTTP/1.0 401 Unauthorized", #"WWW-Authenticate: Basic realm="a""#, "Content-Length: 0")
        }
        #expect(try openStation(at: server.address.replacing("//", with: "//me:pw@")).drain().frames >= 88200)
        #expect(throws: MediaError.httpStatus(401)) { try openStation(at: server.address) }
        withExtendedLifetime(server) {}
    }

    @Test(arguments: ["-hls_enc 1 -hls_enc_key 0123456789abcdef", "-hls_flags single_file"])
    func encryptedAndByteRangeSegmentsPlay(options: String) throws {
        let keyPath = directory.path / "a.m3u8.key"
        _ = try directory.sweep("a.m3u8", frames: 144_000, rate: 48000, "-hls_time 1 -hls_list_size 0 " + options)
        let playlist = try #require(Files.text(directory.path / "a.m3u8"))
        try directory.write((playlist.replacing(keyPath.description, with: "a.m3u8.key") + "\n").utf8, to: "a.m3u8")
        let server = try LoopbackServer { [directory] request, client in
            let bytes = (try? Files.read(directory.path / Path(String(request.path.dropFirst())))) ?? []
            let range = request.head.lines.first { $0.hasPrefix("Range:") }
            let lastOffset = range.flatMap { Int($0.cut(at: "-").tail.trimmed) } ?? bytes.count
            client.send(Array(bytes.prefix(lastOffset + 1)), from: request.start)
        }
        let (frameCount, error) = try openStation(at: server.address + "/a.m3u8").drain()
        #expect((144_000..<148_000).contains(frameCount))
        #expect(error == nil)
        withExtendedLifetime(server) {}
    }

    @Test func icyTitlesUseTheCodePage() throws {
        let audio = try Files.read(directory.sweep("a.mp3", "-write_xing 0"))
        let block: [UInt8] = Array("StreamTitle=".utf8) + [0xCC, 0xE8, 0xF0, 0]
        let server = try LoopbackServer { _, client in
            client.begin("ICY 200 OK", "icy-metaint: \(audio.count)")
            for _ in 0..<3 { client.send(audio + [1] + block) }
            client.stall()
        }
        var options = StreamDecoder.Options()
        options.textDecoder = TextDecoder(codePage: "CP1251")
        let station = try StreamDecoder(server.address, options: options) { true }
        try station.decode(seconds: 4)
        #expect(station.liveTitle == "Мир")
        withExtendedLifetime(server) {}
    }

    @Test func aRefusedConnectionNamesNoURL() throws {
        let url = "http://127.0.0.1:\(try LoopbackServer.freePort())/secret"
        let error = try #require(Result { try openStation(at: url) }.error.map { TactusError($0) })
        #expect(error.code == .unavailable)
        #expect(!error.description.contains("secret"))
    }
}
