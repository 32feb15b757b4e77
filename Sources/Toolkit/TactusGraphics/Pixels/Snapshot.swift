import CPango
import TactusCore

/// A `Sendable` copy of a surface's pixels, so that a screenshot can be encoded on another thread.
public struct Snapshot: Equatable, Sendable {
    /// The width and the height.
    public let size: PixelSize
    /// The pixels in row-major order, as `0xRRGGBB`. The top byte is unspecified.
    public let pixels: [UInt32]

    package init(of surface: Surface) {
        size = surface.size
        pixels = Array(UnsafeBufferPointer(start: surface.pixels.base, count: size.width * size.height))
    }

    /// The colour of one pixel, which must lie within the picture.
    public subscript(x: Int, y: Int) -> Color { Color(hex: pixels[y * size.width + x]) }

    /// Returns the image encoded as PNG.
    public func png() -> [UInt8] {
        var bytes: [UInt8] = []
        Surface(size: size, pixels: pixels).withCairoSurface { surface in
            withUnsafeMutablePointer(to: &bytes) { output in
                let write: cairo_write_func_t = { output, data, count in
                    output?.assumingMemoryBound(to: [UInt8].self).pointee += UnsafeBufferPointer(
                        start: data, count: Int(count))
                    return CAIRO_STATUS_SUCCESS
                }
                _ = cairo_surface_write_to_png_stream(surface, write, output)
            }
        }
        return bytes
    }
}

extension Surface {
    /// Decodes a PNG file that ships with the program. Returns nil if `bytes` is not valid PNG.
    public convenience init?(png bytes: [UInt8]) {
        let read: cairo_read_func_t = { input, data, count in
            guard let rest = input?.assumingMemoryBound(to: ArraySlice<UInt8>.self), rest.pointee.count >= count else {
                return CAIRO_STATUS_READ_ERROR
            }
            _ = UnsafeMutableBufferPointer(start: data, count: Int(count)).update(from: rest.pointee)
            rest.pointee = rest.pointee.dropFirst(Int(count))
            return CAIRO_STATUS_SUCCESS
        }
        var rest = bytes[...]
        let decoded = withUnsafeMutablePointer(to: &rest) { cairo_image_surface_create_from_png_stream(read, $0) }
        defer { cairo_surface_destroy(decoded) }
        guard cairo_surface_status(decoded) == CAIRO_STATUS_SUCCESS else { return nil }
        let width = cairo_image_surface_get_width(decoded)
        let height = cairo_image_surface_get_height(decoded)
        self.init(
            size: PixelSize(width: Int(width), height: Int(height)),
            format: cairo_image_surface_get_format(decoded) == CAIRO_FORMAT_RGB24 ? .opaque : .translucent)
        draw { pen in
            cairo_set_source_surface(pen.context, decoded, 0, 0)
            cairo_paint(pen.context)
        }
    }
}
