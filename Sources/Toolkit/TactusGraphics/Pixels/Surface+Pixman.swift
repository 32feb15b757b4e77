import CPixman
import TactusCore

extension Surface {
    /// Composites into `area`. The source and the mask both have their top left corner at that of `frame`.
    func composite(
        _ operation: pixman_op_t, _ source: OpaquePointer?, through mask: OpaquePointer? = nil, at frame: PixelRect,
        in area: PixelRect
    ) {
        guard let source, let image else { return }
        let x = Int32(clamping: area.x - frame.x)
        let y = Int32(clamping: area.y - frame.y)
        pixman_image_composite32(
            operation, source, mask, image, x, y, x, y, Int32(clamping: area.x), Int32(clamping: area.y),
            Int32(clamping: area.width), Int32(clamping: area.height))
    }

    /// Calls `body` with this surface as a source scaled to `target`, with bilinear filtering unless `roughly`.
    func withImage(stretchedTo target: PixelSize, roughly: Bool = false, _ body: (OpaquePointer?) -> Void) {
        guard let image, target != size else { return body(image) }
        var transform = pixman_transform()
        pixman_transform_init_scale(
            &transform, Int32(clamping: size.width << 16 / max(1, target.width)),
            Int32(clamping: size.height << 16 / max(1, target.height)))
        pixman_image_set_transform(image, &transform)
        pixman_image_set_filter(image, roughly ? PIXMAN_FILTER_NEAREST : PIXMAN_FILTER_BILINEAR, nil, 0)
        pixman_image_set_repeat(image, PIXMAN_REPEAT_PAD)
        body(image)
        pixman_image_set_repeat(image, PIXMAN_REPEAT_NONE)
        pixman_image_set_filter(image, PIXMAN_FILTER_NEAREST, nil, 0)
        pixman_image_set_transform(image, nil)
    }

    /// Calls `body` with an A8 mask of constant `level`. pixman's NEON scaling supports that, but not a solid mask.
    static func withMask(level: UInt8, size: PixelSize, _ body: (OpaquePointer) -> Void) {
        var row = [UInt32](repeating: UInt32(level) * 0x0101_0101, count: size.width / 4 + 1)
        row.withUnsafeMutableBufferPointer { row in
            // With a stride of zero, every row is the first.
            let width = Int32(clamping: size.width)
            let height = Int32(clamping: size.height)
            guard let mask = pixman_image_create_bits(PIXMAN_a8, width, height, row.baseAddress, 0) else { return }
            body(mask)
            pixman_image_unref(mask)
        }
    }

    /// Returns the image scaled to `target`. A large reduction is made in halving steps, so that every pixel
    /// contributes.
    public func scaled(to target: PixelSize) -> Surface {
        guard target != size, target.width > 0, target.height > 0 else { return self }
        let step = PixelSize(
            width: max(target.width, (size.width + 1) / 2), height: max(target.height, (size.height + 1) / 2))
        let result = Surface(size: step, format: format)
        withImage(stretchedTo: result.size) {
            result.composite(PIXMAN_OP_SRC, $0, at: result.bounds, in: result.bounds)
        }
        return step == target || result.size != step ? result : result.scaled(to: target)
    }

    /// Returns a centred crop of the size `part`.
    package func middle(_ part: PixelSize) -> Surface {
        let x = (size.width - part.width) / 2
        let y = (size.height - part.height) / 2
        return self.part(PixelRect(x: x, y: y, width: part.width, height: part.height))
    }

    package func part(_ area: PixelRect) -> Surface {
        let result = Surface(size: area.size, format: format)
        let frame = PixelRect(x: -area.x, y: -area.y, width: size.width, height: size.height)
        result.composite(PIXMAN_OP_SRC, image, at: frame, in: result.bounds)
        return result
    }

    /// Returns the image scaled to `target` with nearest-neighbour sampling, which is several times faster than
    /// `scaled(to:)`.
    package func sampled(to target: PixelSize) -> Surface {
        let result = Surface(size: target, format: format)
        withImage(stretchedTo: result.size, roughly: true) {
            result.composite(PIXMAN_OP_SRC, $0, at: result.bounds, in: result.bounds)
        }
        return result
    }

    /// Multiplies the surface by `mask`, which must be opaque outside its four corner areas of the size `corner`.
    func cut(by mask: Surface, corner: PixelSize, isOpaque: Bool) {
        let left = min(corner.width, size.width / 2)
        let top = min(corner.height, size.height / 2)
        let right = max(left, size.width - corner.width)
        let bottom = max(top, size.height - corner.height)
        for columns in [0..<left, right..<size.width] {
            for rows in [0..<top, bottom..<size.height] {
                let area = PixelRect(
                    x: columns.lowerBound, y: rows.lowerBound, width: columns.count, height: rows.count)
                composite(PIXMAN_OP_IN_REVERSE, mask.image, at: bounds, in: area)
            }
        }
        if isOpaque { (opaqueRows, opaqueColumns) = (top..<bottom, left..<right) }
    }
}
