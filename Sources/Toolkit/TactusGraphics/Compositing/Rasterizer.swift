import TactusCore

/// A rasterizer of text, icons and shapes for one pixel density. It caches the masks, so that a frame only composites.
package final class Rasterizer {
    private enum Figure: Hashable {
        case shape(Shape, PixelSize)
        case rim(Shape, PixelSize, width: Double)
        case icon(Icon, PixelSize)
        case shadow(PixelSize, blur: Double)
    }

    /// The area in pixels below which one mask costs less than splitting a shape into three layers.
    private static let minUnmaskedArea = 8192

    let pixelsPerPoint: Size
    /// A language code such as `ja`, which selects the Chinese, Japanese or Korean forms of Han characters.
    let language: String?
    private let keepsText: Bool
    private lazy var typesetter = Typesetter(pixelsPerPoint: pixelsPerPoint, language: language)
    private var masks = RecentCache<Figure, Surface>(budget: 2 << 20) { $0.byteCount }
    private var texts = RecentCache<TextRequest, TextBlock>(budget: 1 << 20) { $0.byteCount }

    /// - Parameter keepsText: Whether shaped text is cached. It must be false if the text is passed to another thread.
    package init(pixelsPerPoint: Size, language: String? = nil, keepsText: Bool = true) {
        self.pixelsPerPoint = pixelsPerPoint
        self.language = language
        self.keepsText = keepsText
    }

    package func text(_ request: TextRequest) -> TextBlock {
        keepsText ? texts.value(for: request) { typesetter.typeset(request) } : typesetter.typeset(request)
    }

    package func mask(of shape: Shape, size: PixelSize) -> Surface {
        let extent = points(size)
        return mask(.shape(shape, size), size: size, extent: extent) {
            $0.fill(shape.outline(in: Rect(origin: .zero, size: extent)), with: .color(.white))
        }
    }

    package func mask(of icon: Icon, size: PixelSize) -> Surface {
        mask(.icon(icon, size), size: size, extent: Size(width: Icon.gridSize, height: Icon.gridSize), icon.draw)
    }

    /// Returns a shadow mask of `size`, which fades out over the last `2 × blur` points on every side.
    package func shadow(size: PixelSize, blur: Double) -> Surface {
        masks.value(for: .shadow(size, blur: blur)) {
            // A blurred rectangle is the product of two blurred edges.
            func profile(_ count: Int, fade: Double) -> [UInt16] {
                (0..<count).map { index in
                    let depth = ((Double(min(index, count - 1 - index)) + 0.5) / fade).clampedToUnit
                    return UInt16(255 * depth * depth * depth * (depth * (depth * 6 - 15) + 10))
                }
            }
            let mask = Surface(size: size, format: .mask)
            let across = profile(mask.size.width, fade: 2 * blur * pixelsPerPoint.width)
            var row = [UInt8]()
            var rowLevel = UInt16.max
            for (y, level) in profile(mask.size.height, fade: 2 * blur * pixelsPerPoint.height).enumerated() {
                if level != rowLevel { (row, rowLevel) = (across.map { UInt8($0 * level / 255) }, level) }
                (mask.memory + y * mask.bytesPerRow).copyMemory(from: row, byteCount: row.count)
            }
            return mask
        }
    }

    /// Returns `picture` scaled to `size` and clipped to `shape`.
    package func fit(_ picture: Surface, to size: PixelSize, shape: Shape) -> Surface {
        let scaled = picture.scaled(to: size)
        guard shape != .rectangle else { return scaled }
        let layers = Layer.bands(of: scaled, in: scaled.bounds)
        return flatten(layers, size: scaled.size, shape: shape)
    }

    /// Returns `layers` composited into one image of `size`, clipped to `shape`.
    package func flatten(_ layers: [Layer], size: PixelSize, shape: Shape) -> Surface {
        let picture = Surface.flattening(layers, size: size)
        let isOpaque = layers.contains { $0.isOpaque && $0.clip == picture.bounds }
        picture.cut(by: mask(of: shape, size: size), corner: corner(of: shape, size: size), isOpaque: isOpaque)
        return picture
    }

    /// Returns an inner border of `width` points, as one layer per side so that the interior is not blended.
    package func layers(outlining frame: PixelRect, with color: Color, shape: Shape, width: Double) -> [Layer] {
        let extent = points(frame.size)
        let rim = mask(.rim(shape, frame.size, width: width), size: frame.size, extent: extent) {
            let middle = Rect(origin: .zero, size: extent).inset(by: Insets(all: width / 2))
            $0.stroke(shape.outline(in: middle), width: width, with: .color(.white))
        }
        let side = Int(rounding: width * max(pixelsPerPoint.width, pixelsPerPoint.height)) + 1
        let end = corner(of: shape, size: frame.size).height + side
        let whole = Layer(color, through: rim, in: frame)
        guard 2 * end < frame.height, 2 * side < frame.width else { return [whole] }
        var top = whole
        var bottom = whole
        var left = whole
        top.clip.height = end
        bottom.clip.y = frame.maxY - end
        bottom.clip.height = end
        left.clip = PixelRect(x: frame.x, y: frame.y + end, width: side, height: frame.height - 2 * end)
        var right = left
        right.clip.x = frame.maxX - side
        return [top, left, right, bottom]
    }

    /// Returns `shape` filled with `color`. A large shape's middle rows are an unmasked layer, which can occlude.
    package func layers(filling frame: PixelRect, with color: Color, shape: Shape) -> [Layer] {
        guard shape != .rectangle else { return [Layer(color, in: frame)] }
        var top = Layer(color, through: mask(of: shape, size: frame.size), in: frame)
        let soft = corner(of: shape, size: frame.size).height
        let middle = PixelRect(x: frame.x, y: frame.y + soft, width: frame.width, height: frame.height - 2 * soft)
        guard middle.height > 0, middle.area >= Self.minUnmaskedArea else { return [top] }
        top.clip.height = soft
        var bottom = top
        bottom.clip.y = middle.maxY
        return [top, Layer(color, in: middle), bottom]
    }

    private func corner(of shape: Shape, size: PixelSize) -> PixelSize {
        let reach = max(0, shape.cornerReach(in: points(size)))
        return PixelSize(
            width: Int(rounding: min(reach * pixelsPerPoint.width, Double(size.width))) + 1,
            height: Int(rounding: min(reach * pixelsPerPoint.height, Double(size.height))) + 1)
    }

    private func mask(_ figure: Figure, size: PixelSize, extent: Size, _ drawing: (Pen) -> Void) -> Surface {
        masks.value(for: figure) {
            let mask = Surface(size: size, format: .mask)
            mask.draw(extent: extent, drawing)
            return mask
        }
    }

    private func points(_ size: PixelSize) -> Size {
        Size(width: Double(size.width) / pixelsPerPoint.width, height: Double(size.height) / pixelsPerPoint.height)
    }
}
