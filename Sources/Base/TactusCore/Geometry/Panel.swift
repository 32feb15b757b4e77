/// The clockwise rotation of the image on the panel. The raw value is in degrees.
public enum Rotation: Int, CaseIterable, Sendable {
    /// The image is not rotated.
    case none = 0
    /// The top of the image is at the right of the panel.
    case quarter = 90
    /// The image is upside down.
    case half = 180
    /// The top of the image is at the left of the panel.
    case threeQuarters = 270

    package var swapsAxes: Bool { self == .quarter || self == .threeQuarters }
}

/// A screen's resolution and physical size, from which points and millimetres are converted to pixels.
public struct Panel: Hashable, Sendable {
    /// The resolution.
    public var pixels: PixelSize
    /// The physical size of the active area, without the bezel.
    public var millimetres: Size
    /// The scale factor of a point, or nil to derive it from `millimetres`.
    public var scale: Double?

    /// Describes a screen. A test can use this to lay views out for any panel.
    public init(pixels: PixelSize, millimetres: Size, scale: Double? = nil) {
        self.pixels = pixels
        self.millimetres = millimetres
        self.scale = scale
    }

    /// The horizontal and vertical pixel densities, which differ if pixels are not square.
    public var pixelsPerMillimetre: Size {
        Size(width: Double(pixels.width) / millimetres.width, height: Double(pixels.height) / millimetres.height)
    }

    /// Returns the panel in the viewer's orientation: width and height are swapped if `rotation` is 90° or 270°.
    public func upright(at rotation: Rotation) -> Panel {
        rotation.swapsAxes ? Panel(pixels: pixels.transposed, millimetres: millimetres.transposed, scale: scale) : self
    }
}
