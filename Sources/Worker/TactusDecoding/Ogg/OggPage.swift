import COgg

/// The position and header fields of one page of an Ogg file.
struct OggPage {
    fileprivate static let maxLength: Int64 = 65307

    let start: Int64
    let bodyStart: Int64
    let end: Int64
    let serial: Int32
    let number: Int
    let isFirstOfStream: Bool
    let isLastOfStream: Bool
    /// The length of each segment of the body. A segment of less than 255 bytes ends a packet.
    let lacing: [UInt8]

    fileprivate init(_ page: inout ogg_page, start: Int64) {
        self.start = start
        bodyStart = start + Int64(page.header_len)
        end = bodyStart + Int64(page.body_len)
        serial = ogg_page_serialno(&page)
        number = ogg_page_pageno(&page)
        isFirstOfStream = ogg_page_bos(&page) != 0
        isLastOfStream = ogg_page_eos(&page) != 0
        lacing = Array(UnsafeBufferPointer(start: page.header, count: page.header_len).dropFirst(27))
    }

    /// Returns the last intact page near the end of `file`, which a truncated page may follow.
    static func findLast(in file: MediaFile) throws(MediaError) -> OggPage? {
        for distance in [16 << 10, 2 * maxLength] {
            let reader = OggPageReader(file, from: max(0, file.size - distance))
            var last: OggPage?
            while let page = try reader.readPage() { last = page }
            if let last { return last }
        }
        return nil
    }
}

/// A reader of the pages of a file, through libogg. It skips bytes that are not part of a page with a valid checksum.
final class OggPageReader {
    private static let readSize = 8192

    /// The offset at which the search for the next page starts.
    private(set) var offset: Int64

    private let file: MediaFile
    private var state = ogg_sync_state()
    /// The offset after the last byte that libogg has been given.
    private var readOffset: Int64

    init(_ file: MediaFile, from offset: Int64 = 0) {
        self.file = file
        self.offset = offset
        readOffset = offset
        ogg_sync_init(&state)
    }

    deinit { ogg_sync_clear(&state) }

    /// Returns the next page, or nil if none starts within the maximum page length of `offset`.
    func readPage() throws(MediaError) -> OggPage? {
        let limit = min(offset + OggPage.maxLength + 1, file.size)
        while offset < limit {
            var page = ogg_page()
            // The result is the page's length, or minus the number of bytes skipped, or 0 if more bytes are needed.
            let result = ogg_sync_pageseek(&state, &page)
            let start = offset
            offset += Int64(abs(result))
            if result > 0 { return OggPage(&page, start: start) }
            if result == 0 { try feed() }
        }
        return nil
    }

    private func feed() throws(MediaError) {
        guard let buffer = ogg_sync_buffer(&state, Self.readSize) else { throw .exceedsMemoryLimit }
        let count = try file.read(at: readOffset, into: .init(start: buffer, count: Self.readSize))
        ogg_sync_wrote(&state, count)
        readOffset += Int64(count)
        guard count == 0 else { return }
        // The page's stated length exceeds the file. Other pages may start within it, so resync at the next byte.
        ogg_sync_reset(&state)
        offset += 1
        readOffset = offset
    }
}
