import TactusCore

extension Surface {
    /// The area in pixels below which occlusion culling costs more than painting the hidden layers.
    private static let minCulledArea = 4096

    /// Creates an opaque surface of `size` and composites `layers` into it.
    package convenience init(painting layers: [Layer], size: PixelSize) {
        self.init(size: size, format: .opaque)
        paint(layers, in: bounds)
    }

    /// Paints the part of `layers`, back to front, that lies in `area`, and skips what opaque layers hide.
    package func paint(_ layers: [Layer], in area: PixelRect) {
        let area = area.intersection(bounds)
        var covers: [(index: Int, rect: PixelRect)] = []
        var first = 0
        for index in layers.indices where layers[index].isOpaque {
            let rect = layers[index].clip.intersection(area)
            if rect == area {
                first = index
                covers.removeAll(keepingCapacity: true)
            } else if rect.area >= Self.minCulledArea {
                covers.append((index, rect))
            }
        }
        var coversInFront = covers[...]
        for index in first..<layers.count {
            if coversInFront.first?.index == index { coversInFront.removeFirst() }
            paint(layers[index], in: layers[index].clip.intersection(area), around: coversInFront)
        }
    }

    private func paint(_ layer: Layer, in area: PixelRect, around covers: ArraySlice<(index: Int, rect: PixelRect)>) {
        guard !area.isEmpty else { return }
        guard let next = covers.firstIndex(where: { $0.rect.intersection(area).area >= Self.minCulledArea }) else {
            return paint(layer, in: area)
        }
        let hole = covers[next].rect.intersection(area)
        let rest = covers[(next + 1)...]
        paint(layer, in: PixelRect(x: area.x, y: area.y, width: area.width, height: hole.y - area.y), around: rest)
        paint(layer, in: PixelRect(x: area.x, y: hole.y, width: hole.x - area.x, height: hole.height), around: rest)
        paint(
            layer, in: PixelRect(x: hole.maxX, y: hole.y, width: area.maxX - hole.maxX, height: hole.height),
            around: rest)
        paint(
            layer, in: PixelRect(x: area.x, y: hole.maxY, width: area.width, height: area.maxY - hole.maxY),
            around: rest)
    }
}
