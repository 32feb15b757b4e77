/// An unowned view of 32-bit pixels in the format `0xAARRGGBB`.
package struct PixelView {
    package let base: UnsafeMutablePointer<UInt32>
    package let size: PixelSize
    /// The distance between rows, in pixels.
    package let stride: Int

    package init(base: UnsafeMutablePointer<UInt32>, size: PixelSize, stride: Int) {
        self.base = base
        self.size = size
        self.stride = stride
    }

    package subscript(x: Int, y: Int) -> UInt32 {
        get { base[y * stride + x] }
        nonmutating set { base[y * stride + x] = newValue }
    }
}

/// An image whose pixels are produced on demand, a band at a time.
package protocol PixelSource {
    var size: PixelSize { get }

    /// Calls `body` with each band of `area` (within `size`), from top to bottom. The pixels must not escape `body`.
    func read(_ area: PixelRect, _ body: (_ band: PixelRect, PixelView) -> Void)
}

extension PixelView: PixelSource {
    package func read(_ area: PixelRect, _ body: (PixelRect, PixelView) -> Void) {
        body(area, PixelView(base: base + area.y * stride + area.x, size: area.size, stride: stride))
    }
}
