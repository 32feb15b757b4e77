/// An arena of byte records, stored end to end on reference-counted pages. Copies share their pages until one is
/// modified.
struct RecordPages: Sendable {
    /// The location of a record.
    struct Address: Equatable {
        var page: UInt32
        var offset: UInt32
    }

    private static let pageSize = 16 << 10

    private(set) var pages: [[UInt8]] = []
    private var referenceCounts: [Int] = []
    private var freePages: [Int] = []
    /// The index of the page that new records are appended to.
    private var currentPage: Int?

    /// The bytes from `address` to the end of its page.
    subscript(address: Address) -> ArraySlice<UInt8> { pages[Int(address.page)].dropFirst(Int(address.offset)) }

    /// Appends `record` and returns its address. The caller must then `retain` the address.
    mutating func add(_ record: [UInt8]) -> Address {
        let page = currentPage.flatMap { pages[$0].count + record.count <= Self.pageSize ? $0 : nil } ?? add(page: [])
        currentPage = page
        // Reserving avoids doubling past `pageSize`. The threshold keeps a short list from allocating a full page.
        if pages[page].count > Self.pageSize / 4 { pages[page].reserveCapacity(Self.pageSize) }
        defer { pages[page] += record }
        return Address(page: UInt32(page), offset: UInt32(clamping: pages[page].count))
    }

    /// Shares the pages of `other`, with their reference counts.
    ///
    /// - Returns: The new index of each of those pages.
    mutating func adopt(_ other: RecordPages) -> [UInt32] {
        zip(other.pages, other.referenceCounts).map { bytes, count in
            guard count > 0 else { return 0 }
            let page = add(page: bytes)
            referenceCounts[page] = count
            return UInt32(page)
        }
    }

    mutating func retain(_ address: Address) { referenceCounts[Int(address.page)] += 1 }

    mutating func release(_ address: Address) {
        let page = Int(address.page)
        referenceCounts[page] -= 1
        guard referenceCounts[page] == 0 else { return }
        pages[page] = []
        freePages.append(page)
        if currentPage == page { currentPage = nil }
    }

    /// Adds a page with no references, and returns its index.
    mutating func add(page bytes: [UInt8]) -> Int {
        if let page = freePages.popLast() {
            pages[page] = bytes
            return page
        }
        pages.append(bytes)
        referenceCounts.append(0)
        return pages.count - 1
    }
}
