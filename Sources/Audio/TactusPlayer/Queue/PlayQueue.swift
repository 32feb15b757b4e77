import TactusCore
import TactusMedia
import TactusPlayerAPI

/// The play queue: its entries in list order and, while shuffled, a separate play order. Callers validate indexes.
///
/// An `index` refers to the list, and an `orderIndex` to the play order. No edit unpacks a track or hashes an id, so
/// each is a few passes over arrays of integers.
struct PlayQueue: Sendable {
    static let maxCount = 500_000

    private(set) var entries = QueueEntries()
    private(set) var version = 1
    private(set) var lastID = 0
    private(set) var orderVersion = 0
    /// Whether shuffle keeps the movements of a work adjacent and in order. The parts of an audiobook always are.
    var keepsWorks = true
    /// The id of the last entry added with `playsNext`. Entries added later are shuffled in only after it.
    private var lastPlayNextID: Int?
    private let listIndexCache = IndexCache<Int>()
    private let orderIndexCache = IndexCache<Int32>()

    init() {}

    /// Restores a saved queue. Fails if `ids` are not unique, or do not match `tracks` and `shuffledOrder`.
    init?(restoring tracks: TrackList, ids: [Int], shuffledOrder: [Int]?) {
        guard ids.count <= Self.maxCount, ids.count == tracks.count, ids.allSatisfy((1..<1 << 48).contains) else {
            return nil
        }
        func sortedIndexes(_ ids: [Int]) -> [Int32] { (0..<Int32(ids.count)).sorted { ids[Int($0)] < ids[Int($1)] } }
        let byID = sortedIndexes(ids)
        guard zip(byID, byID.dropFirst()).allSatisfy({ ids[Int($0)] != ids[Int($1)] }) else { return nil }
        if let shuffledOrder {
            guard shuffledOrder.count == ids.count else { return nil }
            var order = byID
            for (orderIndex, index) in zip(sortedIndexes(shuffledOrder), byID) {
                guard shuffledOrder[Int(orderIndex)] == ids[Int(index)] else { return nil }
                order[Int(orderIndex)] = index
            }
            shuffled = order
        }
        entries.ids = ids
        entries.tracks = tracks
        lastID = ids.max() ?? 0
        markChanged(entries.indices)
    }

    var isShuffled: Bool { shuffled != nil }

    private(set) var shuffled: [Int32]? {
        get { entries.shuffled }
        set {
            entries.shuffled = newValue
            orderVersion += 1
        }
    }

    private var groups: ShuffleGroups { ShuffleGroups(in: entries.tracks, keepingWorks: keepsWorks) }

    func index(of id: Int) -> Int? { listIndexCache.index(of: id, in: entries.ids) }
    func entry(_ id: Int) -> QueueEntry? { index(of: id).map { entries[$0] } }

    // MARK: Play order

    var first: QueueEntry? { entries.isEmpty ? nil : entries[index(atOrderIndex: 0)] }

    /// Returns the entry `offset` positions after the entry `id` in play order.
    func entry(_ offset: Int, from id: Int, wrapping: Bool) -> QueueEntry? {
        guard let orderIndex = orderIndex(of: id).map({ $0 + offset }), wrapping || entries.indices.contains(orderIndex)
        else {
            return nil
        }
        let wrapped = (orderIndex % entries.count + entries.count) % entries.count
        let index = index(atOrderIndex: wrapped)
        listIndexCache.store(entries.ids[index], at: index)
        orderIndexCache.store(Int32(index), at: wrapped)
        return entries[index]
    }

    /// Returns the first entry after `id` in play order whose list index is outside `range`.
    func entry(after id: Int, outside range: Range<Int>, wrapping: Bool) -> QueueEntry? {
        guard let start = orderIndex(of: id) else { return nil }
        let isOutside = { !range.contains(index(atOrderIndex: $0)) }
        let orderIndex =
            (start..<entries.count).first(where: isOutside) ?? (0..<(wrapping ? start : 0)).first(where: isOutside)
        return orderIndex.map { entries[index(atOrderIndex: $0)] }
    }

    /// Generates a new random order that starts with the entry `leader`, or discards the order if `isOn` is false.
    mutating func setShuffled(_ isOn: Bool, leader: Int?) {
        shuffled = isOn ? makeShuffledOrder(entries.indices, leader: leader) : nil
        lastPlayNextID = nil
        sortByPriority(after: leader)
    }

