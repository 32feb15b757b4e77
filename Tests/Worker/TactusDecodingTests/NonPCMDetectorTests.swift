import TactusConversion
import TactusCore
import TactusDecoding
import TestSupport
import Testing

@Suite(.needsFFmpeg) struct NonPCMDetectorTests {
    let directory: TemporaryDirectory

    init() throws { directory = try TemporaryDirectory() }

    /// A second of silence, and then `bytes` taken for CD sound, in a lossless file.
    private func disguise(_ bytes: [UInt8], as name: Path) throws -> any AudioDecoder {
        let raw = try directory.write([UInt8](repeating: 0, count: 176_400) + bytes, to: "raw")
        return try openDecoder(at: directory.ffmpeg("-f s16le -ar 44100 -ac 2 -i \(raw)", to: name))
    }

    private func noise(markedWith mark: [UInt8], every period: Int) -> [UInt8] {
        var random = SeededRandom(seed: 4)
        return (0..<40).flatMap { _ in
            mark + (mark.count..<period).map { _ in UInt8.random(in: 0...255, using: &random) }
        }
    }

    private func expectSilenceAndARefusal(from decoder: any AudioDecoder) throws {
        for start in [0, 44100 + 700] as [Int64] {
            try decoder.seek(toFrame: start)
            let converter = Converter(rate: 44100, channels: 2)
            var heard: [Int32] = []
            #expect {
                while let block = try decoder.read() { heard += converter.convert(block) }
            } throws: {
                "\($0)".contains("loud noise")
            }
            #expect(!heard.contains { $0 != 0 })
        }
    }

    @Test(arguments: ["-c:a dca -strict -2 -f dts", "-c:a ac3 -f spdif"], ["a.flac", "a.wv"] as [Path])
    func packedSurroundSoundNeverComesOutAsNoise(packing: String, name: Path) throws {
        let packed = try directory.ffmpeg("-f lavfi -i sine=r=44100:d=1 -ac 2 \(packing)", to: "packed")
        try expectSilenceAndARefusal(from: disguise(Files.read(packed), as: name))
    }

    @Test(
        arguments: [
            ([0xFF, 0x1F, 0x00, 0xE8, 0xF1, 0x07], 4096), ([0] + [UInt8](repeating: 0xFF, count: 10) + [0], 2352),
        ] as [([UInt8], Int)])
    func aDTSDiscOrADataTrackNeverComesOutAsNoise(mark: [UInt8], period: Int) throws {
        try expectSilenceAndARefusal(from: disguise(noise(markedWith: mark, every: period), as: "a.flac"))
    }

    @Test func norDoesItFromAStation() throws {
        _ = try disguise(noise(markedWith: [0xFF, 0x1F, 0x00, 0xE8, 0xF1, 0x07], every: 4096), as: "a.flac")
        let server = try LoopbackServer { [file = directory.path / "a.flac"] _, client in client.send(file: file) }
        let station = try openStream(at: "\(server.address)/a.flac", options: StreamDecoder.Options()) { true }
        let (frames, failure) = station.drain()
        #expect(frames <= 44100 && failure == .notPCM("DTS"))
    }

    @Test func musicThatHoldsAMarkByChancePlays() throws {
        let bytes = [0x72, 0xF8, 0x1F, 0x4E] + noise(markedWith: [], every: 4096).dropFirst(4)
        let (frames, failure) = try disguise(bytes, as: "a.flac").drain()
        #expect(frames == 44100 + 40 * 1024 && failure == nil)
    }

    @Test func integersThatCallThemselvesFloatsAreRefused() throws {
        let raw = try directory.write(noise(markedWith: [], every: 4096), to: "raw")
        let file = try directory.ffmpeg("-f f32le -ar 44100 -ac 2 -i \(raw) -c copy", to: "a.wav")
        #expect(throws: MediaError.notPCM("numbers far past full scale")) { try openDecoder(at: file) }
    }
}
