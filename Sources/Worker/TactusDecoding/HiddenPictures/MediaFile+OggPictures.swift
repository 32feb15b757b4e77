import COgg

/// Edits that hide pictures in Vorbis and Opus, where a picture is a comment in one packet that spans many pages.
extension MediaFile {
    private static let maxCommentPages = 1 << 16

    /// Returns the edit that replaces the header pages with ones that lack the long comments.
    func oggEdits() throws(MediaError) -> [Edit] {
        let reader = OggPageReader(self)
        guard try bytes(at: 0, count: 4).has("OggS"), let first = try reader.readPage() else { return [] }
        // With these edits, which remove the first page and the page headers, the file starts with the comment packet.
        var headers = [Edit(range: 0..<first.end)]
        while headers.count < Self.maxCommentPages, let page = try reader.readPage(), page.serial == first.serial {
            headers.append(Edit(range: page.start..<page.bodyStart))
            guard let lastSegment = page.lacing.firstIndex(where: { $0 < 255 }) else { continue }
            guard page.end - first.end > Self.minHiddenSize,
                let comments = try MediaFile(source, edits: headers).removeLongComments()
            else { break }
            // Vorbis starts its setup packet on the same page.
            let nextLacing = page.lacing.dropFirst(lastSegment + 1)
            let nextBytes = try bytes(at: page.end - Int64(nextLacing.sum), count: nextLacing.sum)
            let lacing =
                [UInt8](repeating: 255, count: comments.count / 255) + [UInt8(comments.count % 255)] + nextLacing
            let firstPage = try bytes(at: first.start, count: Int(first.end - first.start))
            guard firstPage.count == first.end else { break }
            let pages = [firstPage] + Self.paginate(comments + nextBytes, lacing: lacing, serial: first.serial)
            // The new page numbers end at `page.number`, since libogg treats a gap in the sequence as lost data.
            let numbers = Int64(page.number + 1 - pages.count)...
            return [Edit(range: 0..<page.end, bytes: zip(pages, numbers).flatMap(Self.renumber))]
        }
        return []
    }

    /// Returns the comment packet at the start of this file, without the comments of 4 KiB or more.
    private func removeLongComments() throws(MediaError) -> [UInt8]? {
        let head = try bytes(at: 0, count: 12)
        guard let signatureLength = head.has("OpusTags") ? 8 : head.has("\u{3}vorbis") ? 7 : nil else { return nil }
        var offset = Int64(signatureLength) + 4 + head.littleEndian(at: signatureLength, size: 4)
        let count = try bytes(at: offset, count: 4).littleEndian(at: 0, size: 4)
        guard count <= Self.maxPartCount else { return nil }
        offset += 4
        var kept: [[UInt8]] = []
        for _ in 0..<count {
            let length = 4 + (try bytes(at: offset, count: 4).littleEndian(at: 0, size: 4))
            if length < 4096 { kept.append(try bytes(at: offset, count: Int(length))) }
            offset += length
        }
        // The signature, an empty vendor string, the count, the comments and the framing bit.
        var packet = Array(head.prefix(signatureLength))
        packet += [0, 0, 0, 0]
        packet += [UInt8](littleEndian: Int64(kept.count), size: 4)
        packet += kept.joined()
        return packet + [1]
    }

    /// Splits `data` into pages without numbers or checksums. libogg cannot write a page that ends within a given packet.
    private static func paginate(_ data: [UInt8], lacing: [UInt8], serial: Int32) -> [[UInt8]] {
        var data = data[...]
        return stride(from: 0, to: lacing.count, by: 255).map { start in
            let segments = lacing.dropFirst(start).prefix(255)
            var page = [UInt8](repeating: 0, count: 27)
            page[0..<4] = ArraySlice("OggS".utf8)
            page[5] = start > 0 && lacing[start - 1] == 255 ? 1 : 0  // Continues a packet.
            page[14..<18] = [UInt8](littleEndian: Int64(serial), size: 4)[...]
            page[26] = UInt8(segments.count)
            page += segments
            page += data.prefix(segments.sum)
            data = data.dropFirst(segments.sum)
            return page
        }
    }

    /// Returns `page` with the sequence number `number` and a matching checksum.
    private static func renumber(_ page: [UInt8], number: Int64) -> [UInt8] {
        var bytes = page
        bytes[18..<22] = [UInt8](littleEndian: number, size: 4)[...]
        bytes.withUnsafeMutableBufferPointer { bytes in
            // The checksum covers the header and then the body, so the boundary between them does not matter.
            var page = ogg_page(
                header: bytes.baseAddress, header_len: bytes.count, body: bytes.baseAddress, body_len: 0)
            ogg_page_checksum_set(&page)
        }
        return bytes
    }
}

extension ArraySlice<UInt8> {
    fileprivate var sum: Int { reduce(0) { $0 + Int($1) } }
}
