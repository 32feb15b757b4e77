/// The layout of a DSF or DSDIFF file.
struct DSDFile {
    /// The bit rate of one channel.
    private(set) var rate = 0
    private(set) var channels = 0
    /// The byte range of the audio, or nil if it is compressed.
    private(set) var audioRange: Range<Int64>?
    /// The length of one channel in bytes.
    private(set) var length: Int64 = 0
    /// The number of consecutive bytes that belong to one channel.
    private(set) var blockSize = 1
    private(set) var isLSBFirst = false
    /// Whether the channel layout is the standard one for the channel count.
    private(set) var hasStandardLayout = true
    private(set) var id3: Range<Int64>?
    /// The text of DSDIFF's `DITI` and `DIAR` chunks, under the keys `TITLE` and `ARTIST`.
    private(set) var texts: [String: [UInt8]] = [:]

    /// Fails for any other kind of file, and for an invalid header.
    init?(_ file: MediaFile) throws(MediaError) {
        let head = try file.bytes(at: 0, count: 92)
        if head.has("DSD "), head.has("fmt ", at: 28), head.has("data", at: 80) {
            readDSF(head, size: file.size)
        } else if head.has("FRM8"), head.has("DSD ", at: 12) {
            try readChunks(of: file, in: 16..<max(16, file.size), depth: 0)
            length = Int64(audioRange?.count ?? 0) / Int64(max(1, channels))
        }
        guard (1...8).contains(channels), (64000...1 << 26).contains(rate), (1...1 << 16).contains(blockSize) else {
            return nil
        }
    }

    private mutating func readDSF(_ head: [UInt8], size: Int64) {
        func number(at offset: Int, _ size: Int = 4) -> Int64 {
            min(head.littleEndian(at: offset, size: size), 1 << 56)
        }
        channels = Int(number(at: 52))
        rate = Int(number(at: 56))
        blockSize = Int(number(at: 72))
        isLSBFirst = number(at: 60) == 1
        // Channel type 5 is three front channels and LFE.
        hasStandardLayout = number(at: 48) != 5
        length = number(at: 64, 8) / 8
        audioRange = 92..<max(92, 80 + number(at: 84, 8))
        let tag = number(at: 20, 8)
        id3 = (92..<max(92, size)).contains(tag) ? tag..<size : nil
    }

    private mutating func readChunks(of file: MediaFile, in range: Range<Int64>, depth: Int) throws(MediaError) {
        var offset = range.lowerBound
        for _ in 0..<64 where offset + 12 <= min(range.upperBound, file.size) {
            let head = try file.bytes(at: offset, count: 16)
            let body = offset + 12..<offset + 12 + min(head.bigEndian(at: 4, size: 8), 1 << 56)
            switch String(decoding: head.prefix(4), as: UTF8.self) {
            case "PROP" where depth == 0: try readChunks(of: file, in: body.dropFirst(4), depth: 1)
            case "DIIN" where depth == 0: try readChunks(of: file, in: body, depth: 1)
            case "FS  ": rate = Int(head.bigEndian(at: 12, size: 4))
            case "CHNL": channels = Int(head.bigEndian(at: 12, size: 2))
            case "DSD " where depth == 0: audioRange = body
            case "ID3 ", "id3 ": id3 = body
            case let name where name == "DITI" || name == "DIAR":
                let count = Int(min(head.bigEndian(at: 12, size: 4), 4096))
                texts[name == "DITI" ? "TITLE" : "ARTIST"] = try file.bytes(at: offset + 16, count: count)
            default: break
            }
            offset = body.upperBound + Int64(body.count % 2)
        }
    }
}
