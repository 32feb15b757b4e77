import TactusCore
import TestSupport
import Testing

@Suite struct HDMITests {
    /// Bytes 3 and 4 of each block of channel status. Each frame carries one bit of it, and a block has 192.
    private func labels(in file: Path) throws -> [[UInt8]] {
        let bytes = try Files.read(file)
        let left = stride(from: 0, through: bytes.count - 8, by: 8).map { (bytes[$0] & 0xF, bytes[$0 + 3] >> 6 & 1) }
        return left.indices.dropLast(40).filter { left[$0].0 == 8 }.map { start in
            [3, 4].map { byte in (0..<8).reduce(0) { $0 | left[start + 8 * byte + $1].1 << $1 } }
        }
    }

    @Test func theChannelStatusTellsTheTruthAfterEachChangeOfFormat() throws {
        let directory = try TemporaryDirectory()
        // As ALSA defines it for a Pi, with a file in the card's place.
        let definition = """
            pcm.!hdmi {
                @args [ AES3 ]
                @args.AES3 { type integer default 2 }
                type iec958
                status [ 4 0x82 0 $AES3 ]
                slave { format IEC958_SUBFRAME_LE pcm { type file slave.pcm null file "out.raw" truncate false } }
            }
            """
        try directory.write(definition.utf8, to: ".asoundrc")
        let files = try [(44100, 16), (96000, 24), (48000, 16)].map { rate, bits in
            try directory.write(
                Wave(rate: rate, channels: 2, bits: bits, samples: Array(1...4000)).bytes, to: "\(rate).wav")
        }
        let kiosk = try RunningKiosk(["--audio", "hdmi"], in: directory, environment: ["HOME": directory.path])
        _ = try kiosk.attempt(["play"] + files)
        #expect(try waitUntil { try kiosk.status["state"].string == "stopped" })
        kiosk.stop()

        let streams = try Files.list(directory.path).filter { $0.description.hasPrefix("out.raw") }
        let found = try streams.map { Set(try labels(in: directory.path / $0)) }
        #expect(found == [[[0, 2]], [[10, 11]], [[2, 2]]])
    }
}
