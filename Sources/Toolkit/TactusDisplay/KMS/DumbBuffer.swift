import CDRM
import TactusCore

/// A DRM dumb buffer, which is registered as a framebuffer for scanout and mapped for the CPU to write.
final class DumbBuffer {
    let framebufferID: UInt32
    let scanout: ScanoutBuffer

    private let card: DRMDevice
    private let handle: UInt32
    private let mapping: Mapping

    init(card: DRMDevice, size: PixelSize, format: PixelFormat) throws(SystemError) {
        let file = card.file.raw
        let width = UInt32(size.width)
        let height = UInt32(size.height)
        var (handle, pitch, id): (UInt32, UInt32, UInt32) = (0, 0, 0)
        var (length, offset): (UInt64, UInt64) = (0, 0)
        let bits = UInt32(format.bytesPerPixel * 8)
        try card.check(drmModeCreateDumbBuffer(file, width, height, bits, 0, &handle, &pitch, &length), "make a buffer")
        do {
            try card.check(drmModeMapDumbBuffer(file, handle, &offset), "map a buffer")
            mapping = try Mapping(of: card.file, length: Int(length), offset: off_t(truncatingIfNeeded: offset))
            try card.check(
                drmModeAddFB2(
                    file, width, height, format.fourCC, [handle, 0, 0, 0], [pitch, 0, 0, 0], [0, 0, 0, 0], &id, 0),
                "use \(format)")
        } catch {
            drmModeDestroyDumbBuffer(file, handle)
            throw error
        }
        self.card = card
        self.handle = handle
        framebufferID = id
        scanout = ScanoutBuffer(memory: mapping.start, size: size, pitch: Int(pitch), format: format)
    }

    deinit {
        drmModeRmFB(card.file.raw, framebufferID)
        drmModeDestroyDumbBuffer(card.file.raw, handle)
    }
}

extension PixelFormat {
    fileprivate var fourCC: UInt32 {
        switch self {
        case .xrgb8888: TACTUS_FORMAT_XRGB8888
        case .xbgr8888: TACTUS_FORMAT_XBGR8888
        case .rgb565: TACTUS_FORMAT_RGB565
        case .bgr565: TACTUS_FORMAT_BGR565
        }
    }
}
