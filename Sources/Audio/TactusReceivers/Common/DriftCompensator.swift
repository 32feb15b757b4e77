/// A clock drift compensator, which holds the latency at a target by dropping or inserting single frames.
///
/// Samples arrive and leave in bursts, so it uses the average latency, and does nothing while that is within
/// `tolerance`.
struct DriftCompensator {
    private static let averagingSeconds = 4.0
    private static let tolerance = 0.02
    /// The maximum fraction of frames to drop or insert: ten times the typical crystal error.
    private static let maxCorrectionRate = 0.002
    /// The time constant of the correction.
    private static let responseSeconds = 20.0

    private let target: Double
    private var average: Double
    private var pendingFrames = 0.0

    init(target: Double) {
        self.target = target
        average = target
    }

    /// Returns the number of frames to drop from a block of `frames`, or to insert if negative.
    ///
    /// - Parameter delay: The buffered audio in seconds.
    mutating func correction(delay: Double, frames: Int, rate: Int) -> Int {
        average += (delay - average) * min(1, Double(frames) / Double(rate) / Self.averagingSeconds)
        let error = average - target
        let excess = error > 0 ? max(0, error - Self.tolerance) : min(0, error + Self.tolerance)
        pendingFrames +=
            Double(frames) * max(-Self.maxCorrectionRate, min(Self.maxCorrectionRate, excess / Self.responseSeconds))
        let wholeFrames = pendingFrames.rounded(.towardZero)
        pendingFrames -= wholeFrames
        return Int(wholeFrames)
    }

    /// Drops or inserts `correction` frames at even intervals in `samples`, interpolating at each.
    static func apply(correction: Int, to samples: inout [Int32], channels: Int) {
        let frames = samples.count / channels
        let count = abs(correction)
        guard frames > 2 * (count + 1) else { return }
        for step in stride(from: count, to: 0, by: -1) {
            let start = frames * step / (count + 1) * channels
            let interpolated = (start..<start + channels).map { samples[$0 - channels] / 2 + samples[$0] / 2 }
            samples.replaceSubrange(
                (correction > 0 ? start - channels..<start + channels : start..<start), with: interpolated)
        }
    }
}
