import TactusCore

/// The parts of a frame that must be painted again, as a few rectangles.
package struct Damage {
    private static let rectangleLimit = 12
    /// The most pixels that merging two rectangles may add. It approximates the fixed cost of one rectangle.
    private static let slack = 1024

    package private(set) var rectangles: [PixelRect] = []

    /// Computes the areas in which painting `new` may differ from painting `old`.
    ///
    /// Layers that are in both lists in the same order cause no damage, so views need not track dirty regions.
    package init(from old: [Layer], to new: [Layer]) {
        var unmatched = old[...]
        for layer in new {
            guard let match = unmatched.firstIndex(of: layer) else {
                add(layer.clip)
                continue
            }
            for gone in unmatched[..<match] { add(gone.clip) }
            unmatched = unmatched[(match + 1)...]
        }
        for gone in unmatched { add(gone.clip) }
    }

    private mutating func add(_ rect: PixelRect) {
        guard !rect.isEmpty else { return }
        var nearest: (index: Int, waste: Int)?
        for (index, other) in rectangles.enumerated() {
            let joined = other.union(rect)
            if joined == other { return }
            let waste = joined.area - other.area - rect.area
            if waste < nearest?.waste ?? .max { nearest = (index, waste) }
        }
        guard let nearest, nearest.waste <= Self.slack || rectangles.count == Self.rectangleLimit else {
            return rectangles.append(rect)
        }
        add(rectangles.remove(at: nearest.index).union(rect))
    }
}
