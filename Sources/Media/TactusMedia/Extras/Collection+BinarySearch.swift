extension RandomAccessCollection {
    /// Returns the first index at which `predicate` holds, or `endIndex`, by binary search. The elements for which it
    /// holds must form a suffix.
    package func partitioningIndex(where predicate: (Element) -> Bool) -> Index {
        var lower = startIndex
        var remaining = count
        while remaining > 0 {
            let half = remaining / 2
            let middle = index(lower, offsetBy: half)
            if predicate(self[middle]) {
                remaining = half
            } else {
                lower = index(after: middle)
                remaining -= half + 1
            }
        }
        return lower
    }
}
