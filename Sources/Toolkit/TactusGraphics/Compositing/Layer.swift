import TactusCore

/// A compositing operation: a flat colour, a colour through a mask, or an image. A frame is a list of layers.
package struct Layer: Equatable {
    /// The visible part of `frame`.
    package var clip: PixelRect
    /// The rectangle of the whole surface. An image of another size is scaled to it.
    package var frame: PixelRect
    package var alpha: Double
    let rgb: UInt32
    let surface: Surface?
    let isSolid: Bool
    /// Whether scaling uses nearest-neighbour sampling, which is several times faster and is not noticeable in fast
    /// motion.
    private(set) var isRough = false

    package init(_ color: Color, through mask: Surface? = nil, in frame: PixelRect) {
        func byte(_ component: Double) -> UInt32 { UInt32((component.clampedToUnit * 255).rounded()) }
        rgb = byte(color.red) << 16 | byte(color.green) << 8 | byte(color.blue)
        clip = frame
        self.frame = frame
        alpha = color.alpha
        surface = mask
        isSolid = mask == nil
    }

    private init(_ picture: Surface, in frame: PixelRect, rows: Range<Int>, isSolid: Bool) {
        clip = PixelRect(x: frame.x, y: frame.y + rows.lowerBound, width: frame.width, height: rows.count)
        self.frame = frame
        alpha = 1
        rgb = 0
        surface = picture
        self.isSolid = isSolid
    }

    /// Returns `picture` as up to three layers, so that its opaque rows can be copied and can occlude other layers.
    package static func bands(of picture: Surface, in frame: PixelRect) -> [Layer] {
        guard !frame.isEmpty else { return [] }
        guard frame.size == picture.size else {
            return [Layer(picture, in: frame, rows: 0..<frame.height, isSolid: picture.format == .opaque)]
        }
        let solid = picture.opaqueRows
        return [(0..<solid.lowerBound, false), (solid, true), (solid.upperBound..<frame.height, false)]
            .filter { !$0.0.isEmpty }.map { Layer(picture, in: frame, rows: $0.0, isSolid: $0.1) }
    }

    var isOpaque: Bool { isSolid && alpha >= 1 }

    /// A copy of the layer that is scaled with nearest-neighbour sampling.
    package var rough: Layer {
        var layer = self
        layer.isRough = true
        return layer
    }

    /// Returns the layer under the scaling that maps `old` to `new`, or nil for a mask, which cannot be scaled.
    package func stretched(from old: PixelRect, to new: PixelRect) -> Layer? {
        guard surface?.format != .mask, !old.isEmpty else { return nil }
        func stretched(_ rect: PixelRect) -> PixelRect {
            func x(_ x: Int) -> Int { new.x + (x - old.x) * new.width / old.width }
            func y(_ y: Int) -> Int { new.y + (y - old.y) * new.height / old.height }
            return PixelRect(
                x: x(rect.x), y: y(rect.y), width: x(rect.maxX) - x(rect.x), height: y(rect.maxY) - y(rect.y))
        }
        var layer = rough
        layer.frame = stretched(frame)
        layer.clip = stretched(clip)
        return layer
    }

    package mutating func move(x: Int, y: Int) {
        clip.x += x
        clip.y += y
        frame.x += x
        frame.y += y
    }
}
