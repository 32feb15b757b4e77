import Glibc
import TactusCore
import TactusDecoding
import TactusWorkerProtocol
import TestSupport
import Testing

@Suite struct BadFileTests {
    private let directory: TemporaryDirectory

    init() throws { directory = try TemporaryDirectory() }

    @Test func eachKindOfNonAudioHasItsReason() throws {
        var random = SeededRandom(seed: 1)
        let pipe = directory.path / "pipe.mp3"
        _ = pipe.withCString { mkfifo($0, 0o600) }
        let cases: [(Path, MediaError)] = [
            (directory.path / "absent.flac", .notFound),
            (directory.path, .unreadable("it is a folder")),
            (pipe, .unreadable("not a regular file")),
            (try directory.write([], to: "empty.flac"), .empty),
            (try directory.write("<html>Not found</html>".utf8, to: "page.mp3"), .notAudio),
            (
                try directory.write(
                    (0..<100_000).map { _ in UInt8(truncatingIfNeeded: random.next()) }, to: "noise.mp3"),
                .notAudio
            ),
            (try directory.write(Wave(samples: []).bytes, to: "silent.wav"), .noSamples),
        ]
        for (path, reason) in cases {
            #expect(throws: reason, "\(path)") { try openDecoder(at: path) }
        }
    }

    @Test(.needsFFmpeg, arguments: ["a.flac", "a.mp3", "a.wav", "a.aiff", "a.wv", "a.m4a", "a.opus"] as [Path])
    func aTruncatedFilePlaysWhatItHasAndThenSaysSo(name: Path) throws {
        let bytes = try Files.read(directory.sweep(name, frames: 220_500, "-movflags faststart"))
        let half = try directory.write(bytes.prefix(bytes.count / 2), to: name)
        let (frames, failure) = try openDecoder(at: half).drain()
        #expect((40000..<150_000).contains(frames))
        #expect(failure == .truncated)
        let report = ProbeReport(decoding: half, tagReader: TagReader())
        #expect(report.isPlayable && report.error?.code == .truncated)
        #expect(throws: MediaError.self) { try openDecoder(at: directory.write(bytes.prefix(40), to: name)) }
    }

    /// The longest gap is beyond the 50 frames that libFLAC fills by itself.
    @Test(.needsFFmpeg, arguments: [1, 4000, 30000])
    func damageInsideAFLACFileIsReportedAndKeepsPositions(damagedByteCount: Int) throws {
        let intact = try directory.sweep("a.flac", "-frame_size 256")
        let expected = try openDecoder(at: intact).samples()
        var bytes = try Files.read(intact)
        for index in bytes.indices.dropFirst(bytes.count / 3).prefix(damagedByteCount) { bytes[index] ^= 0x55 }
        let damaged = try directory.write(bytes, to: "damaged.flac")
        #expect(try openDecoder(at: damaged).drain() == (88200, .damaged))
        #expect(try openDecoder(at: damaged).samples(frames: 88000).suffix(500) == expected[87500..<88000])
    }

    @Test(.needsFFmpeg) func aChainOfOggStreamsPlaysThrough() throws {
        let links = try Files.read(directory.sweep("a.ogg")) + Files.read(directory.sweep("b.ogg", frames: 132_300))
        let chain = try directory.write(links, to: "chain.ogg")
        #expect(try abs(openDecoder(at: chain).drain().frames - 220_500) < 2205)
        #expect(ProbeReport(decoding: chain, tagReader: TagReader()).error == nil)
    }

    @Test(.needsFFmpeg) func contentDecidesAndNotTheName() throws {
        let flac = try directory.write(Files.read(directory.sweep("a.flac")), to: "http:misnamed.mp3")
        #expect(try openDecoder(at: flac).format.codec == "flac")
        let junk = try directory.write(
            [UInt8](repeating: 7, count: 9000) + Files.read(directory.sweep("a.mp3")), to: "junk.flac")
        #expect(try openDecoder(at: junk).drain().frames >= 88200)
    }

    @Test(.needsFFmpeg) func aFileCannotLeadToAnotherOrToAnAddress() throws {
        let music = try directory.sweep("music.mp3")
        let server = try LoopbackServer { _, client in client.send(file: music) }
        let lures = [
            "#EXTM3U\n#EXT-X-TARGETDURATION:2\n#EXTINF:2,\n\(server.address)/a.mp3\n#EXT-X-ENDLIST\n",
            "ffconcat version 1.0\nfile music.mp3\n",
        ]
        let id3: [UInt8] = Array("ID3".utf8) + [3, 0, 0, 0, 0, 0, 0]
        for lure in lures {
            for prefix in [[], id3] {
                let path = try directory.write(prefix + lure.utf8, to: "lure.m3u8")
                #expect(throws: MediaError.self) { try openDecoder(at: path) }
            }
        }
        #expect(server.requests.isEmpty)
    }

    @Test(.needsFFmpeg, arguments: ["a.flac", "a.mp3", "a.m4a", "a.ogg", "a.wav", "a.wv", "a.mka"] as [Path])
    func mangledFilesNeverTrap(name: Path) throws {
        let bytes = try Files.read(
            directory.sweep(name, frames: 16000, rate: 8000, "-movflags faststart -metadata title=A"))
        var random = SeededRandom(seed: 7)
        for _ in 0..<40 {
            var mangled = bytes
            for _ in 0..<4 {
                mangled[Int.random(in: 0..<min(900, bytes.count), using: &random)] =
                    [0, 0x7F, 0x80, 0xFF].randomElement(using: &random) ?? 0
            }
            let report = ProbeReport(decoding: try directory.write(mangled, to: "mangled"), tagReader: TagReader())
            #expect(report.isPlayable || report.error != nil)
        }
    }
}
