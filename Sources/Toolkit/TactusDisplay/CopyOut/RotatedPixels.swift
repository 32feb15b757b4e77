import TactusCore

/// A rotated view of an image, which is addressed in panel coordinates while it is copied to a scanout buffer.
struct RotatedPixels {
    private typealias Four = SIMD4<UInt32>

    /// The source pixel at the panel's origin. `across` and `down` are the source strides per panel column and row.
    private let corner: UnsafePointer<UInt32>
    private let across: Int
    private let down: Int
    private let swapsAxes: Bool

    /// Returns nil if `rotation` is `.none`.
    init?(_ pixels: PixelView, by rotation: Rotation) {
        let stride = pixels.stride
        let right = pixels.size.width - 1
        let bottom = (pixels.size.height - 1) * stride
        let offset: Int
        switch rotation {
        case .none: return nil
        case .quarter: (offset, across, down) = (bottom, -stride, 1)
        case .half: (offset, across, down) = (bottom + right, -1, -stride)
        case .threeQuarters: (offset, across, down) = (right, stride, -1)
        }
        corner = UnsafePointer(pixels.base + offset)
        swapsAxes = rotation.swapsAxes
    }

    /// The tile size for `gather`, which fits in the L1 cache. It is wide for 180°, which reads along source rows.
    var tile: PixelSize { swapsAxes ? PixelSize(width: 64, height: 64) : PixelSize(width: 1024, height: 4) }

    /// Copies `area`, in panel coordinates, to `target`, whose rows are `stride` pixels apart.
    func gather(_ area: PixelRect, into target: UnsafeMutablePointer<UInt32>, stride: Int) {
        let source = corner + area.x * across + area.y * down
        let blocks = PixelSize(width: area.width & ~3, height: area.height & ~3)
        if swapsAxes {
            transpose(blocks, from: source, into: target, stride: stride)
        } else {
            reverse(blocks, from: source, into: target, stride: stride)
        }
        guard blocks != area.size else { return }
        for y in 0..<area.height {
            for x in (y < blocks.height ? blocks.width : 0)..<area.width {
                target[y &* stride &+ x] = source[x &* across &+ y &* down]
            }
        }
    }

    private func reverse(
        _ size: PixelSize, from source: UnsafePointer<UInt32>, into target: UnsafeMutablePointer<UInt32>, stride: Int
    ) {
        for y in 0..<size.height {
            let from = source + (y &* down &- 3)
            let to = target + y &* stride
            for column in 0..<size.width / 4 {
                let four = load(from - column &* 4)
                store(Four(four.w, four.z, four.y, four.x), to + column &* 4)
            }
        }
    }

    /// Transposes 4×4 blocks in vector registers. Each load is four pixels down one of the panel's columns.
    private func transpose(
        _ size: PixelSize, from source: UnsafePointer<UInt32>, into target: UnsafeMutablePointer<UInt32>, stride: Int
    ) {
        // If `down` is -1, the source addresses decrease down the panel, so a load starts at the block's last row.
        let (firstRow, rowStep) = down == 1 ? (0, stride) : (3, -stride)
        for column in 0..<size.width / 4 {
            for row in 0..<size.height / 4 {
                let x = column &* 4
                let y = row &* 4 &+ firstRow
                let from = source + (x &* across &+ y &* down)
                let to = target + (y &* stride &+ x)
                let a = load(from)
                let b = load(from + across)
                let c = load(from + 2 &* across)
                let d = load(from + 3 &* across)
                store(Four(a.x, b.x, c.x, d.x), to)
                store(Four(a.y, b.y, c.y, d.y), to + rowStep)
                store(Four(a.z, b.z, c.z, d.z), to + 2 &* rowStep)
                store(Four(a.w, b.w, c.w, d.w), to + 3 &* rowStep)
            }
        }
    }

    @inline(__always)
    private func load(_ pixels: UnsafePointer<UInt32>) -> Four { UnsafeRawPointer(pixels).loadUnaligned(as: Four.self) }

    @inline(__always)
    private func store(_ four: Four, _ pixels: UnsafeMutablePointer<UInt32>) {
        UnsafeMutableRawPointer(pixels).storeBytes(of: four, as: Four.self)
    }
}
