import TactusCore
import TactusLocalization
import TactusUI

/// The scrubbing rate as a function of the touch's distance from the track: full, half, quarter, and fine.
struct ScrubSpeeds {
    /// The distance from the track, in millimetres, up to which the rate is 1.
    private static let fullSpeedDistance = 15.0

    /// The height in millimetres of each slower band. Bands shrink on a short panel, so that all are reachable.
    private let bandHeight: Double
    private let fineRate: Double

    init(track: Rect, metrics: Metrics, duration: Double) {
        let millimetre = metrics.points(millimetres: 1)
        let maxDistance = max(track.center.y, metrics.size.height - track.center.y) / millimetre
        bandHeight = ((maxDistance - Self.fullSpeedDistance) / 3).clamped(to: 2...10)
        // The fine rate is at most one second per millimetre, for any duration.
        fineRate = min(0.1, track.width / millimetre / duration)
    }

    func rate(atDistance millimetres: Double) -> Double {
        let bands = (millimetres - Self.fullSpeedDistance) / bandHeight
        return bands <= 0 ? 1 : bands <= 1 ? 0.5 : bands <= 2 ? 0.25 : fineRate
    }

    /// Returns the label of `rate`, or `nil` for full speed.
    static func name(of rate: Double) -> String? {
        switch rate {
        case 1: nil
        case 0.5: tr("½ speed")
        case 0.25: tr("¼ speed")
        default: tr("Fine")
        }
    }
}
