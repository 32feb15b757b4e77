import CPixman

/// A reusable solid-colour pixman source, implemented as a repeating 1×1 image. Changing its pixel is much cheaper than
/// creating an image for each layer.
final class SolidSource {
    private let image = pixman_image_create_bits(PIXMAN_a8r8g8b8, 1, 1, nil, 0)

    init() { if let image { pixman_image_set_repeat(image, PIXMAN_REPEAT_NORMAL) } }

    deinit { if let image { pixman_image_unref(image) } }

    /// Returns the pixman image, which has the colour `rgb` and `alpha` until the next call.
    func image(rgb: UInt32, alpha: UInt8) -> OpaquePointer? {
        func premultiplied(_ shift: UInt32) -> UInt32 {
            (((rgb >> shift & 0xFF) * UInt32(alpha) * 257 / 255) >> 8) << shift
        }
        guard let image else { return nil }
        pixman_image_get_data(image).pointee =
            UInt32(alpha) << 24 | premultiplied(16) | premultiplied(8) | premultiplied(0)
        return image
    }
}
