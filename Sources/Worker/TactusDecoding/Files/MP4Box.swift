/// One box of an MP4 file. It gives access to the fields that neither TagLib nor FFmpeg exposes exactly.
struct MP4Box {
    let file: MediaFile
    /// The byte range, including the header.
    let range: Range<Int64>
    let contents: Range<Int64>

    /// Creates a root box that spans the whole file.
    init(_ file: MediaFile) {
        self.init(file: file, range: 0..<file.size, headerSize: 0)
    }

    private init(file: MediaFile, range: Range<Int64>, headerSize: Int64) {
        self.file = file
        self.range = range
        contents = min(range.lowerBound + headerSize, range.upperBound)..<range.upperBound
    }

    /// Returns this box without the first `count` bytes of its contents, which precede its children.
    func skipping(_ count: Int64) -> MP4Box {
        MP4Box(file: file, range: range, headerSize: contents.lowerBound - range.lowerBound + count)
    }

    /// Returns the descendant at `path`, a list of box types.
    func find(_ path: StaticString...) throws(MediaError) -> MP4Box? {
        var box: MP4Box? = self
        for type in path { box = try box?.children(type, limit: 1).first }
        return box
    }

    func children(_ type: StaticString, limit: Int) throws(MediaError) -> [MP4Box] {
        var found: [MP4Box] = []
        var offset = contents.lowerBound
        while found.count < limit, contents.upperBound - offset >= 8 {
            let header = try file.bytes(at: offset, count: 16)
            // A 32-bit size of 1 means that a 64-bit size follows the type.
            let headerSize: Int64 = header.bigEndian(at: 0, size: 4) == 1 ? 16 : 8
            let size = headerSize == 16 ? header.bigEndian(at: 8, size: 8) : header.bigEndian(at: 0, size: 4)
            guard size >= headerSize, size <= contents.upperBound - offset else { break }
            if header.has(type, at: 4) {
                found.append(MP4Box(file: file, range: offset..<offset + size, headerSize: headerSize))
            }
            offset += size
        }
        return found
    }

    func bytes() throws(MediaError) -> [UInt8] {
        try file.bytes(at: contents.lowerBound, count: min(contents.count, 1 << 20))
    }

    /// Returns the rows of a sample table after `prefix` bytes. Each has `columns` integers of `size` bytes.
    func table(columns: Int, size: Int = 4, skipping prefix: Int = 8) throws(MediaError) -> [[Int64]] {
        let bytes = try bytes()
        return stride(from: prefix, through: bytes.count - columns * size, by: columns * size).map { row in
            (0..<columns).map { bytes.bigEndian(at: row + $0 * size, size: size) }
        }
    }
}
