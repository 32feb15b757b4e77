// This is a module of its own, so that the player's process links no JPEG decoder. Its sandboxed worker decodes covers.
import CPictures
import Glibc
import TactusCore
import TactusGraphics

extension Surface {
    /// The largest image that is decoded, in pixels, which bounds the memory that a file can request.
    private static let maxJPEGPixelCount: Int64 = 64_000_000

    /// Decodes a JPEG file. Returns nil if `bytes` is not valid JPEG, is truncated, or has over 64 million pixels.
    ///
    /// - Parameter minSize: If given, the image is decoded at a half, a quarter or an eighth of its size where that
    ///   still covers `minSize`, which saves time and memory.
    public convenience init?(jpeg bytes: [UInt8], minSize: PixelSize? = nil) {
        let width = Int32(clamping: minSize?.width ?? .max)
        let height = Int32(clamping: minSize?.height ?? .max)
        var decoded = DecodedPicture()
        defer { free(decoded.pixels) }
        guard tactus_jpeg_decode(bytes, bytes.count, width, height, Self.maxJPEGPixelCount, &decoded) else {
            return nil
        }
        let size = PixelSize(width: Int(decoded.width), height: Int(decoded.height))
        guard max(size.width, size.height) <= Self.maxSide else { return nil }
        self.init(
            size: size, pixels: Array(UnsafeBufferPointer(start: decoded.pixels, count: size.width * size.height)))
    }

    /// Decodes a PNG or JPEG file, whichever `bytes` is. Returns nil if it is neither.
    public convenience init?(image bytes: [UInt8]) {
        let jpegSignature: [UInt8] = [0xFF, 0xD8]
        if bytes.starts(with: jpegSignature) { self.init(jpeg: bytes) } else { self.init(png: bytes) }
    }
}
