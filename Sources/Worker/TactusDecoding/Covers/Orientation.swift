import CExif

/// The EXIF orientation of a JPEG file: how the stored pixels must be rotated and mirrored for display.
struct Orientation {
    /// The tag's value, from 1, which is upright, to 8.
    private var code = 1

    init(ofJPEG bytes: [UInt8]) {
        guard !bytes.isEmpty, let data = exif_data_new_from_data(bytes, UInt32(clamping: bytes.count)) else { return }
        defer { exif_data_unref(data) }
        guard let entry = exif_content_get_entry(data.pointee.ifd.0, EXIF_TAG_ORIENTATION)?.pointee, entry.size >= 2
        else { return }
        let value = Int(exif_get_short(entry.data, exif_data_get_byte_order(data)))
        if (1...8).contains(value) { code = value }
    }

    var isUpright: Bool { code == 1 }
    var swapsAxes: Bool { code >= 5 }

    /// Returns the affine map from upright to stored coordinates. Each row holds the factors of x and y, and an offset.
    func storedPoint(width: Double, height: Double) -> (x: SIMD3<Double>, y: SIMD3<Double>) {
        let x: SIMD3<Double> = swapsAxes ? [0, 1, 0] : [1, 0, 0]
        let y: SIMD3<Double> = swapsAxes ? [1, 0, 0] : [0, 1, 0]
        let mirrorsX = [2, 3, 7, 8].contains(code)
        let mirrorsY = [3, 4, 6, 7].contains(code)
        return (mirrorsX ? SIMD3<Double>(0, 0, width) - x : x, mirrorsY ? SIMD3<Double>(0, 0, height) - y : y)
    }
}
