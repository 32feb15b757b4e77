/// A timing function, which maps an animation's time to its progress. Both run from 0 to 1.
public struct Curve: Sendable {
    let progress: @Sendable (Double) -> Double

    /// Creates a curve from `progress`, which should return 0 at time 0, and 1 at time 1.
    public init(_ progress: @escaping @Sendable (_ time: Double) -> Double) { self.progress = progress }

    /// A curve with constant speed.
    public static let linear = Curve { $0 }
    /// A quadratic curve that starts slowly.
    public static let easeIn = Curve { $0 * $0 }
    /// A quadratic curve that ends slowly.
    public static let easeOut = Curve { $0 * (2 - $0) }
    /// A smoothstep curve, which starts and ends slowly.
    public static let easeInOut = Curve { $0 * $0 * (3 - 2 * $0) }
}
