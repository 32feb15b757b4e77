/// One event of one finger, after calibration and rotation.
public struct TouchEvent: Hashable, Sendable {
    /// A stage in the life cycle of a touch.
    public enum Phase: String, Sendable {
        /// Touch-down, movement and release.
        case down, move, up
        /// The touch was cancelled, for example because its device was unplugged. It must trigger no action.
        case cancel
    }

    /// The stage of the touch that this event reports.
    public var phase: Phase
    /// The identifier of the finger among those that are down.
    public var finger: Int
    /// The position in pixels, after rotation.
    public var position: Point

    /// Creates an event at `position` in pixels, for example for a test to pass to a window.
    public init(_ phase: Phase, finger: Int = 0, at position: Point) {
        self.phase = phase
        self.finger = finger
        self.position = position
    }
}