    /// Reshuffles for the next repeat cycle as playback moves from the entry `old` to `new`. Returns false if that move
    /// is not at the end of a cycle.
    ///
    /// The successor of the current entry is decoded ahead and must not change, so there are two steps: the cycle's
    /// first entry is chosen when the last entry starts, and the others when that first entry starts.
    mutating func reshuffleForNextRound(movingFrom old: Int, to new: Int) -> Bool {
        let last = entries.count - 1
        guard isShuffled, last >= 2, let from = orderIndex(of: old), let to = orderIndex(of: new) else { return false }
        var random = SeededRandom()
        if (from, to) == (last - 1, last) {
            let first = groups.group(around: index(atOrderIndex: .random(in: 0..<last, using: &random))).lowerBound
            if let orderIndex = orderIndex(of: entries.ids[first]), orderIndex < last {
                shuffled?.swapAt(0, orderIndex)
            }
        } else if (from, to) == (last, 0), var order = shuffled {
            order[1...].shuffle(using: &random)
            groups.makeContiguous(&order, from: 1)
            shuffled = order
            lastPlayNextID = nil
        } else {
            return false
        }
        return true
    }

    /// Moves `id` directly after `current` in the shuffled order, so that jumping to it skips no unplayed entry.
    mutating func bringForward(_ id: Int, toFollow current: Int?) {
        guard id != current, let index = index(of: id), var order = shuffled else { return }
        // `id` goes after the remaining parts of the current book or work, so that they do not play later alone.
        let rest = current.flatMap(self.index).map(groups.group) ?? 0..<0
        let count = order[orderIndex(after: current)...].prefix { rest.contains(Int($0)) }.endIndex
        groups.moveGroup(index, after: count, in: &order)
        shuffled = order
    }

    mutating func reorder(_ orderIndex: Int, to target: Int) {
        guard let index = shuffled?.remove(at: orderIndex) else { return move(orderIndex..<orderIndex + 1, to: target) }
        shuffled?.insert(index, at: target)
    }

    mutating func setPriority(_ priority: UInt8, of ranges: [Range<Int>], current: Int?) {
        var raised: Set<Int32> = []
        for range in ranges {
            for index in range {
                let old = entries.priorities[entries.ids[index]] ?? 0
                if priority > old, entries.ids[index] != current { raised.insert(Int32(index)) }
                entries.priorities[entries.ids[index]] = priority == 0 ? nil : priority
            }
            markChanged(range)
        }
        // An entry that has already played is queued again when its priority rises.
        if let order = shuffled {
            let next = orderIndex(after: current)
            var newOrder: [Int32] = order[..<next].filter { !raised.contains($0) }
            newOrder += order[next...]
            newOrder += order[..<next].filter(raised.contains)
            shuffled = newOrder
        }
        sortByPriority(after: current)
    }

    private mutating func sortByPriority(after current: Int?) {
        guard !entries.priorities.isEmpty, let order = shuffled else { return }
        let next = orderIndex(after: current)
        let priority = { [entries] (index: Int32) in entries.priorities[entries.ids[Int(index)]] ?? 0 }
        let prioritized = order[next...].filter { priority($0) > 0 }.sorted { priority($0) > priority($1) }
        let others: [Int32] = order[next...].filter { priority($0) == 0 }
        shuffled = Array(order[..<next]) + prioritized + others
    }

    private func makeShuffledOrder(_ range: Range<Int>, leader: Int?) -> [Int32] {
        var order = (Int32(range.lowerBound)..<Int32(range.upperBound)).quicklyShuffled()
        groups.makeContiguous(&order)
        if let index = leader.flatMap(index), range.contains(index) { groups.moveGroup(index, after: 0, in: &order) }
        return order
    }

    private func index(atOrderIndex orderIndex: Int) -> Int { entries.index(atOrderIndex: orderIndex) }

    func orderIndex(of id: Int) -> Int? {
        guard let shuffled else { return index(of: id) }
        return index(of: id).flatMap { orderIndexCache.index(of: Int32($0), in: shuffled) }
    }

    private func orderIndex(after id: Int?) -> Int { id.flatMap(orderIndex).map { $0 + 1 } ?? 0 }

    // MARK: Editing

