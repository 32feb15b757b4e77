import TactusCore
import TactusLocalization

/// The allowed values of a stepper or a slider: a range, and optionally a step from its lower bound.
struct ValueScale {
    /// The number of key presses that cross a range with no step.
    private static let keyStepCount = 20.0
    /// The reciprocal of the precision to which stepped values are rounded, so that 3 × 0.1 gives 0.3.
    private static let precision = 1e9

    let range: ClosedRange<Double>
    private let step: Double?

    /// - Parameter step: The distance between values. One that is not positive and finite is treated as nil.
    init(range: ClosedRange<Double>, step: Double?) {
        self.range = range
        self.step = step.flatMap { $0 > 0 && $0.isFinite ? $0 : nil }
    }

    /// Returns `value` clamped to `range`, or the lower bound if it is NaN.
    func clamp(_ value: Double) -> Double { value.isNaN ? range.lowerBound : value.clamped(to: range) }

    /// Returns the position of `value` in `range`, from 0 to 1.
    func getFraction(of value: Double) -> Double { ((value - range.lowerBound) / span).clampedToUnit }

    /// Returns the allowed value that is nearest to `fraction` of `range`.
    func getValue(at fraction: Double) -> Double {
        guard fraction < 1 else { return range.upperBound }
        guard let step else { return clamp(range.lowerBound + fraction * span) }
        return getValue(atStep: (fraction * span / step).rounded(), of: step)
    }

    /// Returns the next allowed value above `value` if `direction` is 1, or below it if `direction` is -1.
    func getValue(after value: Double, direction: Int) -> Double {
        guard let step else { return clamp(value + Double(direction) * span / Self.keyStepCount) }
        let stepCount = Self.round((value - range.lowerBound) / step)
        return getValue(atStep: stepCount.rounded(direction > 0 ? .down : .up) + Double(direction), of: step)
    }

    /// Formats `value` with at most two decimals, and with none if it is whole.
    static func format(_ value: Double) -> String {
        value.localized(decimals: value == value.rounded() ? 0 : round(value * 10) == (value * 10).rounded() ? 1 : 2)
    }

    private var span: Double { range.upperBound - range.lowerBound }

    private func getValue(atStep stepCount: Double, of step: Double) -> Double {
        clamp(Self.round(range.lowerBound + stepCount * step))
    }

    private static func round(_ value: Double) -> Double { (value * precision).rounded() / precision }
}
