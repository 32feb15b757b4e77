/// The lengths of a list's rows along its scrolling axis, where they differ, with the running total for each row.
struct RowLengths {
    /// The offset of each row from the first, and finally the total length.
    private var offsets = [0.0]
    /// Whether each row's length comes from measuring its cells.
    private var measuredRowFlags: [Bool] = []

    var rowCount: Int { measuredRowFlags.count }

    mutating func appendRow(length: Double, isMeasured: Bool) {
        offsets.append(offsets[rowCount] + length)
        measuredRowFlags.append(isMeasured)
    }

    func isMeasured(row: Int) -> Bool { row < rowCount && measuredRowFlags[row] }

    func offset(ofRow row: Int) -> Double { offsets[min(row, rowCount)] }

    func length(ofRow row: Int) -> Double { offset(ofRow: row + 1) - offset(ofRow: row) }

    /// Adds `change` to the length of `row`, which moves all later rows.
    mutating func resize(row: Int, by change: Double) {
        for later in row + 1...rowCount { offsets[later] += change }
    }

    /// Returns the last row that starts at or before `offset`, or `rowCount` past the end.
    func row(at offset: Double) -> Int {
        var candidates = 0...rowCount
        while candidates.count > 1 {
            let middle = (candidates.lowerBound + candidates.upperBound + 1) / 2
            candidates = offsets[middle] <= offset ? middle...candidates.upperBound : candidates.lowerBound...middle - 1
        }
        return candidates.lowerBound
    }
}
