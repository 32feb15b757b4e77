import TactusCore
import TactusDecoding
import TactusMedia
import TactusText
import TactusWorkerProtocol
import TestSupport
import Testing

@Suite(.needsFFmpeg) struct TagTests {
    private let directory: TemporaryDirectory

    init() throws { directory = try TemporaryDirectory() }

    private func bareMP3() throws -> [UInt8] {
        try Files.read(directory.sweep("bare.mp3", frames: 8000, "-id3v2_version 0"))
    }

    /// An ID3v2.3 tag of one short title, whose first byte names its encoding.
    private func id3v2(title: [UInt8]) -> [UInt8] {
        let frame = Array("TIT2".utf8) + [0, 0, 0, UInt8(title.count), 0, 0] + title
        return Array("ID3".utf8) + [3, 0, 0, 0, 0, 0, UInt8(frame.count)] + frame
    }

    @Test(
        arguments: [
            ([0, 0x42, 0xE4, 0x72], nil, "Bär"),
            ([0, 0x42, 0xC3, 0xA4, 0x72], "CP1251", "Bär"),
            ([1, 0xFF, 0xFE, 0x42, 0, 0xE4, 0, 0x72, 0], "CP1251", "Bär"),
            ([0, 0xCA, 0xE8, 0xED, 0xEE], "CP1251", "Кино"),
            ([0, 0x96, 0xE9], "SHIFT_JIS", "夜"),
        ] as [([UInt8], String?, String)])
    func textReadsRightInEveryEncoding(title: [UInt8], codePage: String?, expected: String) throws {
        let path = try directory.write(id3v2(title: title) + bareMP3(), to: "a.mp3")
        #expect(
            try TagReader(textDecoder: codePage.map(TextDecoder.init(codePage:)) ?? .standard).read(path).title
                == expected)
    }

    @Test func theCodePageAppliesToID3v1AndRIFF() throws {
        let title: [UInt8] = [0xCA, 0xE8, 0xED, 0xEE]
        let mp3 = try directory.write(bareMP3() + "TAG".utf8 + title + [UInt8](repeating: 0, count: 121), to: "a.mp3")
        let wave = try directory.sweep("a.wav", frames: 100, "-metadata", [Path(bytes: "title=".utf8 + title)])
        for path in [mp3, wave] {
            #expect(try TagReader(textDecoder: TextDecoder(codePage: "CP1251")).read(path).title == "Кино")
        }
    }

    @Test func namesAreBytes() throws {
        let bytes = try Files.read(directory.sweep("a.ogg", "-metadata title=Here"))
        for name in [Path(bytes: [0x42, 0xE4, 0x72]), "Ba\u{308}r"] {
            let report = try ProbeReport(
                probing: directory.write(bytes, to: name / "a.ogg"), program: Fixtures.mediaWorker)
            #expect(report.isPlayable && report.tags.title == "Here")
        }
    }

    @Test(arguments: ["a.flac", "a.mp3", "a.m4a", "a.opus", "a.wma", "a.wv", "a.mka"] as [Path])
    func everyKindOfTagGivesTheSameFields(name: Path) throws {
        let fields = [
            "title=Tide", "artist=Tactus", "album=Low", "album_artist=All", "track=3/9", "disc=2", "genre=Ambient",
        ]
        let tags = try TagReader().read(
            directory.sweep(name, "-b:a 64k " + fields.map { "-metadata \($0)" }.joined(separator: " ")))
        #expect(
            [tags.title, tags.artist, tags.album, tags.albumArtist, tags.genre] == [
                "Tide", "Tactus", "Low", "All", "Ambient",
            ])
        #expect([tags.track, tags.disc] == [3, 2])
        #expect(abs((tags.duration ?? 0) - 2) < 0.1)
    }

    @Test func gainsAreReadAsTaggersWriteThem() throws {
        let options = "-metadata R128_ALBUM_GAIN=-512 -metadata REPLAYGAIN_TRACK_PEAK=nan -metadata"
        let gain = try TagReader().read(directory.sweep("a.opus", options, ["replaygain_track_gain=+1,50 dB"]))
            .replayGain
        #expect([gain.trackGain, gain.albumGain, gain.trackPeak] == [1.5, 3, nil])
    }

    @Test(arguments: [
        Encoding(name: "apple.m4b", options: "-movflags disable_chpl"), Encoding(name: "nero.m4b"),
        Encoding(name: "a.mp3"), Encoding(name: "a.mka"), Encoding(name: "a.opus"),
        Encoding(name: "a.wma", options: "-b:a 64k"),
    ])
    func chaptersAreRead(encoding: Encoding) throws {
        let chapters = [
            Chapter(title: "One", start: 0), Chapter(title: "Über", start: 0.25), Chapter(title: "End", start: 1.25),
        ]
        let list = chapters.map {
            "[CHAPTER]\nTIMEBASE=1/1000\nSTART=\(Int($0.start * 1000))\nEND=\(Int($0.start * 1000) + 200)\ntitle=\($0.title)\n"
        }
        let metadata = try directory.write((";FFMETADATA1\n" + list.joined()).utf8, to: "chapters.txt")
        var bytes = try Files.read(directory.sweep(encoding.name, "-i \(metadata) -map_chapters 1 \(encoding.options)"))
        if encoding.name == "nero.m4b" { bytes.replace("tref".utf8, with: "free".utf8) }
        #expect(try TagReader().read(directory.write(bytes, to: encoding.name)).chapters == chapters)
    }

    @Test func tagsWithoutAudioAreAProblem() throws {
        let path = try directory.write(id3v2(title: [0, 0x41]), to: "a.mp3")
        #expect(throws: MediaError.noSamples) { try TagReader().read(path) }
        let report = ProbeReport(decoding: path, tagReader: TagReader())
        #expect(report.tags.title == "A" && !report.isPlayable)
    }
}
