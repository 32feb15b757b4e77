import TactusCore

/// The mapping from raw contacts to screen pixels, which applies the calibration and then the rotation.
package struct TouchMapping {
    private let calibration: Calibration
    private let rotation: Rotation
    private let upright: PixelSize

    package init(calibration: Calibration, rotation: Rotation, upright: PixelSize) {
        self.calibration = calibration
        self.rotation = rotation
        self.upright = upright
    }

    /// Returns the pixel of `contact`, clamped to the screen, since a touch panel extends beyond its picture.
    package func pixel(of contact: Contact) -> Point {
        let normalizedPosition = normalizedPosition(of: contact)
        let width = Double(upright.width)
        let height = Double(upright.height)
        return Point(
            x: (normalizedPosition.x * width).clamped(to: 0...width - 0.01),
            y: (normalizedPosition.y * height).clamped(to: 0...height - 0.01))
    }

    private func normalizedPosition(of contact: Contact) -> Point {
        let turn = TouchMatrix(uprightAt: rotation)
        if let saved = calibration.matrices[contact.device.name] { return turn(saved(contact.position)) }
        // Panel guides add a udev matrix that rotates touches. If it matches `rotation`, `turn` would rotate twice.
        let udev = contact.device.udevMatrix
        return udev.rotation == rotation ? udev(contact.position) : turn(udev(contact.position))
    }
}
