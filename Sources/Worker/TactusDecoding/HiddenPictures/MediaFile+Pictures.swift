/// Edits that hide embedded pictures. TagLib and FFmpeg load every picture, and FFmpeg keeps it while the file plays.
extension MediaFile {
    /// The size in bytes above which a picture is hidden.
    static let minHiddenSize: Int64 = 64 << 10
    /// The most blocks, chunks or links that a parser visits in one file.
    static let maxPartCount = 4096

    /// Creates a view of `source` without its large pictures.
    convenience init(hidingPicturesIn source: OpenFile) throws(MediaError) {
        let whole = MediaFile(source)
        let tags = try whole.id3Edits(at: 0) + whole.id3ChunkEdits() + whole.apeEdits()
        let containers = try whole.flacEdits() + whole.mp4Edits() + whole.oggEdits() + whole.asfEdits()
        let edits = try (tags + containers + whole.matroskaEdits()).sorted { $0.range.lowerBound < $1.range.lowerBound }
        let areDisjoint = zip(edits, edits.dropFirst()).allSatisfy { $0.range.upperBound <= $1.range.lowerBound }
        self.init(source, edits: areDisjoint && edits.last?.range.upperBound ?? 0 <= whole.size ? edits : [])
    }

    private func flacEdits() throws(MediaError) -> [Edit] {
        var offset = try Container.endOfID3Tags(in: self) + 4
        guard try bytes(at: offset - 4, count: 4).has("fLaC") else { return [] }
        let isLast: UInt8 = 0x80
        let picture: UInt8 = 6
        let padding: UInt8 = 1
        var edits: [Edit] = []
        for _ in 0..<Self.maxPartCount {
            let header = try bytes(at: offset, count: 4)
            let end = offset + 4 + header.bigEndian(at: 1, size: 3)
            guard let kind = header.first, end <= size else { break }
            // Large padding blocks are also removed, since TagLib loads them too.
            if [picture, padding].contains(kind & ~isLast), end - offset > Self.minHiddenSize {
                edits.append(Edit(range: offset..<end, bytes: [kind & isLast | padding, 0, 0, 0]))
            }
            guard kind & isLast == 0 else { break }
            offset = end
        }
        return edits
    }

    /// Returns the edits that replace an MP4 cover with a `free` box of equal size, so sample offsets stay valid.
    private func mp4Edits() throws(MediaError) -> [Edit] {
        guard try bytes(at: 4, count: 4).has("ftyp"), let meta = try MP4Box(self).find("moov", "udta", "meta"),
            let list = try meta.skipping(4).find("ilst"), let cover = try list.find("covr"),
            cover.contents.count > Self.minHiddenSize, list.range.count == list.contents.count + 8
        else { return [] }
        func word(_ number: Int) -> [UInt8] { [UInt8](bigEndian: Int64(number), size: 4) }
        let start = list.range.lowerBound
        let end = list.range.upperBound
        let length = cover.range.count
        return [
            Edit(range: start..<start + 4, bytes: word(list.range.count - length)), Edit(range: cover.range),
            Edit(range: end..<end, bytes: word(length) + "free".utf8, padding: Int64(length - 8)),
        ]
    }

    /// Returns the edits for ASF, which remove the metadata library object. It holds the large pictures, and nothing
    /// that playback needs.
    private func asfEdits() throws(MediaError) -> [Edit] {
        let header = 0x75B2_2630
        let properties = 0x8CAB_DCA1
        let headerExtension = 0x5FBF_03B5
        let library = 0x4423_1C94
        guard try bytes(at: 0, count: 4).littleEndian(at: 0, size: 4) == header else { return [] }
        var sizes: [(offset: Int64, width: Int)] = [(16, 8)]
        var offset: Int64 = 30
        var picture: Range<Int64>?
        let end = min(size, try bytes(at: 16, count: 8).littleEndian(at: 0, size: 8))
        for _ in 0..<Self.maxPartCount where offset < end {
            let object = try bytes(at: offset, count: 24)
            let kind = Int(object.littleEndian(at: 0, size: 4))
            let length = object.littleEndian(at: 16, size: 8)
            guard length >= 24, length <= end - offset else { return [] }
            if kind == properties { sizes.append((offset + 40, 8)) }
            if kind == headerExtension { sizes += [(offset + 16, 8), (offset + 42, 4)] }
            if kind == library, length > Self.minHiddenSize { picture = offset..<offset + length }
            offset += kind == headerExtension ? 46 : length
        }
        guard let picture else { return [] }
        return try sizes.map { field throws(MediaError) in
            try reducing(at: field.offset, width: field.width, by: Int64(picture.count))
        } + [Edit(range: picture)]
    }

    /// Returns the edit for Matroska, which turns the attachments into a void element of the same length.
    private func matroskaEdits() throws(MediaError) -> [Edit] {
        let header = 0x1A45_DFA3
        let segment = 0x1853_8067
        let attachments = 0x1941_A469
        let cluster = 0x1F43_B675
        var offset: Int64 = 0
        for _ in 0..<Self.maxPartCount {
            // In an EBML integer, the count of leading zero bits is the number of bytes after the first.
            let element = try bytes(at: offset, count: 12)
            guard element.count == 12, element[0] >= 0x10 else { break }
            let idWidth = element[0].leadingZeroBitCount + 1
            let id = Int(element.bigEndian(at: 0, size: idWidth))
            let width = element[idWidth].leadingZeroBitCount + 1
            guard offset > 0 || id == header, id != cluster, width <= 8 else { break }
            let contents = id == segment ? 0 : element.bigEndian(at: idWidth, size: width) & (1 << (7 * width) - 1)
            let length = Int64(idWidth + width) + contents
            if id == attachments, length > Self.minHiddenSize {
                return [Edit(range: offset..<offset + 9, bytes: [0xEC, 1] + [UInt8](bigEndian: length - 9, size: 7))]
            }
            offset += length
        }
        return []
    }

    /// Returns the edit that subtracts `amount` from the little-endian integer at `offset`.
    func reducing(at offset: Int64, width: Int, by amount: Int64) throws(MediaError) -> Edit {
        let number = try bytes(at: offset, count: width).littleEndian(at: 0, size: width) - amount
        return Edit(range: offset..<offset + Int64(width), bytes: [UInt8](littleEndian: number, size: width))
    }
}
