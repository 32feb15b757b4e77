import TactusCore

/// Tiny, valid audio files for tests that need many of them.
package enum TaggedAudio {
    package static let rate = 8000

    /// Mono 16-bit FLAC, with tags such as `["TITLE": "One"]`. Each second is one block at one level: second N is N + 1.
    /// `claimedSeconds` makes the header promise more than the file holds.
    package static func flac(
        _ tags: [String: String] = [:], seconds: Int = 1, claimedSeconds: Int? = nil, picture: [UInt8]? = nil
    ) -> [UInt8] {
        let format = rate << 44 | 15 << 36 | (claimedSeconds ?? seconds) * rate
        let info = bytes(rate, 2) + bytes(rate, 2) + bytes(0, 6) + bytes(format, 8) + [UInt8](repeating: 0, count: 16)
        let fields = tags.sorted { $0.key < $1.key }.map { Array("\($0.key)=\($0.value)".utf8) }
        var comments: [UInt8] = bytes(0, 4) + bytes(fields.count, 4).reversed()
        for field in fields { comments += Array(bytes(field.count, 4).reversed()) + field }
        var file = Array("fLaC".utf8) + block(0, info)
        if let picture {
            let description: [UInt8] =
                bytes(3, 4) + bytes(9, 4) + Array("image/png".utf8) + [UInt8](repeating: 0, count: 20)
            file += block(6, description + bytes(picture.count, 4) + picture)
        }
        return file + block(0x84, comments) + (0..<seconds).flatMap(frame)
    }

    /// A second of silent MP3 behind an ID3v2.3 tag. Each frame's value starts with its encoding byte.
    package static func mp3(id3 frames: [String: [UInt8]] = [:]) -> [UInt8] {
        let body = frames.flatMap { name, value -> [UInt8] in Array(name.utf8) + bytes(value.count << 16, 6) + value }
        let size = (0..<4).reversed().map { UInt8(body.count >> (7 * $0) & 0x7F) }
        let silence: [UInt8] = [0xFF, 0xFB, 0x10, 0xC4] + [UInt8](repeating: 0, count: 100)
        let tag: [UInt8] = frames.isEmpty ? [] : Array("ID3\u{3}\0\0".utf8) + size + body
        return tag + (0..<39).flatMap { _ in silence }
    }

    private static func block(_ kind: UInt8, _ body: [UInt8]) -> [UInt8] { [kind] + bytes(body.count, 3) + body }

    private static func frame(_ index: Int) -> [UInt8] {
        // FLAC numbers its frames as UTF-8 numbers characters.
        var frame: [UInt8] =
            [0xFF, 0xF8, 0x70, 0x08] + String(Unicode.Scalar(UInt32(index)) ?? " ").utf8 + bytes(rate - 1, 2)
        frame += bytes(checksum(frame, polynomial: 0x107, bits: 8), 1) + [0] + bytes(index + 1, 2)
        return frame + bytes(checksum(frame, polynomial: 0x18005, bits: 16), 2)
    }

    private static func checksum(_ data: [UInt8], polynomial: Int, bits: Int) -> Int {
        data.reduce(0) { sum, byte in
            (0..<8).reduce(sum ^ Int(byte) << (bits - 8)) { sum, _ in
                sum >> (bits - 1) == 1 ? (sum << 1) ^ polynomial : sum << 1
            }
        }
    }

    private static func bytes(_ value: Int, _ count: Int) -> [UInt8] {
        (0..<count).reversed().map { UInt8(truncatingIfNeeded: value >> (8 * $0)) }
    }
}

extension TemporaryDirectory {
    @discardableResult
    package func song(
        _ name: Path, title: String? = nil, artist: String? = nil, album: String? = nil, track: Int? = nil,
        seconds: Int = 1,
        _ others: [String: String] = [:]
    ) throws -> Path {
        let tags = ["TITLE": title, "ARTIST": artist, "ALBUM": album, "TRACKNUMBER": track.map { String($0) }]
            .compactMapValues { $0 }
        return try write(TaggedAudio.flac(tags.merging(others) { $1 }, seconds: seconds), to: name)
    }
}
