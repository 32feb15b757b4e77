import TactusCore

/// A filter that ignores the second tap of a double tap, after the first has put another control under the finger.
struct DoubleTapGuard {
    private static let time = Duration.milliseconds(400)
    /// The distance within which a second tap is ignored, in millimetres.
    private static let radius = 6.0

    /// The position of the finger that is lifting, while that event is being delivered.
    var liftPosition: Point?
    private var guarded: (position: Point, until: Duration)?

    mutating func arm(at now: Duration) { if let liftPosition { guarded = (liftPosition, now + Self.time) } }

    /// Returns whether to ignore a touch at `position`. At most one touch is ignored, so a deliberate retry always
    /// works.
    mutating func shouldIgnore(_ position: Point, at now: Duration, metrics: Metrics) -> Bool {
        guard let guarded = guarded.take() else { return false }
        return now < guarded.until && (position - guarded.position).length < metrics.points(millimetres: Self.radius)
    }

    mutating func disarm() { guarded = nil }
}
