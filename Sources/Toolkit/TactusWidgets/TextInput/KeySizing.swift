import TactusCore

/// The space of a keyboard and the size that its keys should have, by which layouts are compared.
struct KeySizing {
    /// The factor by which another layout must enlarge the keys to replace the standard one.
    private static let minGain = 1.15

    let area: Size
    let target: Size

    /// Returns the key size of a grid that fills `area`, as a fraction of `target` and at most 1.
    func getKeyScale(columnCount: Int, rowCount: Int) -> Double {
        min(1, area.width / Double(columnCount) / target.width, area.height / Double(rowCount) / target.height)
    }

    /// Returns `standard`, unless its keys are too small and one of `alternatives` reaches the target or `minGain`.
    /// Of equally good alternatives, it returns the first.
    static func choose<Layout>(_ standard: Layout, or alternatives: [Layout], getKeyScale: (Layout) -> Double) -> Layout
    {
        let standardScale = getKeyScale(standard)
        guard standardScale < 1 else { return standard }
        let best = alternatives.map { (layout: $0, scale: getKeyScale($0)) }.max { $0.scale < $1.scale }
        guard let best, best.scale >= min(1, minGain * standardScale) else { return standard }
        return best.layout
    }
}
