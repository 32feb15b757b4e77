import CFFmpeg
import CPictures
import CPixman
import Glibc
import TactusCore
import TactusMedia
import TactusWorkerProtocol

extension Picture {
    /// The maximum pixel count of a picture. It is checked against the header, before memory is allocated.
    static let pixelLimit: Int64 = 40_000_000

    /// Decodes a picture file, applies its EXIF orientation, and scales it to exactly `size`.
    ///
    /// The picture is cropped to fit, except that a portrait one, such as a book's jacket, gets black margins. With
    /// `whole`, nothing is cropped and the margins are `Picture.matte`.
    package init?(decoding bytes: [UInt8], toFill size: PixelSize, whole: Bool = false) {
        var decoded = DecodedPicture()
        defer { free(decoded.pixels) }
        let width = Int32(clamping: size.width)
        let height = Int32(clamping: size.height)
        let format = OriginalPicture(bytes: bytes).format
        let succeeded =
            switch format {
            case .jpeg: tactus_jpeg_decode(bytes, bytes.count, width, height, Self.pixelLimit, &decoded)
            case .png: tactus_png_decode(bytes, bytes.count, Self.pixelLimit, &decoded)
            case .bmp: decoded.decode(bytes, with: AV_CODEC_ID_BMP)
            case .gif: decoded.decode(bytes, with: AV_CODEC_ID_GIF)
            case .webp: decoded.decode(bytes, with: AV_CODEC_ID_WEBP)
            case .avif, nil: false
            }
        let orientation = Orientation(ofJPEG: format == .jpeg ? bytes : [])
        guard succeeded, let pixels = decoded.scaled(toFill: width, by: height, from: orientation, whole: whole) else {
            return nil
        }
        self.init(size: size, pixels: pixels)
    }

    package var jpeg: [UInt8]? {
        var bytes: UnsafeMutablePointer<UInt8>?
        var count: UInt = 0
        defer { free(bytes) }
        guard tactus_jpeg_encode(pixels, Int32(size.width), Int32(size.height), &bytes, &count) else { return nil }
        return Array(UnsafeBufferPointer(start: bytes, count: Int(count)))
    }
}

extension DecodedPicture {
    fileprivate func scaled(
        toFill targetWidth: Int32, by targetHeight: Int32, from orientation: Orientation, whole: Bool
    )
        -> [UInt32]?
    {
        let area = Int(targetWidth) * Int(targetHeight)
        if (width, height) == (targetWidth, targetHeight), orientation.isUpright {
            return UnsafeBufferPointer(start: pixels, count: area).map { $0 | 0xFF00_0000 }
        }
        // pixman's coordinates are 16.16 fixed point.
        guard max(width, height) <= Int16.max,
            let source = pixman_image_create_bits(PIXMAN_x8r8g8b8, width, height, pixels, width * 4)
        else { return nil }
        defer { pixman_image_unref(source) }

        func fixed(_ value: Double) -> pixman_fixed_t { pixman_fixed_t(clamping: Int(rounding: value * 65536)) }
        let uprightWidth = Double(orientation.swapsAxes ? height : width)
        let uprightHeight = Double(orientation.swapsAxes ? width : height)
        let horizontalStep = uprightWidth / Double(targetWidth)
        let verticalStep = uprightHeight / Double(targetHeight)
        let isPortrait = verticalStep > 1.15 * horizontalStep
        let step = isPortrait || whole ? max(horizontalStep, verticalStep) : min(horizontalStep, verticalStep)
        let left = (uprightWidth - step * Double(targetWidth)) / 2
        let top = (uprightHeight - step * Double(targetHeight)) / 2
        let horizontalMargin = Int32(max(0, -left / step))
        let verticalMargin = Int32(max(0, -top / step))
        func row(_ stored: SIMD3<Double>) -> (pixman_fixed_t, pixman_fixed_t, pixman_fixed_t) {
            (fixed(stored.x * step), fixed(stored.y * step), fixed(stored.x * left + stored.y * top + stored.z))
        }
        let stored = orientation.storedPoint(width: Double(width), height: Double(height))
        var transform = pixman_transform(matrix: (row(stored.x), row(stored.y), (0, 0, fixed(1))))
        pixman_image_set_transform(source, &transform)
        pixman_image_set_repeat(source, PIXMAN_REPEAT_PAD)

        // The box filter averages the covered source pixels when downscaling, and interpolates when upscaling.
        var count: Int32 = 0
        let box = PIXMAN_KERNEL_BOX
        let kernel = pixman_filter_create_separable_convolution(
            &count, fixed(max(step, 1)), fixed(max(step, 1)), box, box, box, box, 4, 4)
        defer { free(kernel) }
        pixman_image_set_filter(source, PIXMAN_FILTER_SEPARABLE_CONVOLUTION, kernel, count)

        var scaled = [UInt32](repeating: 0, count: area)
        scaled.withUnsafeMutableBufferPointer { scaled in
            // The filter's rounding can leave alpha below 255, so its output is added to opaque black.
            scaled.update(repeating: 0xFF00_0000)
            let target = pixman_image_create_bits(
                PIXMAN_a8r8g8b8, targetWidth, targetHeight, scaled.baseAddress, targetWidth * 4)
            guard let target else { return }
            pixman_image_composite32(
                PIXMAN_OP_ADD, source, nil, target, horizontalMargin, verticalMargin, 0, 0, horizontalMargin,
                verticalMargin, targetWidth - 2 * horizontalMargin,
                targetHeight - 2 * verticalMargin)
            pixman_image_unref(target)
        }
        for index in scaled.indices where whole {
            let (y, x) = Int32(index).quotientAndRemainder(dividingBy: targetWidth)
            if x < horizontalMargin || x >= targetWidth - horizontalMargin || y < verticalMargin
                || y >= targetHeight - verticalMargin
            {
                scaled[index] = Picture.matte
            }
        }
        return scaled
    }
}
