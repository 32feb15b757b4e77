extension Comparable {
    package func clamped(to range: ClosedRange<Self>) -> Self { min(max(self, range.lowerBound), range.upperBound) }
}

extension Int {
    /// Rounds `value` to the nearest integer without trapping: NaN gives 0, and the result is clamped to ±9e18.
    package init(rounding value: Double) {
        self = value.isNaN ? 0 : Int(value.rounded().clamped(to: -9e18...9e18))
    }
}
