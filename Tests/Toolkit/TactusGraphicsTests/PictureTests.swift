import TactusCore
import TactusGraphics
import Testing

@Suite struct PictureTests {
    @Test func aPNGComesBackAsItWent() throws {
        let pixels = (0..<35).map { UInt32($0) * 0x070503 }
        let bytes = Snapshot(of: Surface(size: PixelSize(width: 7, height: 5), pixels: pixels)).png()
        #expect(Snapshot(of: try #require(Surface(png: bytes))).pixels.map { $0 & 0xFFFFFF } == pixels)
        #expect(Surface(png: Array(bytes.dropLast(30))) == nil)
        #expect(Surface(png: []) == nil)
    }

    @Test func reducingAveragesRatherThanSamples() {
        let stripes = (0..<64 * 64).map { UInt32($0 % 4 == 0 ? 0xFFFFFF : 0) }
        let small = Surface(size: PixelSize(width: 64, height: 64), pixels: stripes)
            .scaled(to: PixelSize(width: 4, height: 4))
        #expect(Snapshot(of: small).pixels.allSatisfy { (60...66).contains($0 & 0xFF) })
    }

    @Test func aSlowDarkGradientHasNoBands() {
        let ends = Surface(size: PixelSize(width: 2, height: 2), pixels: [0x101010, 0x141414, 0x101010, 0x141414])
        let wide = Snapshot(
            of: ColorField(averaging: ends, into: ends.size).enlarged(to: PixelSize(width: 512, height: 8)))
        // Undithered, the level would stand still for 128 pixels and then jump by one.
        let levels = stride(from: 0, to: 512, by: 8).map { (left: Int) -> Double in
            var sum = 0.0
            for y in 0..<8 { for x in left..<left + 8 { sum += wide[x, y].green } }
            return sum * 255 / 64
        }
        #expect(zip(levels, levels.dropFirst()).allSatisfy { (0.01...0.15).contains($1 - $0) })
    }

    @Test(arguments: [0x000000, 0xFFFFFF, 0xFF00FF] as [UInt32]) func aFlatFieldStaysFlat(color: UInt32) {
        let flat = Surface(size: PixelSize(width: 3, height: 3), pixels: Array(repeating: color, count: 9))
        var field = ColorField(averaging: flat, into: flat.size)
        field.blur(passes: 3)
        #expect(Set(Snapshot(of: field.enlarged(to: PixelSize(width: 37, height: 19))).pixels) == [color])
    }

    @Test func contrastFollowsWCAG() {
        #expect(abs(Color.white.contrast(over: .black) - 21) < 0.001)
        #expect(abs(Color(hex: 0x767676).contrast(over: .white) - 4.54) < 0.01)
        #expect(Color.white.dimmed(below: 0.1).luminance < 0.1)
    }

    @Test func aSquircleLeavesItsEdgeEarlierThanACircleAndMeetsItOnTheDiagonal() {
        func corner(_ shape: Shape) -> Snapshot {
            let size = PixelSize(width: 400, height: 400)
            let mask = Rasterizer(pixelsPerPoint: Size(width: 1, height: 1)).mask(of: shape, size: size)
            return Snapshot(
                of: Surface(painting: [Layer(.white, through: mask, in: PixelRect(size: size))], size: size))
        }
        let (circle, squircle) = (corner(.rounded(radius: 100)), corner(.squircle(radius: 100)))
        #expect(circle[101, 0].red > 0.98 && squircle[101, 0].red < 0.1)
        for picture in [circle, squircle] { #expect(picture[27, 27].red == 0 && picture[31, 31].red == 1) }
    }
}
