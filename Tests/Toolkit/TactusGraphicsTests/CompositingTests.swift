import TactusCore
import TactusGraphics
import Testing

private let size = PixelSize(width: 200, height: 160)

private func randomLayers(_ random: inout SeededRandom) -> [Layer] {
    let frame = PixelRect(
        x: .random(in: -30..<180, using: &random), y: .random(in: -30..<140, using: &random),
        width: .random(in: 1..<150, using: &random), height: .random(in: 1..<150, using: &random))
    let color = Color(hex: .random(in: 0...0xFFFFFF, using: &random))
    let rasterizer = Rasterizer(pixelsPerPoint: Size(width: 1, height: 1))
    switch Int.random(in: 0..<4, using: &random) {
    case 0: return [Layer(color, in: frame)]
    case 1: return [Layer(color.opacity(0.5), in: frame)]
    case 2: return [Layer(color, through: rasterizer.mask(of: .capsule, size: frame.size), in: frame)]
    default:
        let picture = Surface(painting: [Layer(color, in: PixelRect(size: frame.size))], size: frame.size)
        return Layer.bands(of: rasterizer.fit(picture, to: frame.size, shape: .squircle(radius: 9)), in: frame)
    }
}

private func colors(_ surface: Surface) -> Surface {
    // Copying to an alpha format sets the unused byte, so that equal colours are equal words.
    let copy = Surface(size: surface.size, format: .translucent)
    copy.paint(Layer.bands(of: surface, in: surface.bounds), in: copy.bounds)
    return copy
}

@Suite struct CompositingTests {
    let background = Layer(.black, in: PixelRect(size: size))

    @Test(arguments: 0..<4 as Range<UInt64>) func paintingOnlyTheDamageGivesTheWholeFrame(seed: UInt64) {
        var random = SeededRandom(seed: seed)
        let screen = Surface(size: size, format: .opaque)
        var (parts, painted) = ([[Layer]](), [Layer]())
        for _ in 0..<60 {
            switch Int.random(in: 0..<5, using: &random) {
            case 0 where !parts.isEmpty: parts.remove(at: .random(in: parts.indices, using: &random))
            case 1: parts.shuffle(using: &random)
            default: parts.insert(randomLayers(&random), at: .random(in: 0...parts.count, using: &random))
            }
            let layers = [background] + parts.joined()
            for rect in Damage(from: painted, to: layers).rectangles { screen.paint(layers, in: rect) }
            painted = layers

            // One layer at a time, so that nothing is culled.
            let expected = Surface(size: size, format: .opaque)
            for layer in layers { expected.paint([layer], in: expected.bounds) }
            #expect(colors(screen).hasSamePixels(as: colors(expected)))
        }
    }

    @Test func anUnchangedFrameHasNoDamageAndAChangedLayerOnlyItsOwn() {
        let spot = PixelRect(x: 10, y: 20, width: 30, height: 40)
        let frame = [background, Layer(.white, in: spot)]
        #expect(Damage(from: frame, to: frame).rectangles.isEmpty)
        #expect(Damage(from: frame, to: [background, Layer(.white.opacity(0.5), in: spot)]).rectangles == [spot])
    }

    @Test func scatteredDamageStaysAFewRectangles() {
        let dots = (0..<100).map {
            Layer(.white, in: PixelRect(x: $0 % 10 * 200, y: $0 / 10 * 200, width: 9, height: 9))
        }
        let rectangles = Damage(from: [], to: dots).rectangles
        #expect(rectangles.count <= 12)
        #expect(dots.allSatisfy { dot in rectangles.contains { $0.intersection(dot.clip) == dot.clip } })
    }

    @Test func theCacheKeepsWhatIsInUseAndDropsTheRest() {
        var cache = RecentCache<Int, Int>(budget: 10) { _ in 1 }
        var made: [Int] = []
        for key in (1...50).flatMap({ [0, $0] }) + [1] {
            _ = cache.value(for: key) {
                made.append(key)
                return key
            }
        }
        #expect(made == Array(0...50) + [1])
    }
}
