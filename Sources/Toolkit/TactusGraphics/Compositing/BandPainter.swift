import TactusCore

/// A pixel source that composites layers on demand, one horizontal band at a time.
///
/// A band is copied out while it is still in the CPU cache, so no whole frame is written to memory and read back.
package final class BandPainter: PixelSource {
    private static let pixelsInBand = 62 << 10

    package let size: PixelSize
    package var layers: [Layer] = []

    private let band: Surface
    private var layersInBand: [Layer] = []

    package init(size: PixelSize) {
        self.size = size
        // The row count is a multiple of 16, so that a band rotated by 90° fills whole 64-byte cache lines.
        let rows = max(16, Self.pixelsInBand / max(1, size.width) & ~15)
        band = Surface(size: PixelSize(width: size.width, height: rows), format: .opaque)
    }

    package func read(_ area: PixelRect, _ body: (PixelRect, PixelView) -> Void) {
        let rows = band.size.height
        for top in stride(from: area.y - area.y % rows, to: area.maxY, by: rows) {
            let part = area.intersection(PixelRect(x: 0, y: top, width: band.size.width, height: rows))
            for index in layers.indices where !layers[index].clip.intersection(part).isEmpty {
                var layer = layers[index]
                layer.move(x: 0, y: -part.y)
                layersInBand.append(layer)
            }
            let bandArea = PixelRect(x: part.x, y: 0, width: part.width, height: part.height)
            band.paint(layersInBand, in: bandArea)
            layersInBand.removeAll(keepingCapacity: true)
            band.pixels.read(bandArea) { body(part, $1) }
        }
    }
}
