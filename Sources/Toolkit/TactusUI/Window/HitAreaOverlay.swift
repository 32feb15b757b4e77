import TactusCore
import TactusGraphics

/// The debug overlay that outlines touch areas with a dashed one-pixel line. It is not a view, so it receives no
/// touches.
struct HitAreaOverlay {
    private var dashes = RecentCache<PixelSize, Surface>(budget: 1 << 18) { $0.byteCount }

    mutating func layers(around areas: [PixelRect], color: Color) -> [Layer] {
        areas.flatMap { area in
            [area.y, area.maxY - 1].map { PixelRect(x: area.x, y: $0, width: area.width, height: 1) }
                + [area.x, area.maxX - 1].map { PixelRect(x: $0, y: area.y, width: 1, height: area.height) }
        }
        .map { edge in
            let mask = dashes.value(for: edge.size) {
                Surface(maskOfSize: edge.size) { x, y in (x + y) % 4 < 2 ? 255 : 0 }
            }
            return Layer(color, through: mask, in: edge)
        }
    }
}
