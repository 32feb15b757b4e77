import TactusCore

/// A list of tracks that takes about a tenth of the memory of `[Track]`.
///
/// Concatenating, slicing and reordering move only a few bytes per track. Reading a track unpacks it, which takes one
/// or two microseconds, so the main actor must not iterate over a long list.
package struct TrackList: RandomAccessCollection, RangeReplaceableCollection, Sendable {
    /// The fixed-size entry of one track: its two record addresses, and the fields that need no unpacking.
    private struct Slot {
        var shared: RecordPages.Address
        var own: RecordPages.Address
        var seconds: Float
        var shuffleGroupID: ShuffleGroupID
    }

    /// The longest list that is repacked on insertion into another, so that its partly filled pages are not retained.
    private static let maxRepackedCount = 256
    private static let maxAlbumAddressCount = 1 << 16

    private var slots: [Slot] = []
    private var pages = RecordPages()
    /// The latest address of each shared record, by hash. The page may have been freed or reused since.
    private var albumAddresses: [Int: RecordPages.Address] = [:]

    package init() {}

    package var startIndex: Int { 0 }
    package var endIndex: Int { slots.count }
    /// The total of the known durations, in seconds.
    package var duration: Double { duration(of: indices) }

    package func duration(of range: Range<Int>) -> Double { slots[range].reduce(0) { $0 + Double($1.seconds) } }

    package func shuffleGroupID(at index: Int) -> ShuffleGroupID { slots[index].shuffleGroupID }

    /// Returns the range of adjacent tracks that belong to the same audiobook or work as the track at `index`.
    package func group(around index: Int) -> Range<Int> {
        let shuffleGroupID = slots[index].shuffleGroupID
        guard shuffleGroupID.isBook || shuffleGroupID.isWork else { return index..<index + 1 }
        let before = slots[..<index].lastIndex { $0.shuffleGroupID != shuffleGroupID } ?? -1
        return before + 1..<(slots[index...].firstIndex { $0.shuffleGroupID != shuffleGroupID } ?? count)
    }

    package subscript(index: Int) -> Track {
        PackedTrack.track(from: pages[slots[index].own], of: PackedTrack.album(from: pages[slots[index].shared]))
    }

    /// Returns an iterator that unpacks a shared record only once for consecutive tracks of an album.
    package func makeIterator() -> AnyIterator<Track> {
        var rest = slots.makeIterator()
        var last: (address: RecordPages.Address, album: Track)?
        return AnyIterator { [pages] in
            guard let slot = rest.next() else { return nil }
            if last?.address != slot.shared { last = (slot.shared, PackedTrack.album(from: pages[slot.shared])) }
            return last.map { PackedTrack.track(from: pages[slot.own], of: $0.album) }
        }
    }

    package mutating func replaceSubrange(_ range: Range<Int>, with new: some Collection<Track>) {
        guard range.count < count || !new.isEmpty else {
            self = TrackList()
            return
        }
        let added =
            (new as? TrackList).flatMap { $0.count > Self.maxRepackedCount ? adopt($0) : nil } ?? new.map { pack($0) }
        for slot in slots[range] {
            pages.release(slot.shared)
            pages.release(slot.own)
        }
        slots.replaceSubrange(range, with: added)
    }

    package mutating func append(_ track: Track) { slots.append(pack(track)) }

    package mutating func append(contentsOf new: some Sequence<Track>) {
        if let list = new as? TrackList { return replaceSubrange(count..<count, with: list) }
        for track in new { append(track) }
    }

    package mutating func reserveCapacity(_ count: Int) { slots.reserveCapacity(count) }

    /// Replaces `range` with the tracks at `indexes`, which must be a permutation of `range`.
    package mutating func rearrange(_ range: Range<Int>, as indexes: [Int32]) { slots.rearrange(range, as: indexes) }

    /// Exchanges the part of `range` before `pivot` with the rest of `range`.
    package mutating func rotate(in range: Range<Int>, at pivot: Int) { slots.rotate(in: range, at: pivot) }

    /// Returns whether every track satisfies `passes` with its directory, or else `trackPasses`. A track is unpacked
    /// only if `passes` returns false.
    package func allSatisfy(directory passes: (Path) -> Bool, orTrack trackPasses: (Track) -> Bool) -> Bool {
        var last: (address: RecordPages.Address, passes: Bool)?
        return slots.indices.allSatisfy { index in
            let address = slots[index].shared
            if last?.address != address { last = (address, passes(PackedTrack.album(from: pages[address]).path)) }
            return last?.passes == true || trackPasses(self[index])
        }
    }

    /// A copy in which no track has a `book`, so that none resumes or updates a resume position. It unpacks every track
    /// if any has one.
    package var clearingBookKeys: TrackList {
        guard slots.contains(where: \.shuffleGroupID.isBook) else { return self }
        return reduce(into: TrackList()) { list, track in
            var track = track
            track.book = nil
            list.append(track)
        }
    }

    /// A copy without the tracks that have a `book`.
    package var removingBooks: TrackList {
        guard slots.contains(where: \.shuffleGroupID.isBook) else { return self }
        var list = self
        for slot in slots where slot.shuffleGroupID.isBook {
            list.pages.release(slot.shared)
            list.pages.release(slot.own)
        }
        list.slots.removeAll(where: \.shuffleGroupID.isBook)
        return list
    }

    private mutating func pack(_ track: Track) -> Slot {
        let packed = PackedTrack(track)
        let hash = packed.shared.withUnsafeBytes { bytes in
            var hasher = Hasher()
            hasher.combine(bytes: bytes)
            return hasher.finalize()
        }
        let known = albumAddresses[hash].flatMap { pages[$0].starts(with: packed.shared) ? $0 : nil }
        let shared = known ?? pages.add(packed.shared)
        if known == nil {
            if albumAddresses.count >= Self.maxAlbumAddressCount { albumAddresses = [:] }
            albumAddresses[hash] = shared
        }
        let seconds = Float(track.duration.flatMap { (0...1e9).contains($0) ? $0 : nil } ?? 0)
        let slot = Slot(
            shared: shared, own: pages.add(packed.own), seconds: seconds, shuffleGroupID: ShuffleGroupID(of: track))
        pages.retain(slot.shared)
        pages.retain(slot.own)
        return slot
    }

    /// Shares the pages of `other`, and returns its slots with their page numbers translated.
    private mutating func adopt(_ other: TrackList) -> [Slot] {
        let pageMap = pages.adopt(other.pages)
        return other.slots.map {
            var slot = $0
            slot.shared.page = pageMap[Int($0.shared.page)]
            slot.own.page = pageMap[Int($0.own.page)]
            return slot
        }
    }
}

