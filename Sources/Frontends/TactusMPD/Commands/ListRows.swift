import Glibc

/// The rows of a `list` reply. A row is stored as its values, each followed by a zero byte, so that `memcmp` gives
/// MPD's order.
struct ListRows {
    /// The limit on the rows of one song, whose values in several columns multiply.
    private static let maxCombinationCount = 256

    private var bytes: [UInt8] = []
    private var rows: [Range<Int>] = []
    private var deduplicationThreshold = 50_000

    /// Adds a row for each combination of `columns`, which holds one song's values for each column.
    mutating func add(_ columns: [[String]]) {
        let count = columns.reduce(1) { min($0 * $1.count, Self.maxCombinationCount) }
        for combination in 0..<count {
            let start = bytes.count
            var rest = combination
            for values in columns {
                var value = values[rest % values.count]
                value.withUTF8 { bytes += $0 }
                bytes.append(0)
                rest /= values.count
            }
            rows.append(start..<bytes.count)
        }
        if rows.count > deduplicationThreshold { removeDuplicates() }
    }

    /// Writes the sorted rows with the keys `names`. A value is written only if it or an earlier column differs from
    /// the previous row.
    func write(under names: [String], to connection: MPDConnection) throws {
        let keys = names.map { Array(($0 + ": ").utf8) }
        try bytes.withUnsafeBytes { bytes in
            var previous = 0..<0
            for range in sorted() {
                var start = range.lowerBound
                var commonPrefixLength = 0
                while commonPrefixLength < min(range.count, previous.count),
                    bytes[start + commonPrefixLength] == bytes[previous.lowerBound + commonPrefixLength]
                {
                    commonPrefixLength += 1
                }
                for key in keys {
                    guard let end = bytes[start..<range.upperBound].firstIndex(of: 0) else { break }
                    if end >= range.lowerBound + commonPrefixLength {
                        try connection.write(key, UnsafeRawBufferPointer(rebasing: bytes[start..<end]))
                    }
                    start = end + 1
                }
                previous = range
            }
        }
    }

    private func sorted() -> [Range<Int>] {
        bytes.withUnsafeBytes { bytes in
            guard let base = bytes.baseAddress else { return [] }
            return rows.sorted { left, right in
                let order = memcmp(base + left.lowerBound, base + right.lowerBound, min(left.count, right.count))
                return order == 0 ? left.count < right.count : order < 0
            }
        }
    }

    /// Removes duplicate rows, so that memory grows with the reply and not with the library.
    private mutating func removeDuplicates() {
        let old = bytes
        let ranges = sorted()
        bytes = []
        rows = []
        for range in ranges where rows.last.map({ bytes[$0] }) != old[range] {
            rows.append(bytes.count..<bytes.count + range.count)
            bytes += old[range]
        }
        deduplicationThreshold += rows.count
    }
}
