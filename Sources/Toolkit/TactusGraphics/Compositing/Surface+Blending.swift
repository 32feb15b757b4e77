import CPixman
import TactusCore

extension Surface {
    /// The smallest area, in pixels, of a translucent fill that uses `mix`. Smaller fills use pixman.
    private static let smallestMixedArea = 4096

    /// Paints the part of `layer` in `area`, using `fill`, `copy`, `mix` or `blend`, whichever is fastest for it.
    func paint(_ layer: Layer, in area: PixelRect) {
        let alpha = UInt8((layer.alpha.clampedToUnit * 255).rounded())
        guard alpha > 0, !area.isEmpty else { return }
        guard let picture = layer.surface, picture.format != .mask else { return fill(layer, in: area, alpha: alpha) }
        guard format == .opaque, picture.size == layer.frame.size else {
            return blend(picture, as: layer, in: area, alpha: alpha)
        }

        let columns = layer.isSolid ? 0..<picture.size.width : picture.opaqueColumns
        let solid = area.intersection(
            PixelRect(
                x: layer.frame.x + columns.lowerBound, y: layer.frame.y, width: columns.count,
                height: layer.frame.height))
        guard !solid.isEmpty else { return blend(picture, as: layer, in: area, alpha: alpha) }
        let start = picture.memory + (solid.y - layer.frame.y) * picture.bytesPerRow + (solid.x - layer.frame.x) * 4
        if alpha == 255 {
            copy(from: start, stride: picture.bytesPerRow, in: solid)
        } else {
            mix(from: start, stride: picture.bytesPerRow, in: solid, weight: alpha)
        }
        var side = area
        side.width = solid.x - area.x
        blend(picture, as: layer, in: side, alpha: alpha)
        side.x = solid.maxX
        side.width = area.maxX - solid.maxX
        blend(picture, as: layer, in: side, alpha: alpha)
    }

    private func fill(_ layer: Layer, in area: PixelRect, alpha: UInt8) {
        if layer.surface == nil, alpha < 255, format == .opaque, layer.frame.area >= Self.smallestMixedArea {
            guard layer.rgb != 0 else { return darken(area, weight: alpha) }
            let row = [UInt32](repeating: layer.rgb, count: area.width)
            return mix(from: row, stride: 0, in: area, weight: alpha)
        }
        composite(
            layer.isOpaque ? PIXMAN_OP_SRC : PIXMAN_OP_OVER, solid.image(rgb: layer.rgb, alpha: alpha),
            through: layer.surface?.image, at: layer.frame, in: area)
    }

    /// Blends `picture` with operations that pixman has SSE2 and NEON fast paths for.
    private func blend(_ picture: Surface, as layer: Layer, in area: PixelRect, alpha: UInt8) {
        guard !area.isEmpty else { return }
        picture.withImage(stretchedTo: layer.frame.size, roughly: layer.isRough) { source in
            func blend(through mask: OpaquePointer?) {
                composite(
                    layer.isOpaque ? PIXMAN_OP_SRC : PIXMAN_OP_OVER, source, through: mask, at: layer.frame, in: area)
            }
            if alpha == 255 {
                blend(through: nil)
            } else if picture.size == layer.frame.size {
                blend(through: solid.image(rgb: 0, alpha: alpha))
            } else {
                Self.withMask(level: alpha, size: layer.frame.size, blend)
            }
        }
    }

    /// Copies `source` into `area` with `memcpy`, which is faster than pixman. Most of a full frame takes this path.
    private func copy(from source: UnsafeRawPointer, stride: Int, in area: PixelRect) {
        let length = area.width * 4
        let pitch = bytesPerRow
        let target = memory + area.y * pitch + area.x * 4
        if length == stride, length == pitch { return target.copyMemory(from: source, byteCount: length * area.height) }
        for row in 0..<area.height {
            (target + row &* pitch).copyMemory(from: source + row &* stride, byteCount: length)
        }
    }

    /// Blends `source` into `area` by `weight` / 256. The loop is vectorised, and twice as fast as pixman on arm64.
    private func mix(from source: UnsafeRawPointer, stride: Int, in area: PixelRect, weight: UInt8) {
        let new = UInt16(weight)
        let old = UInt16(0 &- weight)
        let length = area.width * 4
        for row in 0..<area.height {
            let source = (source + row * stride).assumingMemoryBound(to: UInt8.self)
            let target = (memory + (area.y + row) * bytesPerRow + area.x * 4).assumingMemoryBound(to: UInt8.self)
            var index = 0
            while index < length {
                let sum = UInt16(source[index]) &* new &+ UInt16(target[index]) &* old
                target[index] = UInt8(truncatingIfNeeded: (sum &+ 128) &>> 8)
                index &+= 1
            }
        }
    }

    /// Blends black into `area` by `weight` / 256, in half the instructions of `mix`. A modal panel's scrim covers the
    /// whole screen with this in each frame of its fade.
    private func darken(_ area: PixelRect, weight: UInt8) {
        // A block of constant length makes the compiler unroll the vectorised loop.
        let blockLength = 128
        let factor = UInt16(0 &- weight)
        let length = area.width * 4
        for row in area.y..<area.maxY {
            let bytes = (memory + row * bytesPerRow + area.x * 4).assumingMemoryBound(to: UInt8.self)
            func scale(_ index: Int) {
                bytes[index] = UInt8(truncatingIfNeeded: (UInt16(bytes[index]) &* factor) &>> 8)
            }
            var start = 0
            while start &+ blockLength <= length {
                for offset in 0..<blockLength { scale(start &+ offset) }
                start &+= blockLength
            }
            for index in start..<length { scale(index) }
        }
    }
}
