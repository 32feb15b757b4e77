import TactusCore

/// An image downsampled to a small grid of colours, for cheap blurs. Blurring and tinting the grid and then enlarging
/// it approximates blurring the full image.
public struct ColorField {
    private typealias Cell = SIMD4<Float>

    private let grid: PixelSize
    private var cells: [Cell]

    /// Averages `picture` down to `grid` cells, at least two each way.
    public init(averaging picture: Surface, into grid: PixelSize) {
        let small = picture.scaled(to: PixelSize(width: max(2, grid.width), height: max(2, grid.height)))
        self.grid = small.size
        cells = withExtendedLifetime(small) {
            UnsafeBufferPointer(start: small.pixels.base, count: small.bounds.area).map {
                Cell(Float($0 >> 16 & 0xFF), Float($0 >> 8 & 0xFF), Float($0 & 0xFF), 0) / 255
            }
        }
    }

    /// The mean colour of all the cells.
    public var average: Color { Color(cells.reduce(.zero, +) / Float(cells.count)) }

    /// A binomial blur, which is close to a Gaussian with a deviation of `√(passes / 2)` cells.
    public mutating func blur(passes: Int) {
        let grid = grid
        cells.withUnsafeMutableBufferPointer { cells in
            func smooth(from start: Int, step: Int, count: Int) {
                var previous = cells[start]
                for index in stride(from: start, to: start + count * step, by: step) {
                    let here = cells[index]
                    let next = cells[min(index + step, start + (count - 1) * step)]
                    cells[index] = (previous + here + here + next) * 0.25
                    previous = here
                }
            }
            for _ in 0..<passes {
                for row in 0..<grid.height { smooth(from: row * grid.width, step: 1, count: grid.width) }
                for column in 0..<grid.width { smooth(from: column, step: grid.width, count: grid.height) }
            }
        }
    }

    /// Replaces each colour. The position runs from 0 to 1 on both axes.
    public mutating func recolor(_ transform: (Color, _ position: Point) -> Color) {
        for (index, cell) in cells.enumerated() {
            let position = Point(
                x: Double(index % grid.width) / Double(grid.width - 1),
                y: Double(index / grid.width) / Double(grid.height - 1))
            let color = transform(Color(cell), position)
            cells[index] = Cell(
                Float(color.red.clampedToUnit), Float(color.green.clampedToUnit), Float(color.blue.clampedToUnit), 0)
        }
    }

    /// An image with one pixel for each cell, to be scaled up where the field is too small to need dithering.
    package var picture: Surface {
        func byte(_ level: Float) -> UInt32 { UInt32(max(0, min(255, level * 255 + 0.5))) }
        return Surface(size: grid, pixels: cells.map { byte($0.x) << 16 | byte($0.y) << 8 | byte($0.z) })
    }

    /// Returns the field interpolated to `size`. It is dithered, since a dark gradient shows banding at 8 bits.
    public func enlarged(to size: PixelSize) -> Surface {
        let surface = Surface(size: size, format: .opaque)
        let pixels = surface.pixels
        let spans = grid.width - 1
        let levels = cells.map { (cell: Cell) -> Level in
            let scaled: Cell = cell * Float(255 * 4096)
            return Level(red: Int32(scaled.x), green: Int32(scaled.y), blue: Int32(scaled.z))
        }
        // Each row of the matrix is repeated across a whole span, so that the inner loop reads straight through it.
        let repeats = pixels.size.width / spans / 8 + 2
        let thresholds = Self.bayerMatrix.flatMap { repeatElement($0, count: repeats).joined() }
        thresholds.withUnsafeBufferPointer { thresholds in
            guard let thresholds = thresholds.baseAddress else { return }
            for y in 0..<pixels.size.height {
                let (row, rest) = (y * (grid.height - 1)).quotientAndRemainder(dividingBy: pixels.size.height)
                func level(atColumn column: Int) -> Level {
                    let above = levels[row * grid.width + column]
                    return above.advanced(toward: levels[(row + 1) * grid.width + column], rest, of: pixels.size.height)
                }
                var left = level(atColumn: 0)
                for span in 0..<spans {
                    let right = level(atColumn: span + 1)
                    let start = span * pixels.size.width / spans
                    let end = (span + 1) * pixels.size.width / spans
                    Self.shade(
                        pixels.base + y * pixels.stride + start, count: end - start, from: left, to: right,
                        thresholds + y % 8 * 8 * repeats + start % 8)
                    left = right
                }
            }
        }
        return surface
    }

    /// A colour in fixed point, with 12 bits below the 8 that a pixel keeps.
    private struct Level {
        var red: Int32
        var green: Int32
        var blue: Int32

        func advanced(toward end: Level, _ steps: Int, of total: Int) -> Level {
            let share = Float(steps) / Float(total)
            func mix(_ start: Int32, _ end: Int32) -> Int32 { start + Int32(Float(end - start) * share) }
            return Level(red: mix(red, end.red), green: mix(green, end.green), blue: mix(blue, end.blue))
        }
    }

    private static func shade(
        _ pixels: UnsafeMutablePointer<UInt32>, count: Int, from start: Level, to end: Level,
        _ thresholds: UnsafePointer<Int32>
    ) {
        let next = start.advanced(toward: end, 1, of: max(1, count))
        let step = Level(red: next.red - start.red, green: next.green - start.green, blue: next.blue - start.blue)
        var x = 0
        var level = start
        // Plain integers and `while`: the compiler vectorises them, and they are fast in a debug build too.
        while x < count {
            let red: Int32 = (level.red &+ thresholds[x]) &<< 4 & 0xFF0000
            let green: Int32 = (level.green &+ thresholds[x]) &>> 4 & 0xFF00
            let blue: Int32 = (level.blue &+ thresholds[x]) &>> 12
            pixels[x] = UInt32(bitPattern: red | green | blue)
            level = Level(red: level.red &+ step.red, green: level.green &+ step.green, blue: level.blue &+ step.blue)
            x &+= 1
        }
    }

    /// The 8×8 ordered-dither thresholds, in the fixed-point units of `Level`.
    private static let bayerMatrix: [[Int32]] = (0..<8).map { y in (0..<8).map { threshold(x: $0, y: y) } }

    private static func threshold(x: Int, y: Int) -> Int32 {
        let quadrants: [[Int32]] = [[0, 2], [3, 1]]
        var x = x
        var y = y
        var rank = Int32(0)
        for _ in 0..<3 {
            rank = rank * 4 + quadrants[y % 2][x % 2]
            x /= 2
            y /= 2
        }
        return rank * 64 + 32
    }
}

extension Color {
    fileprivate init(_ cell: SIMD4<Float>) {
        self.init(red: Double(cell.x), green: Double(cell.y), blue: Double(cell.z))
    }
}
