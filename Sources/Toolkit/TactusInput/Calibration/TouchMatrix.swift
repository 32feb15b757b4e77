import TactusCore

/// An affine map of the unit square, with its six coefficients in libinput's order.
package struct TouchMatrix: Hashable, Sendable {
    package static let identity = TouchMatrix(x: [1, 0, 0], y: [0, 1, 0])

    private let x: SIMD3<Double>
    private let y: SIMD3<Double>

    init(x: SIMD3<Double>, y: SIMD3<Double>) {
        self.x = x
        self.y = y
    }

    /// Returns nil unless `coefficients` are six bounded values that form an invertible matrix.
    package init?(_ coefficients: [Double]) {
        guard coefficients.count == 6, coefficients.allSatisfy({ abs($0) < 100 }) else { return nil }
        self.init(x: SIMD3(coefficients[..<3]), y: SIMD3(coefficients[3...]))
        guard abs(x.x * y.y - x.y * y.x) > 0.01 else { return nil }
    }

    /// Makes the matrix from panel coordinates to those of an image that is rotated by `rotation`.
    package init(uprightAt rotation: Rotation) {
        switch rotation {
        case .none: self = .identity
        case .quarter: self.init(x: [0, 1, 0], y: [-1, 0, 1])
        case .half: self.init(x: [-1, 0, 1], y: [0, -1, 1])
        case .threeQuarters: self.init(x: [0, -1, 1], y: [1, 0, 0])
        }
    }

    /// Makes the inverse of `init(uprightAt:)`, from the rotated image's coordinates to the panel's.
    package init(panelAt rotation: Rotation) {
        self.init(uprightAt: Rotation(rawValue: 360 - rotation.rawValue) ?? .none)
    }

    package var coefficients: [Double] { [x.x, x.y, x.z, y.x, y.y, y.z] }

    /// The rotation whose `init(uprightAt:)` matrix approximates this one, or nil if none does, as for a reflection.
    package var rotation: Rotation? {
        Rotation.allCases.first { rotation in
            let turn = TouchMatrix(uprightAt: rotation)
            return (turn.x.x * x.x + turn.x.y * x.y) > 0.5 && (turn.y.x * y.x + turn.y.y * y.y) > 0.5
        }
    }

    package func callAsFunction(_ point: Point) -> Point {
        Point(x: x.x * point.x + x.y * point.y + x.z, y: y.x * point.x + y.y * point.y + y.z)
    }
}
