import TactusCore
import TactusDecoding
import TestSupport
import Testing

/// HTTP resources that are not live stations.
@Suite(.needsFFmpeg) struct WebRecordingTests {
    private let directory: TemporaryDirectory

    init() throws { directory = try TemporaryDirectory() }

    private func bytes(_ name: Path, seconds: Int = 20, _ options: String = "") throws -> [UInt8] {
        try Files.read(directory.sweep(name, frames: seconds * 48000, rate: 48000, options))
    }

    private func open(_ address: String) throws -> any AudioDecoder {
        // One that is taken for a station would never end.
        let deadline = Duration.uptime + .seconds(60)
        return try openStream(at: address, options: StreamDecoder.Options()) { .uptime < deadline }
    }

    @Test(arguments: ["mp3", "m4a", "aac", "ogg", "opus", "flac", "wav", "aiff", "wma", "wv", "mka", "caf", "tta"])
    func everyFormatPlaysOnceFromEveryKindOfServer(suffix: String) throws {
        let file = try bytes("a.\(suffix)", seconds: 8)
        let server = try LoopbackServer { [directory] request, client in
            switch request.path {
            case "/ranges": client.send(file, from: request.start)
            case "/plain": client.send(file: directory.path / "a.\(suffix)")
            default: client.send(chunk: file)
            }
        }
        for kind in ["ranges", "plain", "chunked"] {
            let (frames, failure) = try open("\(server.address)/\(kind)").drain()
            #expect(abs(frames - 384_000) < 5000 && failure == nil, "\(kind)")
        }
    }

    @Test func aSeekReachesBeyondAnEstimatedLength() throws {
        // 300 s with no header: noise and then silence, so that the estimate is less than half of that.
        let source = "anoisesrc=d=300:r=8000:seed=1,volume=0:enable=gt(t\\,10)"
        let file = try Files.read(directory.ffmpeg("-f lavfi -i \(source) -q:a 0 -write_xing 0", to: "a.mp3"))
        let server = try LoopbackServer { request, client in client.send(file, from: request.start) }
        let recording = try open(server.address)
        #expect(recording.isFrameCountEstimated && recording.frameCount ?? .max < 150 * 8000)
        try recording.seek(toFrame: 290 * 8000)
        #expect(abs(recording.drain().frames - 10 * 8000) < 4000)
        withExtendedLifetime(server) {}
    }

    @Test(arguments: ["mp3", "m4a", "opus", "flac"], [true, false]) func aRecordingSeeks(
        suffix: String, supportsRanges: Bool
    ) throws {
        let file = try bytes("a.\(suffix)")
        let server = try LoopbackServer { [directory] request, client in
            supportsRanges ? client.send(file, from: request.start) : client.send(file: directory.path / "a.\(suffix)")
        }
        let recording = try open(server.address)
        for second in [15, 4] {
            try recording.seek(toFrame: Int64(second * 48000))
            #expect(abs(recording.drain().frames - (20 - second) * 48000) < 2400)
        }
        withExtendedLifetime(server) {}
    }

    @Test func aSequentialResponseStartsAtAnOffset() throws {
        let file = try bytes("a.wav", seconds: 3)
        let server = try LoopbackServer { _, client in client.send(chunk: file) }
        let speech = try open(server.address)
        try speech.seek(toFrame: 48000)
        #expect(speech.drain().frames == 96000 && server.requests.count == 1)
    }

    @Test func aChunkedStationWithoutALastChunkReconnects() throws {
        let file = try bytes("a.mp3", seconds: 3, "-write_xing 0")
        let server = try LoopbackServer { _, client in
            client.begin("HTTP/1.1 200 OK", "Transfer-Encoding: chunked", "Connection: close")
            client.send(Array("\(String(file.count, radix: 16))\r\n".utf8) + file + "\r\n".utf8)
        }
        try openStation(at: server.address).decode(seconds: 5)
        #expect(server.requests.count == 2)
    }

    @Test func aRecordingResumesAfterADroppedConnection() throws {
        let file = try bytes("a.wav")
        let server = try LoopbackServer { request, client in
            client.send(file, from: request.start, limit: file.count / 3)
        }
        let (frames, failure) = try openStation(at: server.address).drain()
        #expect(frames == 960_000 && failure == nil && server.requests.count > 2)
    }

    @Test func anAlwaysTruncatedRecordingFails() throws {
        let file = try bytes("a.mp3")
        let server = try LoopbackServer { _, client in
            client.begin("HTTP/1.0 200 OK", "Content-Length: \(file.count)")
            client.send(Array(file.prefix(file.count / 2)))
        }
        let (frames, failure) = try openStation(at: server.address).drain()
        #expect(abs(frames - 480_000) < 10_000 && failure == .connectionLost && server.requests.count == 5)
    }

    @Test func aListIsTriedToItsEndAndMayBeRelative() throws {
        let file = try bytes("a.mp3", seconds: 1)
        let list = (1...30).map { "#\(String(repeating: "-", count: 900))\ngone\($0).mp3" } + ["/sound/a b.mp3"]
        let server = try LoopbackServer { request, client in
            switch request.path {
            case "/lists/all": client.send(chunk: [0xEF, 0xBB, 0xBF] + list.joined(separator: "\r\n").utf8)
            case "/sound/a%20b.mp3": client.send(chunk: file)
            default: client.begin("HTTP/1.0 404 Not Found")
            }
        }
        #expect(try openStation(at: server.address + "/lists/all").drain().frames >= 48000)
        #expect(server.requests.contains("/lists/gone30.mp3"))
    }
}
