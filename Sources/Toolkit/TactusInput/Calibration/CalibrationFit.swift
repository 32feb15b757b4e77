import TactusCore

/// A least-squares fit of the affine matrix that maps raw touch positions to their calibration targets.
package struct CalibrationFit {
    package struct Sample {
        /// The touched position, from 0 to 1 over the device's range.
        package let raw: Point
        /// The target position, from 0 to 1 over the unrotated panel.
        package let target: Point

        package init(raw: Point, target: Point) {
            self.raw = raw
            self.target = target
        }
    }

    /// The largest accepted `error` in millimetres, unless 1% of the panel's diagonal is larger.
    private static let tolerance = 2.5

    package let matrix: TouchMatrix
    /// The farthest that any sample falls from its target, in millimetres.
    package let error: Double

    /// Fits at least four `samples` (any three fit exactly). Throws if they are collinear or `error` is too large.
    package init(_ samples: [Sample], panel millimetres: Size) throws(TactusError) {
        guard samples.count > 3, let matrix = TouchMatrix(Self.fit(samples, to: \.x) + Self.fit(samples, to: \.y))
        else {
            throw TactusError("the touches were all in one place or on one line")
        }
        self.matrix = matrix
        error =
            samples.map { matrix($0.raw) - $0.target }
            .map { Point(x: $0.x * millimetres.width, y: $0.y * millimetres.height).length }.max() ?? 0
        guard error <= max(Self.tolerance, Point(x: millimetres.width, y: millimetres.height).length / 100) else {
            throw TactusError("the touches disagree by \(error.formatted(decimals: 1)) mm")
        }
    }

    /// Least squares for one coordinate: `target = a·x + b·y + c`.
    private static func fit(_ samples: [Sample], to coordinate: (Point) -> Double) -> [Double] {
        func mean(_ value: (Sample) -> Double) -> Double { samples.map(value).reduce(0, +) / Double(samples.count) }
        let centre = Point(x: mean { $0.raw.x }, y: mean { $0.raw.y })
        func covariance(_ first: (Point) -> Double, _ second: (Sample) -> Double) -> Double {
            mean { first($0.raw - centre) * second($0) }
        }
        let xx = covariance(\.x) { $0.raw.x }
        let xy = covariance(\.x) { $0.raw.y }
        let yy = covariance(\.y) { $0.raw.y }
        let xt = covariance(\.x) { coordinate($0.target) }
        let yt = covariance(\.y) { coordinate($0.target) }
        let determinant = xx * yy - xy * xy
        let a = (xt * yy - yt * xy) / determinant
        let b = (yt * xx - xt * xy) / determinant
        return [a, b, mean { coordinate($0.target) } - a * centre.x - b * centre.y]
    }
}