/// The binary form in which a list crosses process boundaries. It is not a storage format.
///
/// It holds the page count and each page, then six numbers for each slot.
extension TrackList {
    package var packedBytes: [UInt8] {
        var bytes: [UInt8] = []
        bytes.append(number: pages.pages.count)
        for page in pages.pages { bytes.append(field: page) }
        for slot in slots {
            bytes.append(number: Int(slot.shared.page))
            bytes.append(number: Int(slot.shared.offset))
            bytes.append(number: Int(slot.own.page))
            bytes.append(number: Int(slot.own.offset))
            bytes.append(number: Int(slot.seconds.bitPattern))
            bytes.append(number: Int(slot.shuffleGroupID.value))
        }
        return bytes
    }

    /// Decodes untrusted `packedBytes`. Returns nil if they are truncated, or an address or duration is invalid.
    package init?(packedBytes: some Collection<UInt8>) {
        self.init()
        var rest = Array(packedBytes)[...]
        guard let pageCount = rest.takeNumber(), pageCount <= rest.count else { return nil }
        for _ in 0..<pageCount {
            guard let page: Path = rest.takeField() else { return nil }
            _ = pages.add(page: page.bytes)
        }
        func takeWord() -> UInt32? { rest.takeNumber().flatMap(UInt32.init(exactly:)) }
        func takeAddress() -> RecordPages.Address? {
            guard let page = takeWord(), let offset = takeWord(), page < pageCount else { return nil }
            return RecordPages.Address(page: page, offset: offset)
        }
        while !rest.isEmpty {
            guard let shared = takeAddress(), let own = takeAddress(), let bitPattern = takeWord(),
                let group = takeWord(), case let seconds = Float(bitPattern: bitPattern), (0...1e9).contains(seconds)
            else { return nil }
            slots.append(Slot(shared: shared, own: own, seconds: seconds, shuffleGroupID: ShuffleGroupID(value: group)))
            pages.retain(shared)
            pages.retain(own)
        }
    }
}

extension TrackList: Equatable, Codable, ExpressibleByArrayLiteral {
    package init(arrayLiteral tracks: Track...) { self.init(tracks) }
    package init(from decoder: any Decoder) throws { self.init(try [Track](from: decoder)) }

    package func encode(to encoder: any Encoder) throws { try Array(self).encode(to: encoder) }

    package static func == (left: TrackList, right: TrackList) -> Bool { left.elementsEqual(right) }
}

extension Array {
    @inlinable
    package mutating func rearrange(_ range: Range<Int>, as indexes: [Int32]) {
        replaceSubrange(range, with: indexes.map { self[Int($0)] })
    }

    /// Exchanges the part of `range` before `pivot` with the rest of it.
    @inlinable
    package mutating func rotate(in range: Range<Int>, at pivot: Int) {
        let first = range.lowerBound..<pivot
        let second = pivot..<range.upperBound
        let shorter = first.count < second.count ? first : second
        let moved = Array(self[shorter])
        removeSubrange(shorter)
        insert(contentsOf: moved, at: shorter == first ? range.upperBound - moved.count : range.lowerBound)
    }
}
