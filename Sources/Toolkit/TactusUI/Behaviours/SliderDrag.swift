import TactusCore

/// The state of a drag on a slider, which converts the finger's movement to a fraction of the track.
struct SliderDrag {
    /// The fraction of the track at which the drag began.
    private var start = 0.0
    private var width = 1.0
    private var lastX = 0.0
    /// The distance dragged, in points at full rate. It may exceed the track, so that the thumb returns to the same
    /// spot under the finger.
    private var travel = 0.0
    /// The movement multipliers, which exceed 1 where an off-centre grab would reach the screen's edge before the
    /// track's end.
    private var gain = (left: 1.0, right: 1.0)

    init() {}

    init(from fraction: Double, fingerAt x: Double, trackWidth: Double, metrics: Metrics) {
        start = fraction
        width = max(1, trackWidth)
        lastX = x
        let edge = 1 / metrics.pixelsPerPoint.width
        func gain(needed: Double, available: Double) -> Double { max(1, needed / max(edge, available - edge)) }
        self.gain = (
            gain(needed: start * width, available: x),
            gain(needed: (1 - start) * width, available: metrics.size.width - x)
        )
    }

    /// Returns the fraction of the track for a finger at `x`, which may be outside 0...1.
    ///
    /// - Parameter rate: The factor on the finger's movement, which is below 1 for fine adjustment.
    mutating func move(to x: Double, rate: Double) -> Double {
        // At a reduced `rate`, `travel` is clamped to the track, since undoing an overshoot would take a long drag.
        if rate < 1 { travel = travel.clamped(to: -start * width / gain.left...(1 - start) * width / gain.right) }
        travel += (x - lastX) * rate
        lastX = x
        return start + travel * (travel < 0 ? gain.left : gain.right) / width
    }
}
