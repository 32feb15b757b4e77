import TactusUI

extension Metrics {
    /// The factor that scales a design for a 7-inch panel up to a larger screen, or down to a very small one.
    package var zoom: Double {
        let long = max(size.width, size.height)
        let short = min(size.width, size.height)
        return max(min(long / 800, short / 450), min(1, (long * short).squareRoot() / 540))
    }
}
