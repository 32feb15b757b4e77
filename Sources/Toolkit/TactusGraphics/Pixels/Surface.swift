import CPixman
import Glibc
import TactusCore

/// A bitmap in main memory. It is never modified after it is shown, so layers compare surfaces by identity.
public final class Surface {
    package enum Format {
        case opaque
        /// Premultiplied colour and alpha.
        case translucent
        /// Alpha alone, one byte a pixel: text, icons and shapes, which take their colour when composited.
        case mask
    }

    /// The maximum width and height in pixels, which is within the limits of Cairo and pixman.
    package static let maxSide = 16_384

    /// The width and the height.
    public let size: PixelSize
    let format: Format
    let memory: UnsafeMutableRawPointer
    let bytesPerRow: Int
    let image: OpaquePointer?
    /// The rows in which every pixel is opaque.
    package internal(set) var opaqueRows: Range<Int>
    /// The columns in which every pixel is opaque, such as those between the corners of a rounded cover.
    var opaqueColumns = 0..<0
    /// The solid-colour source for painting on this surface.
    private(set) lazy var solid = SolidSource()
    /// The bounds of a finished mask's non-zero pixels. Clipping to them avoids blending transparent pixels.
    package private(set) lazy var inkBounds = findInk()

    /// Creates a transparent surface, or a black one if `format` is opaque. Each side is clamped to 1...`maxSide`.
    package init(size: PixelSize, format: Format) {
        let sides = 1...Self.maxSide
        let size = PixelSize(width: size.width.clamped(to: sides), height: size.height.clamped(to: sides))
        self.size = size
        self.format = format
        bytesPerRow = format == .mask ? (size.width + 3) & ~3 : size.width * 4
        guard let memory = calloc(size.height, bytesPerRow) else { fatalError("out of memory") }
        self.memory = memory
        opaqueRows = 0..<(format == .opaque ? size.height : 0)
        let code =
            switch format {
            case .opaque: PIXMAN_x8r8g8b8
            case .translucent: PIXMAN_a8r8g8b8
            case .mask: PIXMAN_a8
            }
        image = pixman_image_create_bits(
            code, Int32(size.width), Int32(size.height), memory.assumingMemoryBound(to: UInt32.self), Int32(bytesPerRow)
        )
    }

    /// Creates an opaque surface from row-major `0xRRGGBB` values. If `pixels` is too short, the rest is black.
    public convenience init(size: PixelSize, pixels: [UInt32]) {
        self.init(size: size, format: .opaque)
        pixels.withUnsafeBytes {
            UnsafeMutableRawBufferPointer(start: memory, count: byteCount).copyBytes(
                from: UnsafeRawBufferPointer(rebasing: $0.prefix(byteCount)))
        }
    }

    deinit {
        if let image { pixman_image_unref(image) }
        free(memory)
    }

    package var bounds: PixelRect { PixelRect(size: size) }
    package var byteCount: Int { bytesPerRow * size.height }

    package func hasSamePixels(as other: Surface) -> Bool {
        size == other.size && format == other.format && memcmp(memory, other.memory, byteCount) == 0
    }

    private func findInk() -> PixelRect {
        var ink = PixelRect(size: PixelSize(width: 0, height: 0))
        for y in 0..<size.height {
            let row = UnsafeRawBufferPointer(start: memory + y * bytesPerRow, count: size.width)
            guard let left = row.firstIndex(where: { $0 != 0 }), let right = row.lastIndex(where: { $0 != 0 }) else {
                continue
            }
            let line = PixelRect(x: left, y: y, width: right + 1 - left, height: 1)
            ink = ink.isEmpty ? line : ink.union(line)
        }
        return ink
    }

    /// The 32-bit pixels. It must not be used on a mask.
    package var pixels: PixelView {
        PixelView(base: memory.assumingMemoryBound(to: UInt32.self), size: size, stride: bytesPerRow / 4)
    }
}

extension Surface: Equatable {
    /// Compares by identity, not by pixel values.
    public static func == (a: Surface, b: Surface) -> Bool { a === b }
}

extension Surface {
    /// Creates a mask by calling `coverage` for the alpha of each pixel.
    package convenience init(maskOfSize size: PixelSize, coverage: (_ x: Int, _ y: Int) -> UInt8) {
        self.init(size: size, format: .mask)
        for y in 0..<self.size.height {
            for x in 0..<self.size.width {
                memory.storeBytes(of: coverage(x, y), toByteOffset: y * bytesPerRow + x, as: UInt8.self)
            }
        }
    }
}
