/// The edits that hide the pictures in ID3v2 and APEv2 tags, which many kinds of file may carry.
extension MediaFile {
    func id3Edits(at start: Int64) throws(MediaError) -> [Edit] {
        let header = try bytes(at: start, count: 10)
        // Each header flag, such as unsynchronisation, changes the layout of the frames.
        guard header.count == 10, header.has("ID3"), (2...4).contains(header[3]), header[5] == 0 else { return [] }
        let version = header[3]
        let length = header.syncsafeInteger(at: 6)
        let end = min(start + 10 + length, size)
        var pictures = [Edit]()
        var offset = start + 10
        for _ in 0..<Self.maxPartCount where end - offset > Self.minHiddenSize {
            let frame = try bytes(at: offset, count: 10)
            let frameLength =
                version == 2
                ? 6 + frame.bigEndian(at: 3, size: 3)
                : 10 + (version == 3 ? frame.bigEndian(at: 4, size: 4) : frame.syncsafeInteger(at: 4))
            guard frame.first ?? 0 != 0, frameLength <= end - offset else { break }
            if frame.has(version == 2 ? "PIC" : "APIC") { pictures.append(Edit(range: offset..<offset + frameLength)) }
            offset += frameLength
        }
        // Some writers use plain sizes where version 2.4 requires syncsafe ones, and `offset` then misses the next
        // frame.
        let next = try bytes(at: offset, count: 1).first ?? 0
        guard !pictures.isEmpty, offset == end || next == 0 || (0x41...0x5A).contains(next) else { return [] }
        let shorter = pictures.reduce(length) { $0 - Int64($1.range.count) }
        let newLength = Edit(range: start + 6..<start + 10, bytes: [21, 14, 7, 0].map { UInt8(shorter >> $0 & 0x7F) })
        // A tag inside a container is padded with zeros, so that later offsets stay valid.
        return [newLength] + pictures + (start == 0 ? [] : [Edit(range: end..<end, padding: length - shorter)])
    }

    /// Returns the edits for the ID3v2 chunk of a WAV, AIFF or DSF file.
    func id3ChunkEdits() throws(MediaError) -> [Edit] {
        let head = try bytes(at: 0, count: 28)
        if head.has("DSD ") {
            let tag = head.littleEndian(at: 20, size: 8)
            return (28..<max(28, size)).contains(tag) ? try id3Edits(at: tag) : []
        }
        guard head.has("RIFF") || head.has("FORM") else { return [] }
        var offset: Int64 = 12
        for _ in 0..<Self.maxPartCount where offset < size {
            let chunk = try bytes(at: offset, count: 8)
            if chunk.has("id3 ") || chunk.has("ID3 ") { return try id3Edits(at: offset + 8) }
            let length = head.has("RIFF") ? chunk.littleEndian(at: 4, size: 4) : chunk.bigEndian(at: 4, size: 4)
            offset += 8 + length + length % 2
        }
        return []
    }

    func apeEdits() throws(MediaError) -> [Edit] {
        let end = try bytes(at: size - 128, count: 3).has("TAG") ? size - 128 : size
        let footer = try bytes(at: end - 32, count: 32)
        guard footer.has("APETAGEX") else { return [] }
        let start = end - footer.littleEndian(at: 12, size: 4)
        var edits = [Edit]()
        var offset = start
        for _ in 0..<Self.maxPartCount where offset >= 0 && end - offset > Self.minHiddenSize {
            let item = try bytes(at: offset, count: 8 + 256)
            guard let endOfKey = item.dropFirst(8).firstIndex(of: 0) else { return [] }
            let length = Int64(endOfKey + 1) + item.littleEndian(at: 0, size: 4)
            let isBinary = item[4] & 6 == 2
            if isBinary { edits.append(Edit(range: offset..<offset + length)) }
            offset += length
        }
        guard !edits.isEmpty else { return [] }
        let count = Int64(edits.count)
        let length = edits.reduce(0) { $0 + Int64($1.range.count) }
        for frame in [start - 32, end - 32] where try bytes(at: frame, count: 8).has("APETAGEX") {
            edits += try [
                reducing(at: frame + 12, width: 4, by: length), reducing(at: frame + 16, width: 4, by: count),
            ]
        }
        return edits
    }
}
