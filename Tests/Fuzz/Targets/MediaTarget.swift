import TactusCore
import TactusMedia
import TestSupport

@testable import TactusDecoding

/// A media file, as far as our own code reads it. TagLib and the decoders never see it.
struct MediaTarget: FuzzTarget {
    private let path: Path

    init(directory: Path) { path = directory / "media" }

    var seeds: [[UInt8]] {
        let page: [UInt8] = "OggS\0\u{4}".bytes + [UInt8](repeating: 1, count: 21) + [8] + "OpusHead".bytes
        let adts: [UInt8] = [0xFF, 0xF1, 0x50, 0x80, 0x00, 0xFF, 0xFC]
        return [
            TaggedAudio.flac(), Array(TaggedAudio.mp3(id3: ["TIT2": [0, 0x41]]).prefix(400)), adts + adts + adts, page,
            Wave(samples: [1, 2]).bytes, Self.movie(hasTextTrack: true), Self.movie(hasTextTrack: false),
            DSDAudio.dsf([[1, 2, 3], [4, 5, 6]], id3: [1], blockSize: 2),
            DSDAudio.dff([[1, 2]], innerID3: [1], title: "A"),
        ]
    }

    func run(_ input: [UInt8]) throws -> Bool {
        try Files.write(input, to: path)
        guard let file = try? MediaFile(path), let container = try? Container(of: file) else { return false }
        _ = try container.isTruncated(file)
        if container.isOgg, let links = try? file.findOggLinks(progress: { true }) {
            try require(links.reduce(0) { $0 + $1.size } == file.size, "the links of a chain make up the file")
            _ = try file.hasOggEndOfStream()
        }
        let carriers = (1...2).map { AudioFormat(rate: 176_400, channels: $0, sample: .s32, dsd: .dop) }
        if let decoder = try DSDDecoder(path, outputFormats: carriers) {
            var frames = 0
            while let block = try? decoder.read() { frames += block.frameCount }
            try require(frames <= input.count, "\(input.count) bytes hold no \(frames) frames")
        }
        if container == .mp4, let movie = try MP4Movie(file) {
            try require(try movie.editedLength() ?? 0 >= 0, "a length is not negative")
            let titles = try movie.chapters(textDecoder: .standard).reduce(0) { $0 + $1.title.utf8.count }
            try require(titles <= 8 * input.count + (1 << 20), "\(input.count) bytes hold no \(titles) of titles")
        }
        return true
    }

    /// Returns an MP4 file with Nero chapters, and optionally an Apple text track.
    private static func movie(hasTextTrack: Bool) -> [UInt8] {
        func words(_ values: UInt32...) -> [UInt8] { values.flatMap { withUnsafeBytes(of: $0.bigEndian, Array.init) } }
        func box(_ type: String, _ parts: [UInt8]...) -> [UInt8] {
            words(UInt32(parts.joined().count + 8)) + type.bytes + parts.joined()
        }
        func track(_ id: UInt32, _ kind: String, tables: [UInt8] = [], _ others: [UInt8]...) -> [UInt8] {
            let media = [box("mdhd", words(0, 0, 0, 8000, 80000)), box("hdlr", words(0, 0), kind.bytes)]
            return box(
                "trak", box("tkhd", words(0, 0, 0, id)), Array(others.joined()),
                box("mdia", Array(media.joined()), box("minf", box("stbl", tables))))
        }
        let tables = [
            box("stts", words(0, 1, 2, 40000)), box("stsz", words(0, 0, 2, 5, 5)), box("stsc", words(0, 1, 1, 2, 1)),
            box("stco", words(0, 1, 16)),
        ]
        let edits = box("edts", box("elst", words(0, 1, 9000, 1024)))
        let contents = box(
            "moov", box("mvhd", words(0, 0, 0, 1000)), track(1, "soun", edits, box("tref", box("chap", words(2)))),
            hasTextTrack ? track(2, "text", tables: Array(tables.joined())) : [],
            box("udta", box("chpl", words(0), [1], words(0, 500), [3], "One".bytes)))
        return box("ftyp") + box("mdat", "\0\u{3}One\0\u{3}Two".bytes) + contents
    }
}
