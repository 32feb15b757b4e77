import TactusCore

extension Point {
    /// Returns point `index` of the R2 low-discrepancy sequence, which covers the unit square evenly from its centre.
    static func makeScattered(index: Int) -> Point {
        Point(
            x: (0.5 + Double(index) * 0.7548776662).truncatingRemainder(dividingBy: 1),
            y: (0.5 + Double(index) * 0.5698402910).truncatingRemainder(dividingBy: 1))
    }
}
