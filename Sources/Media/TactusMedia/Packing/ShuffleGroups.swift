/// The ranges of a track list that a shuffle keeps contiguous and in order: audiobooks, and optionally classical works.
/// Each `order` parameter is a play order, as an array of indexes into the list.
package struct ShuffleGroups {
    private let tracks: TrackList
    private let keepsWorks: Bool

    package init(in tracks: TrackList, keepingWorks: Bool) {
        self.tracks = tracks
        keepsWorks = keepingWorks
    }

    package func group(around index: Int) -> Range<Int> {
        isGrouped(index) ? tracks.group(around: index) : index..<index + 1
    }

    /// Reorders `order` from `start` on, so that each group follows its first track. The rest of a group that was
    /// interrupted at `start` comes first.
    package func makeContiguous(_ order: inout [Int32], from start: Int = 0) {
        guard start < order.count, tracks.indices.contains(where: continuesGroup) else { return }
        let tail = order[start...].map(Int.init)
        var isPending = [Bool](repeating: false, count: tracks.count)
        for index in tail { isPending[index] = true }
        order.removeLast(tail.count)
        func append(from first: Int) {
            for index in first..<tracks.count {
                guard isPending[index], index == first || continuesGroup(index) else { return }
                isPending[index] = false
                order.append(Int32(index))
            }
        }
        if let next = order.last.map({ Int($0) + 1 }), next < tracks.count, continuesGroup(next) { append(from: next) }
        for index in tail where !(continuesGroup(index) && isPending[index - 1]) { append(from: index) }
    }

    /// Moves the group that contains the track `index` to just after the first `count` elements of `order`.
    package func moveGroup(_ index: Int, after count: Int, in order: inout [Int32]) {
        let group = group(around: index)
        let insertionIndex = count - order[..<count].count { group.contains(Int($0)) }
        let parts = order.filter { group.contains(Int($0)) }.sorted()
        order.removeAll { group.contains(Int($0)) }
        order.insert(contentsOf: parts, at: insertionIndex)
    }

    private func isGrouped(_ index: Int) -> Bool {
        tracks.shuffleGroupID(at: index).isBook || keepsWorks && tracks.shuffleGroupID(at: index).isWork
    }

    /// Returns whether the track at `index` is in the same group as the track before it.
    private func continuesGroup(_ index: Int) -> Bool {
        index > 0 && isGrouped(index) && tracks.shuffleGroupID(at: index) == tracks.shuffleGroupID(at: index - 1)
    }
}
