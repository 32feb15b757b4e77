import TactusCore

/// A decoded, opaque image. Each pixel is `0xFFRRGGBB`, and rows have no padding.
package struct Picture: Equatable, Sendable {
    /// The background colour for the transparent areas of a picture file.
    package static let matte: UInt32 = 0xFF20_2020

    package let size: PixelSize
    package let pixels: [UInt32]

    package init?(size: PixelSize, pixels: [UInt32]) {
        let (area, overflow) = size.width.multipliedReportingOverflow(by: size.height)
        guard size.width > 0, size.height > 0, !overflow, pixels.count == area else { return nil }
        self.size = size
        self.pixels = pixels
    }
}
