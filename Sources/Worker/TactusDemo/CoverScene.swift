import Glibc
import TactusCore
import TactusMedia

/// A generated cover that shows a sun behind hills. Coordinates run from 0 to 1, and colours are 0xRRGGBB.
struct CoverScene {
    /// The gradient stops from the top to the horizon.
    let sky: [UInt32]
    let sun: UInt32
    let land: UInt32
    let sunPosition: Point
    /// The horizontal phase of the hills, in radians.
    let phase: Double

    private static let sunRadius = 0.17
    private static let horizon = 0.74

    func draw(side: Int) -> Picture? {
        let pixel = 1 / Double(side)
        let sun = Colour(sun)
        let land = Colour(land)
        let haze = skyColour(at: 0.62)
        let ridges = (0..<side).map { column in (0..<3).map { ridge($0, at: Double(column) * pixel) } }
        var pixels: [UInt32] = []
        for row in 0..<side {
            let y = Double(row) * pixel
            let sky = skyColour(at: y / Self.horizon)
            for column in 0..<side {
                let beyondSun = (Point(x: Double(column) * pixel, y: y) - sunPosition).length - Self.sunRadius
                var colour = sky.mixed(with: sun, by: 0.3 * exp(-9 * beyondSun))
                colour = colour.mixed(with: sun, by: 0.5 - beyondSun / pixel)
                // Each nearer ridge mixes more of `land` into the `haze` colour.
                for (ridgeIndex, top) in ridges[column].enumerated() where y > top - pixel {
                    let hill = haze.mixed(with: land, by: 0.5 + 0.22 * Double(ridgeIndex) + 0.7 * (y - top))
                    colour = colour.mixed(with: hill, by: 0.5 + (y - top) / pixel)
                }
                pixels.append(colour.pixel)
            }
        }
        return Picture(size: PixelSize(width: side, height: side), pixels: pixels)
    }

    private func ridge(_ ridgeIndex: Int, at x: Double) -> Double {
        let shift = phase + 2.3 * Double(ridgeIndex)
        return 0.67 + 0.095 * Double(ridgeIndex) + 0.045 * sin(6.2 * x + shift) + 0.014 * sin(11 * x + 2 * shift)
    }

    private func skyColour(at fraction: Double) -> Colour {
        let position = fraction * Double(sky.count - 1)
        let stop = min(Int(position), sky.count - 2)
        return Colour(sky[stop]).mixed(with: Colour(sky[stop + 1]), by: position - Double(stop))
    }
}

/// An RGB colour with components from 0 to 255.
private struct Colour {
    var red, green, blue: Double

    init(_ hex: UInt32) {
        red = Double(hex >> 16)
        green = Double(hex >> 8 & 255)
        blue = Double(hex & 255)
    }

    var pixel: UInt32 { 0xFF00_0000 | UInt32(red + 0.5) << 16 | UInt32(green + 0.5) << 8 | UInt32(blue + 0.5) }

    func mixed(with other: Colour, by fraction: Double) -> Colour {
        let fraction = fraction.clamped(to: 0...1)
        var mixed = self
        mixed.red += (other.red - red) * fraction
        mixed.green += (other.green - green) * fraction
        mixed.blue += (other.blue - blue) * fraction
        return mixed
    }
}
