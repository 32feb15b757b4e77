import TactusCore
import TactusDecoding
import TactusWorkerProtocol
import TestSupport
import Testing

@Suite(.needsCorpus) struct CorpusTests {
    private static let checksummed = CorpusFile.all.filter { $0.expected["streaminfo"]["md5"] != .null }
    private static let playable = CorpusFile.all.filter { $0.expected["decodes"] == .bool(true) }
    private static let unplayable = CorpusFile.all.filter { $0.expected["decodes"] == .bool(false) }
    private static let readOnlyByFFprobe = CorpusFile.all.filter { unreadByMutagen.contains($0.description) }
    private static let readByMutagen = CorpusFile.all.filter { !unreadByMutagen.contains($0.description) }
    private static let tagged = playable.filter { $0.description.hasPrefix("tags/") }

    @Test(arguments: checksummed)
    func flacMatchesItsChecksum(file: CorpusFile) throws {
        let decoder = try openDecoder(at: file.path)
        let bits = try #require(decoder.format.bits)
        #expect(bits == file.expected["streaminfo"]["bit_depth"].int)
        let directory = try TemporaryDirectory()
        let raw = try directory.write(rightJustified(decoder.samples(), bits: bits), to: "raw")
        let checksum = try ChildProcess.run("md5sum", [raw]).text.prefix(32)
        #expect(String(checksum) == file.expected["streaminfo"]["md5"].string)
    }

    @Test(arguments: playable)
    func everyPlayableFileGivesAllItsFrames(file: CorpusFile) throws {
        let reference = file.expected["ffmpeg"]
        // The reference ignores the first one's iTunSMPB tag, and cuts the second short of its last granule position.
        let corrections = ["tags/mediafile-full.mp3": 44100, "tags/taglib-test.ogg": 162_496]
        let gapless = corrections[file.description] ?? file.expected["itunsmpb"]["frames"].int
        // These end in the middle of a frame, for which the reference makes up the missing bytes.
        let cutOff = ["mutagen-xing": 1152, "taglib-id3v22-tda": 1152, "taglib-lame_vbr": 1152, "taglib-mpeg2": 576]
        let counted = try #require(gapless ?? reference["frames_before_conversion"].int ?? reference["frames"].int)
        let expected = counted - cutOff[file.path.stem.description, default: 0]
        let decoder = try openDecoder(at: file.path)
        let frames = decoder.drain().frames
        #expect(decoder.format.rate == reference["rate"].int)
        #expect(decoder.format.channels == reference["channels"].int)
        // The reference keeps the padding at the end of an MP4.
        let isPadded = file.expected["mutagen"]["tag_format"] == .string("MP4") && file.expected["itunsmpb"] == .null
        #expect((expected - (isPadded ? 2048 : 0)...expected).contains(frames))
    }

    @Test(arguments: tagged)
    func seekingToTheMiddleLandsThere(file: CorpusFile) throws {
        let decoder = try openDecoder(at: file.path)
        let frames = decoder.drain().frames
        try decoder.seek(toFrame: Int64(frames / 2))
        let error = abs(decoder.drain().frames - (frames - frames / 2))
        #expect(error <= (decoder.format.bits == nil ? decoder.format.rate / 20 : 0))
    }

    @Test(arguments: unplayable)
    func theRestPlayOrGiveAReason(file: CorpusFile) throws {
        let report = ProbeReport(decoding: file.path, tagReader: TagReader())
        #expect(try report.isPlayable ? openDecoder(at: file.path).drain().frames > 0 : report.error != nil)
    }

    /// mutagen does not read RIFF INFO chunks, nor the ID3 chunk of this AIFF. There, ffprobe is the reference.
    private static let unreadByMutagen: Set = [
        "tags/musicmetadata-riff_adobe_audition.wav", "tags/tinytag-test-riff-tags.wav", "tags/tinytag-test-tagged.wav",
        "tags/tinytag-pluck-pcm8.aiff",
    ]

    @Test(arguments: readOnlyByFFprobe)
    func tagsThatMutagenMissesAgreeWithFFprobe(file: CorpusFile) throws {
        let tags = try TagReader().read(file.path)
        #expect([tags.title, tags.artist] == ["title", "artist"].map { file.expected["ffprobe"][$0].string })
    }

    @Test(arguments: readByMutagen)
    func tagsAgreeWithMutagen(file: CorpusFile) throws {
        let tags = try TagReader().readEvenWithoutAudio(file.path)
        let sources = [file.expected["mutagen"], file.expected["mutagen_apev2"]]
        func values(_ key: String) -> [String]? {
            var seen: Set = [""]
            return sources.compactMap {
                $0[key].array?.compactMap(\.string?.trimmed).filter { seen.insert($0).inserted }
            }
            .first { !$0.isEmpty }
        }
        func number(_ key: String) -> Int? {
            values(key).flatMap { Int($0[0].prefix { $0 != "/" }) }.flatMap { $0 > 0 ? $0 : nil }
        }
        func gain(_ key: String) -> Double? {
            sources.compactMap { $0["replaygain"][key].string }.first.flatMap { Double($0.prefix { $0 != " " }) }
        }
        #expect(tags.title == values("title")?.joined(separator: "; "))
        #expect(tags.artist == values("artist")?.joined(separator: "; "))
        #expect(tags.album == values("album")?.joined(separator: "; "))
        #expect(tags.albumArtist == values("albumartist")?.joined(separator: "; "))
        #expect(tags.track == number("track"))
        #expect(tags.disc == number("disc"))
        #expect(tags.hasCover == sources.contains { $0["has_cover"] == .bool(true) })
        #expect(tags.chapters.count == sources[0]["chapters"].int ?? 0)
        // TagLib does not look for an APE tag behind a Lyrics3 block.
        guard file.description != "tags/mutagen-apev2-lyricsv2.mp3" else { return }
        // The corpus lists no gain that is kept in a header. LAME's are as mutagen reads them; 5 dB is Opus's offset.
        let byLAME = ["tags/mutagen-lame-peak.mp3": 6.8, "tags/taglib-mpeg2.mp3": -9.1][file.description]
        let byOpus = ["tags/taglib-correctness_gain_silent_output.opus": 5.0][file.description]
        #expect(tags.replayGain.trackGain == gain("replaygain_track_gain") ?? byLAME)
        #expect(tags.replayGain.albumGain == gain("replaygain_album_gain") ?? byOpus)
    }

    /// The layout that FLAC's checksum covers.
    private func rightJustified(_ samples: [Int32], bits: Int) -> [UInt8] {
        let size = (bits + 7) / 8
        let shift = Int32(32 - bits)
        return Array(unsafeUninitializedCapacity: samples.count * size + 4) { buffer, count in
            guard let output = UnsafeMutableRawPointer(buffer.baseAddress) else { return }
            samples.withUnsafeBufferPointer { samples in
                var index = 0
                var written = 0
                while index < samples.count {
                    output.storeBytes(of: samples[index] &>> shift, toByteOffset: written, as: Int32.self)
                    index = index + 1
                    written = written + size
                }
                count = written
            }
        }
    }
}
