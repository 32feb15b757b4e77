import Glibc
import TactusCore

/// The distance, duration and curve of momentum scrolling, whose speed decays exponentially.
struct Deceleration {
    /// The seconds in which the speed falls to 1/e.
    private static let inertia = 0.4
    /// The speed, in points a second, at which scrolling ends, so that a list which appears still accepts taps.
    private static let restingSpeed = 30.0
    private static let maxSpeed = 9000.0

    /// The distance in points, with the sign of the velocity.
    let distance: Double
    let duration: Duration
    let curve: Curve
    /// The velocity on reaching `maxDistance`, or zero if the motion stops earlier.
    let finalVelocity: Double

    /// Returns nil if `velocity` is too low, or if `maxDistance`, the distance to the end of the content, is zero.
    init?(velocity: Double, maxDistance: Double) {
        let speed = min(abs(velocity), Self.maxSpeed)
        guard speed > 2 * Self.restingSpeed, maxDistance > 0 else { return nil }
        let (reach, sign) = (speed * Self.inertia, velocity < 0 ? -1.0 : 1)
        let travel = min(maxDistance, reach - Self.restingSpeed * Self.inertia)
        let share = travel / reach
        distance = travel * sign
        duration = Duration(clampingSeconds: -Self.inertia * log(1 - share))
        curve = Curve { (1 - pow(1 - share, $0)) / share }
        finalVelocity = travel == maxDistance ? speed * (1 - share) * sign : 0
    }
}
