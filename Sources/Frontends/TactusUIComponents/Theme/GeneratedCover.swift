import TactusCore
import TactusGraphics
import TactusUI

/// A procedural cover for music that has no artwork. The same name always gives the same picture.
package struct GeneratedCover: Hashable, Sendable {
    private static let palettes: [[UInt32]] = [
        [0x2B1A4F, 0xD8435F, 0xFFB35C], [0x0E2A47, 0x1F8FA0, 0xA6EBD5], [0x40231E, 0xC9803F, 0xF8E5C0],
        [0x1E1648, 0x7B57DB, 0xDCC6FF], [0x11332A, 0x479E5B, 0xEAF29C], [0x3A1233, 0xD9507F, 0xFFC9D2],
        [0x131D4A, 0x4673DC, 0xCFE2FF], [0x351A14, 0xDD6F2C, 0xFFE08C],
    ]
    private static let extent = Size(square: 100)
    private static let square = Shape.rectangle.outline(in: Rect(origin: .zero, size: extent))

    private let seed: UInt64

    package init(name: String) {
        let hash = name.utf8.stableHash
        seed = hash ^ hash >> 32
    }

    /// The cover of the previews' album.
    package static let sunset = GeneratedCover(seed: 2 << 12)

    private init(seed: UInt64) { self.seed = seed }

    package func picture(size: PixelSize) -> Surface {
        let (gradient, foreground) =
            switch (seed >> 4 & 0xFF) % 3 {
            case 0: (drawSky, drawHills)
            case 1: (drawSleeve, drawRecord)
            default: (drawDusk, drawBars)
            }
        // Drawing a gradient costs 20 times as much as scaling, so it is drawn small and scaled up.
        let small = PixelSize(width: min(size.width, 48), height: min(size.height, 48))
        let picture = Surface(size: small, extent: Self.extent, isOpaque: true, drawing: gradient).scaled(to: size)
        picture.draw(extent: Self.extent, foreground)
        return picture
    }

    private var colors: (dark: Color, middle: Color, light: Color) {
        let palette = Self.palettes[Int(seed % 8)].map(Color.init(hex:))
        return (palette[0], palette[1], palette[2])
    }

    /// Returns a pseudo-random value from 0 to 1, derived from `seed` and `index`.
    private func variation(_ index: Int) -> Double { Double(seed >> UInt64(12 + index * 3) & 7) / 7 }

    private var sun: Point { Point(x: 46 + 26 * variation(0), y: 52 - 12 * variation(1)) }

    private func drawSky(_ pen: Pen) {
        let (dark, middle, light) = colors
        let sky = [dark, dark.mixed(with: middle, by: 0.55), middle, middle.mixed(with: light, by: 0.7)]
        pen.fill(Self.square, with: .linear(sky, from: .zero, to: Point(x: 0, y: 84)))
        pen.fill(Self.square, with: .radial([light.opacity(0.4), light.opacity(0)], center: sun, radius: 42))
    }

    private func drawHills(_ pen: Pen) {
        let (dark, middle, light) = colors
        pen.fill(.circle(x: sun.x, y: sun.y, radius: 17), with: .color(light))
        for (level, curvature, shade) in [(69.0, 1.0, 0.34), (77, -0.8, 0.17), (87, 0.7, 0)] {
            let ridge = Outline.lines((100, 100), (0, 100), (0, level))
                .curve(
                    to: Point(x: 100, y: level - 3), via: Point(x: 34, y: level - 22 * curvature),
                    Point(x: 62, y: level + 22 * curvature))
            pen.fill(ridge.closed(), with: .color(dark.mixed(with: middle, by: shade)))
        }
    }

    private func drawSleeve(_ pen: Pen) {
        let (dark, middle, light) = colors
        let gradient = [middle.mixed(with: light, by: 0.45), middle, dark.mixed(with: middle, by: 0.4)]
        pen.fill(Self.square, with: .linear(gradient, from: .zero, to: Point(x: 100, y: 100)))
    }

    private func drawRecord(_ pen: Pen) {
        let (dark, _, light) = colors
        let x = 52 + 16 * variation(0)
        let y = 54 + 14 * variation(1)
        pen.fill(.circle(x: x, y: y, radius: 44), with: .color(dark))
        let sheen = Paint.linear(
            [light.opacity(0.55), light.opacity(0.06), light.opacity(0.3)], from: Point(x: x - 30, y: y - 30),
            to: Point(x: x + 30, y: y + 30))
        for radius in stride(from: 20.0, to: 42, by: 4) {
            pen.stroke(.circle(x: x, y: y, radius: radius), width: 0.5, with: sheen)
        }
        pen.fill(.circle(x: x, y: y, radius: 14), with: .color(light))
        pen.fill(.circle(x: x, y: y, radius: 2), with: .color(dark))
    }

    private func drawDusk(_ pen: Pen) {
        let (dark, middle, _) = colors
        pen.fill(
            Self.square,
            with: .linear(
                [dark, dark.mixed(with: middle, by: 0.75)], from: Point(x: 20, y: 0), to: Point(x: 80, y: 100)))
    }

    private func drawBars(_ pen: Pen) {
        let (_, middle, light) = colors
        let glow = Paint.linear([light, middle], from: Point(x: 0, y: 28), to: Point(x: 0, y: 88))
        for index in 0..<7 {
            let x = 20 + 10 * Double(index)
            let halfHeight = (28 - 6 * Double(abs(index - 3))) * (0.4 + 0.6 * variation(index))
            pen.stroke(.lines((x, 50 - halfHeight), (x, 50 + halfHeight)), width: 6, with: glow)
        }
    }
}
