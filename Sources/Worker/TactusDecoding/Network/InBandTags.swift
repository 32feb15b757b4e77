import CTagLib
import TactusText

/// A parser of the artist and title in tags that arrive between a stream's audio packets.
enum InBandTags {
    /// Returns the artist and title that `bytes` holds, as ID3v2 tags or as a FLAC comment block.
    static func parseNames(in bytes: [UInt8], textDecoder: TextDecoder) -> [String] {
        // An HLS segment often starts with a timestamp tag, and has its title in a second tag.
        var tags: [RawTags] = []
        var offset = 0
        while tags.count < 16, let length = bytes.getID3Length(at: offset) {
            tags.append(RawTags(Array(bytes[offset...].prefix(length)), format: .mpeg, textDecoder: textDecoder))
            offset += length
        }
        // A FLAC metadata block has a header of four bytes.
        if tags.isEmpty { tags = [RawTags(Array(bytes.dropFirst(4)), format: .xiphComment, textDecoder: textDecoder)] }
        return ["ARTIST", "TITLE"].compactMap { key in
            tags.map { $0.values(key) }.last { !$0.isEmpty }?.joined(separator: "; ")
        }
    }
}
