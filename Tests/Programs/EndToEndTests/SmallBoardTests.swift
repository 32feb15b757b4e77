import TactusCore
import TestSupport
import Testing

/// The playback worker's memory, by the kernel's count.
@Suite(.enabled(if: Fixtures.hasTool("ffmpeg") && !Fixtures.isSanitized)) struct SmallBoardTests {
    let directory: TemporaryDirectory
    let kiosk: RunningKiosk

    init() throws {
        directory = try TemporaryDirectory()
        kiosk = try RunningKiosk(in: directory, environment: ["TACTUS_MEMORY_MB": "450"])
    }

    private func peakMegabytes(playing file: Path) throws -> Int {
        try kiosk.run("play", file)
        try #require(try waitUntil(timeout: .seconds(120)) { try kiosk.status["position"].double ?? 0 > 0 })
        let worker = try #require(kiosk.playbackWorker)
        let line = Files.text("/proc/\(worker.id)/status")?.split(separator: "\n").first { $0.hasPrefix("VmHWM") }
        return try #require(line.flatMap { Int($0.filter(\.isNumber)) }) >> 10
    }

    private func ffmpeg(_ options: String, to name: Path) throws -> Path {
        let words = options.split(separator: " ").map { Path(String($0)) }
        try #require(try ChildProcess.run("ffmpeg", ["-v", "error"] + words + [directory.path / name]).succeeded)
        return directory.path / name
    }

    @Test(.enabled(if: Fixtures.canTag), arguments: Fixtures.kindsWithPictures)
    func playbackLoadsNoPicture(kind: String) throws {
        let plain = try ffmpeg("-f lavfi -i sine=d=30:r=48000", to: "plain.\(kind)")
        let covered = try directory.write(Files.read(plain), to: "covered.\(kind)")
        try Fixtures.addPicture(of: 14_000_000, to: covered)
        #expect(try -peakMegabytes(playing: plain) + peakMegabytes(playing: covered) < 7)
    }

    @Test func decodingUsesTheSamePagesOverAgain() throws {
        try kiosk.run("play", ffmpeg("-f lavfi -i sine=d=300:r=44100 -ac 2", to: "song.flac"))
        func pageFaults(after seconds: Double) throws -> Int {
            let end = try (kiosk.status["position"].double ?? 0) + seconds
            try #require(try waitUntil(timeout: .seconds(120)) { try kiosk.status["position"].double ?? 0 > end })
            let worker = try #require(kiosk.playbackWorker)
            let fields = try #require(Files.text("/proc/\(worker.id)/stat")).split(separator: " ")
            return try #require(Int(fields[9]))
        }
        #expect(try -pageFaults(after: 1) + pageFaults(after: 5) < 100)
    }

    @Test func aThirtyHourBookPlaysAndALongerOneIsRefusedWithTheReason() throws {
        let short = try Files.read(ffmpeg("-f lavfi -i anullsrc=r=44100:cl=mono -t 1 -f ipod", to: "short.m4b"))
        let book = try directory.write(LongBook.m4b(hours: 30, like: short), to: "book.m4b")
        #expect(try peakMegabytes(playing: book) < 200)
        try kiosk.run("seek", "29:00:00")
        try kiosk.run("seek", "0")
        #expect(try peakMegabytes(playing: book) < 200 && !kiosk.log.contains("crashed"))

        let longer = try directory.write(LongBook.m4b(hours: 50, like: short), to: "longer.m4b")
        #expect(try kiosk.attempt(["play", longer]).standardError.contains("too big for this board"))
    }

    @Test func aStationsListThatNeverEndsIsRefusedByItsLimit() throws {
        let server = try LoopbackServer { _, client in
            client.begin("HTTP/1.0 200 OK", "Content-Type: application/vnd.apple.mpegurl")
            client.send(Array("#EXTM3U\n#EXT-X-TARGETDURATION:4\n".utf8))
            let lines = Array(String(repeating: "#EXTINF:4,\nseg.mp3\n", count: 5000).utf8)
            for _ in 0..<800 { client.send(lines) }
        }
        _ = try kiosk.attempt(["play", "\(server.address)/live.m3u8"])
        #expect(try waitUntil(timeout: .seconds(120)) { try kiosk.status["state"].string == "stopped" })
        #expect(try kiosk.status["last_skipped"]["reason"].string?.contains("limit of 56 MB") == true)
        #expect(server.requests.filter { !$0.isEmpty } == ["/live.m3u8"])
    }
}
