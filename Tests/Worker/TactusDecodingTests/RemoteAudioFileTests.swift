import TactusCore
import TestSupport
import Testing

@testable import TactusDecoding

/// Audio files on a server, which must decode exactly as local copies do.
struct RemoteAudioFileTests {
    private func open(_ server: LoopbackServer, reconnectTimeout: Duration = .seconds(30)) throws -> RemoteAudioFile {
        var options = HTTPOptions()
        options.reconnectTimeout = reconnectTimeout
        return try #require(try RemoteAudioFile(server.address, options: options) { true })
    }

    /// Each response ends after 20,000 bytes, so the connection is lost in each file.
    @Test(.enabled(if: Fixtures.hasTool("ffmpeg")), arguments: ["flac", "mp3", "m4a", "opus", "wav"])
    func lostConnectionsAndSeeksGiveTheSamplesOfTheLocalFile(fileExtension: String) throws {
        let directory = try TemporaryDirectory()
        let file = directory.path / Path("noise.\(fileExtension)")
        let source: [Path] = ["-f", "lavfi", "-i", "anoisesrc=duration=4:sample_rate=16000:seed=1", "-b:a", "96k"]
        try #require(try ChildProcess.run("ffmpeg", source + [file]).succeeded)
        let server = try LoopbackServer { [bytes = try Files.read(file)] request, client in
            client.send(bytes, from: request.start, limit: 20_000)
        }
        let remote = try open(server).decoder
        let local = try openDecoder(at: file)
        #expect(try remote.samples() == local.samples())
        #expect(server.requests.count > 1)
        try remote.seek(toFrame: 33_333)
        try local.seek(toFrame: 33_333)
        #expect(try remote.samples(frames: 5000) == local.samples(frames: 5000))
    }

    @Test func aSeekInALongFileSkipsItsBytes() throws {
        let wave = Wave.counting(seconds: 70)
        let server = try LoopbackServer { [bytes = wave.bytes] request, client in
            // The middle of the file is never sent.
            guard request.start < 300_000 || request.start > 900_000 else { return }
            client.send(bytes, from: request.start, limit: request.start < 300_000 ? 300_000 - request.start : .max)
        }
        let decoder = try open(server, reconnectTimeout: .zero).decoder
        try decoder.seek(toFrame: 550_000)
        #expect(try decoder.samples(frames: 1) == [Int32(wave.samples[550_000]) << 16])
    }

    @Test func aServerWithoutRangesResumesFromTheStartOfTheFile() throws {
        let wave = Wave.counting(seconds: 4)
        let server = try LoopbackServer { [bytes = wave.bytes] request, client in
            client.begin("HTTP/1.0 200 OK", "Content-Length: \(bytes.count)")
            client.send(request.number == 0 ? Array(bytes.prefix(30_001)) : bytes)
        }
        #expect(try open(server).decoder.samples() == wave.samples.map { Int32($0) << 16 })
    }

    @Test func theFirstRequestIsRetriedOnlyOnRequest() throws {
        let server = try LoopbackServer { request, client in
            if request.number >= 2 { client.send(TaggedAudio.flac(), from: request.start) }
        }
        #expect(throws: MediaError.unreadable("the connection was lost")) { try open(server) }
        var options = HTTPOptions()
        options.retriesFirstRequest = true
        #expect(try RemoteAudioFile(server.address, options: options) { true }?.decoder.frameCount == 8000)
    }

    @Test func replayGainComesFromTheFile() throws {
        let server = try LoopbackServer { request, client in
            client.send(TaggedAudio.flac(["REPLAYGAIN_TRACK_GAIN": "-6.5 dB"]), from: request.start)
        }
        #expect(try open(server).tags.replayGain.trackGain == -6.5)
    }

    @Test func anErrorDocumentIsNotDecoded() throws {
        let server = try LoopbackServer { _, client in
            client.begin("HTTP/1.0 200 OK", "Content-Type: application/json", "Content-Length: 2")
            client.send(Array("{}".utf8))
        }
        #expect(throws: MediaError.unreadable("the server refuses to send this track")) { try open(server) }
    }

    @Test func aReplacedFileIsNotSpliced() throws {
        let server = try LoopbackServer { request, client in
            let bytes = Wave.counting(seconds: request.number == 0 ? 4 : 5).bytes
            client.send(bytes, from: request.start, limit: 30_000)
        }
        #expect(throws: MediaError.unreadable("the track has changed on the server")) {
            try open(server).decoder.samples()
        }
    }
}
