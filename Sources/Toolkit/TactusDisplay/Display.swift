import TactusCore

/// A destination for frames: a KMS connector, a framebuffer device, or memory.
package protocol Display: AnyObject {
    var output: DisplayOutput { get }
    /// A description of the interface and format, such as `atomic KMS, XRGB8888`.
    var method: String { get }
    /// Whether the last presented frame has yet to reach the screen. No frame may be presented meanwhile.
    var isFlipping: Bool { get }
    /// Called when `isFlipping` turns false.
    var onFlip: () -> Void { get set }

    /// Shows `frame`, of which only `damage` differs from the frame presented before.
    func present(_ frame: Frame, damage: [PixelRect]) throws(SystemError)
    /// Called after a hotplug event that may have connected or disconnected other outputs.
    func outputsChanged()
}

extension Display {
    package func outputsChanged() {}
}

/// A rendered image in the viewer's orientation, and the rotation to apply when it is copied to the panel.
package struct Frame {
    package let pixels: any PixelSource
    package let rotation: Rotation

    package init(_ pixels: any PixelSource, rotation: Rotation) {
        self.pixels = pixels
        self.rotation = rotation
    }
}
