import TactusCore
import TactusDisplay
import Testing

/// A picture with rows longer than it is wide, which is read in uneven bands.
private final class Picture: PixelSource {
    let view: PixelView

    init(size: PixelSize) {
        view = PixelView(base: .allocate(capacity: (size.width + 3) * size.height), size: size, stride: size.width + 3)
    }

    deinit { view.base.deallocate() }

    var size: PixelSize { view.size }

    func read(_ area: PixelRect, _ body: (PixelRect, PixelView) -> Void) {
        for top in stride(from: 0, to: size.height, by: 66) {
            let band = area.intersection(PixelRect(x: 0, y: top, width: size.width, height: 66))
            if !band.isEmpty { view.read(band, body) }
        }
    }

    func fill(_ area: PixelRect, _ colour: () -> UInt32) {
        for y in area.y..<area.maxY { for x in area.x..<area.maxX { view[x, y] = colour() | 0xff00_0000 } }
    }
}

@Suite struct CopyOutTests {
    /// Larger than a tile, and no multiple of a block.
    private let panel = PixelSize(width: 75, height: 70)

    private func display(_ format: PixelFormat) -> MemoryDisplay {
        MemoryDisplay(.memory(panel), format: format, rowPadding: 12)
    }

    private func colour(at x: Int, _ y: Int, in buffer: ScanoutBuffer) -> [Int] {
        let offset = y * buffer.pitch + x * buffer.format.bytesPerPixel
        var channels: [Int]
        if buffer.format.bytesPerPixel == 4 {
            let pixel = Int(buffer.memory.loadUnaligned(fromByteOffset: offset, as: UInt32.self))
            channels = [pixel >> 16 & 255, pixel >> 8 & 255, pixel & 255]
        } else {
            let pixel = Int(buffer.memory.loadUnaligned(fromByteOffset: offset, as: UInt16.self))
            channels = [(pixel >> 11) * 255 / 31, (pixel >> 5 & 63) * 255 / 63, (pixel & 31) * 255 / 31]
        }
        if buffer.format == .xbgr8888 || buffer.format == .bgr565 { channels.reverse() }
        return channels
    }

    /// The largest difference in any channel between the picture, turned clockwise, and the buffer.
    private func difference(_ picture: Picture, turned rotation: Rotation, _ buffer: ScanoutBuffer) -> Int {
        var worst = 0
        for y in 0..<picture.size.height {
            for x in 0..<picture.size.width {
                var (place, size) = ((x: x, y: y), picture.size)
                for _ in 0..<rotation.rawValue / 90 {
                    (place, size) = ((size.height - 1 - place.y, place.x), size.transposed)
                }
                let (pixel, shown) = (Int(picture.view[x, y]), colour(at: place.x, place.y, in: buffer))
                worst = max(
                    worst, abs(shown[0] - pixel >> 16 & 255), abs(shown[1] - pixel >> 8 & 255),
                    abs(shown[2] - pixel & 255))
            }
        }
        return worst
    }

    @Test(
        "A correct frame in every format, at every rotation, with a padded pitch", arguments: PixelFormat.allCases,
        Rotation.allCases)
    func wholeFrame(format: PixelFormat, rotation: Rotation) {
        var random = SeededRandom(seed: 1)
        let (display, picture) = (display(format), Picture(size: rotation.swapsAxes ? panel.transposed : panel))
        let buffer = display.buffer
        buffer.memory.initializeMemory(as: UInt8.self, repeating: 0xa5, count: buffer.pitch * panel.height)
        picture.fill(PixelRect(size: picture.size)) { random.next(upperBound: .max) }
        display.present(Frame(picture, rotation: rotation), damage: [])

        #expect(difference(picture, turned: rotation, buffer) <= (format.bytesPerPixel == 4 ? 0 : 9))
        let padding = (1...panel.height).flatMap {
            UnsafeRawBufferPointer(start: buffer.memory + $0 * buffer.pitch - 12, count: 12)
        }
        #expect(Set(padding) == [0xa5])
        withExtendedLifetime(display) {}
    }

    @Test("Whole rows land in their place on a display with no padding", arguments: Rotation.allCases)
    func unpaddedRows(rotation: Rotation) {
        var random = SeededRandom(seed: 2)
        let (display, picture) = (
            MemoryDisplay(.memory(panel)), Picture(size: rotation.swapsAxes ? panel.transposed : panel)
        )
        for area in [PixelRect(size: picture.size), PixelRect(x: 0, y: 20, width: picture.size.width, height: 9)] {
            picture.fill(area) { random.next(upperBound: .max) }
            display.present(Frame(picture, rotation: rotation), damage: [area])
            #expect(difference(picture, turned: rotation, display.buffer) == 0)
        }
    }

    @Test("Two buffers each catch up on the frame they missed", arguments: Rotation.allCases)
    func bufferAge(rotation: Rotation) {
        var random = SeededRandom(seed: UInt64(rotation.rawValue))
        let picture = Picture(size: rotation.swapsAxes ? panel.transposed : panel)
        let whole = PixelRect(size: picture.size)
        picture.fill(whole) { 0 }
        var (back, front) = (display(.xrgb8888), display(.xrgb8888))
        for frame in 0..<10 {
            let damage = (0..<2).map { _ in
                PixelRect(
                    x: .random(in: 0..<65, using: &random), y: .random(in: 0..<65, using: &random),
                    width: .random(in: 1..<25, using: &random), height: .random(in: 1..<25, using: &random))
            }
            for area in damage { picture.fill(area.intersection(whole)) { random.next(upperBound: .max) } }
            let written = back.buffer.update(from: Frame(picture, rotation: rotation), damage: damage)
            front.buffer.miss(damage)
            #expect(difference(picture, turned: rotation, back.buffer) == 0)
            #expect((written.reduce(0) { $0 + $1.area } < whole.area / 2) == (frame >= 2))
            swap(&back, &front)
        }
    }

    @Test("Sixteen bits keep a shade's average, and black and white exactly", arguments: [0, 3, 13, 100, 201, 255])
    func dither(level: Int) {
        let (display, picture) = (display(.rgb565), Picture(size: panel))
        picture.fill(PixelRect(size: panel)) { UInt32(level) * 0x01_0101 }
        display.present(Frame(picture, rotation: .none), damage: [])
        for channel in 0..<3 {
            let total = (0..<16).reduce(0) { $0 + colour(at: $1 % 4, $1 / 4, in: display.buffer)[channel] }
            #expect(abs(Double(total) / 16 - Double(level)) <= (level % 255 == 0 ? 0 : 1.5))
        }
    }
}
