/// Support for chained Ogg files, such as radio recordings: concatenations of complete streams, called links.
extension MediaFile {
    /// Returns a view of each link, or `[self]` if the file is not chained.
    func findOggLinks(progress: Progress) throws(MediaError) -> [MediaFile] {
        guard try mayBeChained() else { return [self] }
        let reader = OggPageReader(self)
        var starts: [Int64] = [0]
        var wasFirstOfStream = true
        while reader.offset < size {
            let page = try reader.readPage()
            if (page?.number ?? 0) % 64 == 0, !progress() { throw .interrupted }
            guard let page else { continue }
            if page.isFirstOfStream, !wasFirstOfStream { starts.append(page.start) }
            guard starts.count <= Self.maxPartCount else {
                throw .unsupported("a chain of more than \(Self.maxPartCount) Ogg streams")
            }
            wasFirstOfStream = page.isFirstOfStream
        }
        return starts.count == 1 ? [self] : zip(starts, starts.dropFirst() + [size]).map { slice($0..<$1) }
    }

    /// Whether the last intact page ends a stream, or the end of the file has no page.
    func hasOggEndOfStream() throws(MediaError) -> Bool { try OggPage.findLast(in: self)?.isLastOfStream ?? true }

    /// Returns false if a sample of pages has one serial number and increasing page numbers. This avoids a full scan,
    /// which is slow for a long audiobook, but which locating links needs because they may share a serial number.
    private func mayBeChained() throws(MediaError) -> Bool {
        guard size > 256 << 10, var previous = try OggPageReader(self).readPage() else { return true }
        let offsets = sequence(first: 8192) { (offset: Int64) -> Int64 in offset + offset / 2 }.prefix {
            $0 < self.size
        }
        var pages: [OggPage?] = []
        for offset in offsets { pages.append(try OggPageReader(self, from: offset).readPage()) }
        for case let page? in pages + [try OggPage.findLast(in: self)] where page.start > previous.start {
            if page.serial != previous.serial || page.number <= previous.number { return true }
            previous = page
        }
        return false
    }
}
