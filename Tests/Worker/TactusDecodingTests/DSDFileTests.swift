import TactusCore
import TactusDecoding
import TactusMedia
import TestSupport
import Testing

@Suite struct DSDFileTests {
    private static let sound = [[UInt8]]((0..<2).map { side in (0..<35280).map { UInt8(($0 + 100 * side) % 251) } })
    private static let tag = Array(TaggedAudio.mp3(id3: ["TIT2": [0] + "Tide".utf8]).prefix(25))
    private let directory: TemporaryDirectory

    init() throws { directory = try TemporaryDirectory() }

    @Test func tagsAreFoundWhereverTheyAreKept() throws {
        let files: [Path: [UInt8]] = [
            "a.dsf": DSDAudio.dsf(Self.sound, id3: Self.tag), "after.dff": DSDAudio.dff(Self.sound, id3: Self.tag),
            "inner.dff": DSDAudio.dff(Self.sound, innerID3: Self.tag),
            "own.dff": DSDAudio.dff(Self.sound, title: "Tide"),
            "both.dff": DSDAudio.dff(Self.sound, id3: Self.tag, title: "Old"),
        ]
        for (name, bytes) in files {
            let tags = try TagReader().read(directory.write(bytes, to: name))
            #expect(tags.title == "Tide" && tags.duration == 0.1, "\(name)")
        }
    }

    @Test(arguments: [true, false]) func nativeWordsHoldTheOldestByteOnTopAndSeeksAreExact(isDSF: Bool) throws {
        let path = try directory.write(isDSF ? DSDAudio.dsf(Self.sound) : DSDAudio.dff(Self.sound), to: "a")
        let native = AudioFormat(rate: 88200, channels: 2, sample: .dsdBigEndian, dsd: .native)
        let decoder = try #require(try DSDDecoder(path, outputFormats: [native]))
        decoder.seek(toFrame: 1023)
        let words = try decoder.samples().map { withUnsafeBytes(of: $0.bigEndian, Array.init) }
        for side in 0..<2 {
            #expect(
                stride(from: side, to: words.count, by: 2).flatMap { words[$0] } == Array(Self.sound[side][4092...]))
        }
    }

    @Test func aFileThatIsCutOffPlaysWhatIsThereAndSaysSo() throws {
        let path = try directory.write(DSDAudio.dsf(Self.sound).prefix(92 + 3 * 4096 + 10), to: "a.dsf")
        let dop = AudioFormat(rate: 176_400, channels: 2, sample: .s32, dsd: .dop)
        #expect(try #require(try DSDDecoder(path, outputFormats: [dop])).drain() == (2053, .truncated))
    }
}