    /// Inserts `tracks` at the list `index`.
    ///
    /// - Parameter playsNext: Whether they follow `current` in the shuffled order too, instead of being shuffled among
    ///   the unplayed entries.
    mutating func insert(_ tracks: TrackList, at index: Int, current: Int?, playsNext: Bool = false) {
        let (next, playNextEnd) = isShuffled ? (orderIndex(after: current), orderIndex(after: lastPlayNextID)) : (0, 0)
        let start = Int32(index)
        let count = Int32(tracks.count)
        if index < entries.count { renumber { $0 < start ? $0 : $0 + count } }
        entries.ids.insert(contentsOf: lastID + 1..<lastID + 1 + tracks.count, at: index)
        entries.tracks.insert(contentsOf: tracks, at: index)
        lastID += tracks.count
        markChanged(index..<entries.count)

        guard var order = shuffled.take() else { return }
        order.insert(contentsOf: start..<start + count, at: playsNext ? next : order.count)
        if !playsNext {
            var random = SeededRandom()
            for end in order.indices.suffix(tracks.count) {
                order.swapAt(end, .random(in: max(next, playNextEnd)...end, using: &random))
            }
            groups.makeContiguous(&order, from: max(next, playNextEnd))
        } else if playNextEnd <= next {
            lastPlayNextID = lastID
        }
        shuffled = order
        if !playsNext { sortByPriority(after: current) }
    }

    mutating func retag(at index: Int, as track: Track) {
        entries.tracks.replaceSubrange(index..<index + 1, with: [track])
        markChanged(index..<index + 1)
    }

    mutating func remove(_ range: Range<Int>) {
        let start = Int32(range.lowerBound)
        let end = Int32(range.upperBound)
        shuffled?.removeAll { $0 >= start && $0 < end }
        renumber { $0 < start ? $0 : $0 - (end - start) }
        if range.count == entries.count {
            let order = shuffled
            entries = QueueEntries()
            shuffled = order
        } else {
            if !entries.priorities.isEmpty { for id in entries.ids[range] { entries.priorities[id] = nil } }
            entries.ids.removeSubrange(range)
            entries.tracks.replaceSubrange(range, with: [])
        }
        markChanged(range.lowerBound..<entries.count)
    }

    /// Moves the entries in `range` so that the first has the list `index`.
    mutating func move(_ range: Range<Int>, to index: Int) {
        let affected = min(range.lowerBound, index)..<max(range.upperBound, index + range.count)
        let pivot = index < range.lowerBound ? range.lowerBound : range.upperBound
        let start = Int32(affected.lowerBound)
        let middle = Int32(pivot)
        let end = Int32(affected.upperBound)
        renumber { $0 < start || $0 >= end ? $0 : $0 < middle ? $0 + (end - middle) : $0 - (middle - start) }
        entries.ids.rotate(in: affected, at: pivot)
        entries.tracks.rotate(in: affected, at: pivot)
        markChanged(affected)
    }

    /// Shuffles the list within `range`. The entry `current` is placed first, so that all the others follow it.
    mutating func shuffleEntries(_ range: Range<Int>, current: Int?) {
        let mixed = makeShuffledOrder(range, leader: current)
        if isShuffled {
            var moved = Array(0..<Int32(entries.count))
            for (new, old) in zip(range, mixed) { moved[Int(old)] = Int32(new) }
            renumber { moved[Int($0)] }
        }
        entries.ids.rearrange(range, as: mixed)
        entries.tracks.rearrange(range, as: mixed)
        markChanged(range)
    }

    /// Restores the entries of `earlier` as a new version, in which every entry counts as moved.
    mutating func revert(to earlier: PlayQueue) {
        entries = earlier.entries
        lastPlayNextID = earlier.lastPlayNextID
        markChanged(entries.indices)
    }

    private mutating func renumber(_ newIndex: (Int32) -> Int32) { shuffled = shuffled?.map(newIndex) }

    /// Increments `version` and assigns it to the entries in `range`, which must reach the end if the length changed.
    private mutating func markChanged(_ range: Range<Int>) {
        version += 1
        let old = range.lowerBound..<(range.upperBound == entries.count ? entries.versions.count : range.upperBound)
        entries.versions.replaceSubrange(old, with: repeatElement(UInt32(clamping: version), count: range.count))
    }
}
