/// DSD64 files. Each channel is given as its bytes, with the oldest bit on top.
package enum DSDAudio {
    package static let bytesPerSecond = 352_800

    package static func dsf(_ channels: [[UInt8]], id3: [UInt8] = [], blockSize: Int = 4096) -> [UInt8] {
        func number(_ value: Int, _ size: Int = 4) -> [UInt8] { bigEndian(value, size).reversed() }
        let reversed = (0...UInt8.max).map { byte in (0..<8).reduce(UInt8(0)) { $0 << 1 | byte >> $1 & 1 } }
        var sound: [UInt8] = []
        for start in stride(from: 0, to: channels[0].count, by: blockSize) {
            for channel in channels {
                let block = channel.dropFirst(start).prefix(blockSize).map { reversed[Int($0)] }
                sound += block + [UInt8](repeating: 0, count: blockSize - block.count)
            }
        }
        let end = 92 + sound.count
        let parts: [[UInt8]] = [
            Array("DSD ".utf8), number(28, 8), number(end + id3.count, 8), number(id3.isEmpty ? 0 : end, 8),
            Array("fmt ".utf8), number(52, 8), number(1), number(0), number(channels.count), number(channels.count),
            number(8 * bytesPerSecond), number(1), number(8 * channels[0].count, 8), number(blockSize), number(0),
            Array("data".utf8), number(12 + sound.count, 8), sound, id3,
        ]
        return parts.reduce(into: [], +=)
    }

    /// Programs keep an ID3 tag after the sound or among the properties, and the format has a title of its own.
    package static func dff(_ channels: [[UInt8]], id3: [UInt8] = [], innerID3: [UInt8] = [], title: String? = nil)
        -> [UInt8]
    {
        func chunk(_ name: String, _ parts: [UInt8]...) -> [UInt8] {
            let body = parts.reduce(into: [], +=)
            return body.isEmpty ? [] : name.utf8 + bigEndian(body.count, 8) + body + bigEndian(0, body.count % 2)
        }
        let sound = channels[0].indices.flatMap { index in channels.map { $0[index] } }
        let properties = chunk(
            "PROP", Array("SND ".utf8), chunk("FS  ", bigEndian(8 * bytesPerSecond, 4)),
            chunk("CHNL", bigEndian(channels.count, 2), Array("SLFTSRGT".utf8.prefix(4 * channels.count))),
            chunk("CMPR", Array("DSD \u{4}none\0".utf8)), chunk("ID3 ", innerID3))
        let texts = chunk("DIIN", title.map { chunk("DITI", bigEndian($0.utf8.count, 4), Array($0.utf8)) } ?? [])
        return chunk(
            "FRM8", Array("DSD ".utf8), chunk("FVER", [1, 5, 0, 0]), properties, chunk("DSD ", sound), texts,
            chunk("ID3 ", id3))
    }

    private static func bigEndian(_ value: Int, _ size: Int) -> [UInt8] {
        (0..<size).reversed().map { UInt8(truncatingIfNeeded: value >> (8 * $0)) }
    }
}
