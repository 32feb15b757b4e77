import CPictures
import Glibc
import TactusImages
import TactusUI
import Testing

@MainActor
@Suite struct JPEGTests {
    /// Returns a JPEG file of 64×32 pixels, whose left half is red and whose right half is blue.
    private func makeJPEG() -> [UInt8] {
        let pixels: [UInt32] = (0..<64 * 32).map { $0 % 64 < 32 ? 0xFFFF_0000 : 0xFF00_00FF }
        var bytes: UnsafeMutablePointer<UInt8>?
        var count: UInt = 0
        defer { free(bytes) }
        #expect(tactus_jpeg_encode(pixels, 64, 32, &bytes, &count))
        return Array(UnsafeBufferPointer(start: bytes, count: Int(count)))
    }

    @Test func decodesSizeAndColours() throws {
        let snapshot = Snapshot(of: try #require(Surface(jpeg: makeJPEG())))
        #expect(snapshot.size == PixelSize(width: 64, height: 32))
        #expect(snapshot[8, 8].red > 0.95 && snapshot[8, 8].blue < 0.05 && snapshot[56, 8].blue > 0.95)
    }

    @Test func decodesAtTheSmallestScaleThatCoversMinSize() {
        let surface = Surface(jpeg: makeJPEG(), minSize: PixelSize(width: 10, height: 5))
        #expect(surface?.size == PixelSize(width: 16, height: 8))
    }

    @Test func detectsTheFormat() throws {
        let fromJPEG = try #require(Surface(image: makeJPEG()))
        #expect(Surface(image: Snapshot(of: fromJPEG).png())?.size == fromJPEG.size)
    }

    @Test func rejectsDamagedFiles() {
        let jpeg = makeJPEG()
        for bytes in [[], [0xFF, 0xD8], Array(jpeg.prefix(jpeg.count / 2)), Array("not a picture".utf8)] {
            #expect(Surface(image: bytes) == nil && Surface(jpeg: bytes) == nil)
        }
    }
}
