import TactusCore
import TestSupport
import Testing

@Suite(.needsFFmpeg) struct HLSTests {
    private let directory: TemporaryDirectory
    private let server: LoopbackServer

    init() throws {
        let directory = try TemporaryDirectory()
        self.directory = directory
        server = try LoopbackServer { request, client in
            client.send(file: directory.path / Path(String(request.path.dropFirst())))
        }
    }

    /// Writes the media playlist `name`.m3u8. The sample rate identifies it in a test.
    private func writeVariant(_ name: String, rate: Int, audioKilobits: Int = 32, hasVideo: Bool = false) throws {
        let video = hasVideo ? "-f lavfi -i color=s=16x16:r=5:d=2 -c:v mpeg2video" : ""
        _ = try directory.ffmpeg(
            "-f lavfi -i anoisesrc=d=2:r=\(rate):seed=1 \(video) -c:a aac -b:a \(audioKilobits)k -hls_list_size 0",
            to: "\(name).m3u8")
    }

    private func getSelectedRate(master lines: [String]) throws -> Int {
        try directory.write((["#EXTM3U"] + lines + [""]).joined(separator: "\n").utf8, to: "master.m3u8")
        let decoder = try openStation(at: server.address + "/master.m3u8")
        try decoder.decode(seconds: 1)
        return decoder.format.rate
    }

    private func makeVariantEntry(_ name: String, _ attributes: String) -> String {
        "#EXT-X-STREAM-INF:BANDWIDTH=\(attributes)\n\(name).m3u8"
    }

    @Test func theHighestBandwidthIsSelectedInAnyOrder() throws {
        try writeVariant("low", rate: 32000)
        try writeVariant("high", rate: 48000)
        let entries = [makeVariantEntry("low", "40000"), makeVariantEntry("high", "140000")]
        #expect(try getSelectedRate(master: entries) == 48000)
        #expect(try getSelectedRate(master: entries.reversed()) == 48000)
    }

    @Test func variantsWithVideoComeLastAndHaveABandwidthLimit() throws {
        try writeVariant("audio", rate: 24000, audioKilobits: 64)
        try writeVariant("small", rate: 32000, audioKilobits: 32, hasVideo: true)
        try writeVariant("medium", rate: 44100, audioKilobits: 96, hasVideo: true)
        try writeVariant("large", rate: 48000, audioKilobits: 96, hasVideo: true)
        let entries = [("large", "5000000"), ("small", "300000"), ("medium", "900000")].map(makeVariantEntry)
        #expect(try getSelectedRate(master: entries) == 44100)
        #expect(try getSelectedRate(master: [entries[0], makeVariantEntry("small", "3000000")]) == 32000)
        #expect(try getSelectedRate(master: entries + [makeVariantEntry("audio", "70000")]) == 24000)
    }

    @Test func theDefaultRenditionOfTheBestGroupIsSelected() throws {
        try writeVariant("low", rate: 32000)
        try writeVariant("other", rate: 44100)
        try writeVariant("main", rate: 48000)
        _ = try directory.ffmpeg("-f lavfi -i color=s=16x16:r=5:d=2 -c:v mpeg2video", to: "video.m3u8")
        let renditions = [("low", "lo", "YES"), ("other", "hi", "NO"), ("main", "hi", "YES")].map {
            #"#EXT-X-MEDIA:TYPE=AUDIO,NAME="\#($0)",URI="\#($0).m3u8",GROUP-ID="\#($1)",DEFAULT=\#($2)"#
        }
        let entries = [#"300000,AUDIO="lo""#, #"900000,AUDIO="hi""#].map { makeVariantEntry("video", $0) }
        #expect(try getSelectedRate(master: renditions + entries) == 48000)
    }

    @Test func aPlaylistWithoutExtensionOrMIMETypePlays() throws {
        try writeVariant("audio", rate: 48000)
        try directory.write(Files.read(directory.path / "audio.m3u8"), to: "live")
        let (frameCount, error) = try openStation(at: server.address + "/live").drain()
        #expect(frameCount >= 96000 && error == nil)
    }

    @Test func titlesComeFromEXTINFAndFromAnyID3TagOfASegment() throws {
        func makeTag(version: UInt8, _ frames: [UInt8]) -> [UInt8] {
            Array("ID3".utf8) + [version, 0, 0, 0, 0, UInt8(frames.count >> 7), UInt8(frames.count & 127)] + frames
        }
        let audio = try Files.read(directory.sweep("a.aac", frames: 96000, rate: 48000))
        let privateFrame = Array("PRIV".utf8) + [0, 0, 8, 0, 0, 0] + [UInt8](repeating: 1, count: 2048)
        let titleFrame = Array("TIT2".utf8) + [0, 0, 0, 4, 0, 0, 0] + Array("Two".utf8)
        let shortFrame = Array("TT2".utf8) + [0, 0, 6, 0] + Array("Three".utf8)
        let tags = [
            [], makeTag(version: 3, privateFrame) + makeTag(version: 4, titleFrame), makeTag(version: 2, shortFrame),
            [],
        ]
        var playlist = "#EXTM3U\n#EXT-X-TARGETDURATION:2\n"
        for (index, tag) in tags.enumerated() {
            // With this tag, which packed audio must have, FFmpeg reports only the first segment's metadata.
            let owner = Array("com.apple.streaming.transportStreamTimestamp\0".utf8)
            let timestamp = withUnsafeBytes(of: Int64(index * 180_000).bigEndian, Array.init)
            let timestampTag = makeTag(version: 4, Array("PRIV".utf8) + [0, 0, 0, 53, 0, 0] + owner + timestamp)
            try directory.write(timestampTag + tag + audio, to: "\(index).aac")
            playlist += "#EXTINF:2,\(index == 0 ? #"title="One",artist="Tern""# : "no desc")\n\(index).aac\n"
        }
        try directory.write((playlist + "#EXT-X-ENDLIST\n").utf8, to: "a.m3u8")
        let decoder = try openStation(at: server.address + "/a.m3u8")
        var titles: [String?] = []
        while try decoder.read() != nil {
            if titles.last != decoder.liveTitle { titles.append(decoder.liveTitle) }
        }
        #expect(titles == ["Tern - One", "Two", "Three"])
    }
}
