import TactusCore

/// Performance statistics of the most recent frames.
package struct FrameStatistics {
    /// The last `length` samples of one metric.
    package struct Series {
        private static let length = 120
        private var values: [Double] = []

        package var latest: Double? { values.last }

        /// Returns the quantile at `fraction` (0.5 is the median, 1 the maximum), or nil without samples.
        package func quantile(_ fraction: Double) -> Double? {
            values.isEmpty ? nil : values.sorted()[Int(rounding: Double(values.count - 1) * fraction)]
        }

        mutating func add(_ value: Double) {
            if values.count == Self.length { values.removeFirst() }
            values.append(value)
        }
    }

    /// The total number of frames presented.
    package internal(set) var frames = 0
    /// The milliseconds from the start of a frame until its pixels are in the display's buffer.
    package internal(set) var frameTime = Series()
    /// The milliseconds from a touch's kernel timestamp to the page flip that shows it.
    package internal(set) var touchToFlip = Series()
    /// The share of the screen that a frame changed, in percent.
    package internal(set) var damage = Series()
}
