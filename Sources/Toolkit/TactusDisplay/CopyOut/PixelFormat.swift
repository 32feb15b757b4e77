import Glibc

/// A pixel format that a display accepts. Frames are always drawn as `xrgb8888`, and converted when they are copied
/// out.
package enum PixelFormat: String, CaseIterable, CustomStringConvertible, Sendable {
    case xrgb8888, xbgr8888, rgb565, bgr565

    package var description: String { rawValue.uppercased() }
    package var bytesPerPixel: Int { self == .rgb565 || self == .bgr565 ? 2 : 4 }

    /// Converts `count` pixels that belong at `x`, `y` on the panel. It only writes to `target`, and in order,
    /// because a display's memory is usually write-combined.
    @inline(__always)
    func write(_ source: UnsafePointer<UInt32>, count: Int, to target: UnsafeMutableRawPointer, x: Int, y: Int) {
        switch self {
        case .xrgb8888:
            memcpy(target, source, count &* 4)
        case .xbgr8888:
            let target = target.assumingMemoryBound(to: UInt32.self)
            for index in 0..<count { target[index] = swappingRedAndBlue(source[index]) }
        case .rgb565:
            writeDithered(count: count, to: target, x: x, y: y) { source[$0] }
        case .bgr565:
            writeDithered(count: count, to: target, x: x, y: y) { swappingRedAndBlue(source[$0]) }
        }
    }
}

@inline(__always)
private func swappingRedAndBlue(_ pixel: UInt32) -> UInt32 { pixel.byteSwapped &>> 8 | 0xff00_0000 }

/// Writes 16-bit pixels, dithered to avoid banding. The dither depends only on position, so partial repaints match.
@inline(__always)
private func writeDithered(count: Int, to target: UnsafeMutableRawPointer, x: Int, y: Int, pixel: (Int) -> UInt32) {
    let target = target.assumingMemoryBound(to: UInt16.self)
    let left = UInt32(truncatingIfNeeded: x)
    let row = UInt32(truncatingIfNeeded: y)
    for index in 0..<count {
        // The top three bits of a 4×4 Bayer matrix.
        let mixed = (left &+ UInt32(truncatingIfNeeded: index)) ^ row
        let threshold = (mixed & 1) &<< 2 | (row & 1) &<< 1 | (mixed & 2) &>> 1
        // Scaling each channel down a little leaves room for the threshold, and keeps black and white exact.
        let colour = pixel(index)
        let scaled = colour &- (colour &>> 5 & 0x07_0007) &- (colour &>> 6 & 0x0300)
        let sum = scaled &+ (threshold &<< 16 | (threshold & 6) &<< 7 | threshold)
        target[index] = UInt16(truncatingIfNeeded: sum &>> 8 & 0xf800 | sum &>> 5 & 0x07e0 | sum &>> 3 & 0x001f)
    }
}
