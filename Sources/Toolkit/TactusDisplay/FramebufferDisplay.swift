import CDRM
import Glibc
import TactusCore

/// A display on `/dev/fbN`, for panels with no KMS driver. It has one buffer, which is written while it is visible.
final class FramebufferDisplay: Display {
    let output: DisplayOutput
    let isFlipping = false
    var onFlip: () -> Void = {}

    private let device: FileDescriptor
    private let mapping: Mapping
    private let buffer: ScanoutBuffer

    init(_ output: DisplayOutput) throws(SystemError) {
        let node = output.node
        device = try FileDescriptor(opening: Path(node), flags: O_RDWR)
        var screen = fb_var_screeninfo()
        var memory = fb_fix_screeninfo()
        try device.control(FBIOGET_VSCREENINFO, &screen, "read the mode of \(node)")
        try device.control(FBIOGET_FSCREENINFO, &memory, "read the layout of \(node)")
        guard let format = PixelFormat(screen) else {
            throw SystemError(ENOTSUP, "draw on \(node) at \(screen.bits_per_pixel) bits a pixel (set 16 or 32)")
        }
        let pitch = Int(memory.line_length)
        let start = Int(screen.yoffset) * pitch + Int(screen.xoffset) * format.bytesPerPixel
        let rowLength = output.pixels.width * format.bytesPerPixel
        guard rowLength <= pitch, start + (output.pixels.height - 1) * pitch + rowLength <= Int(memory.smem_len) else {
            throw SystemError(EINVAL, "draw on \(node), whose memory is smaller than its mode")
        }
        self.output = output
        mapping = try Mapping(of: device, length: Int(memory.smem_len), offset: 0)
        buffer = ScanoutBuffer(memory: mapping.start + start, size: output.pixels, pitch: pitch, format: format)
        try? device.control(FBIOBLANK, value: FB_BLANK_UNBLANK, "wake \(node)")
    }

    var method: String { "framebuffer, \(buffer.format)" }

    func present(_ frame: Frame, damage: [PixelRect]) { buffer.update(from: frame, damage: damage) }

    static func probe(_ node: String, driver: String) throws(SystemError) -> DisplayOutput {
        var screen = fb_var_screeninfo()
        try FileDescriptor(opening: Path(node)).control(FBIOGET_VSCREENINFO, &screen, "read the mode of \(node)")
        var output = DisplayOutput(
            node: node, driver: driver, pixels: PixelSize(width: Int(screen.xres), height: Int(screen.yres)))
        // A driver reports an unknown physical size as -1, which is `UInt32.max`.
        if screen.width != .max {
            output.millimetres = Size(width: Double(screen.width), height: Double(screen.height))
        }
        return output
    }
}

extension PixelFormat {
    fileprivate init?(_ screen: fb_var_screeninfo) {
        switch (screen.bits_per_pixel, screen.red.offset, screen.green.length) {
        case (32, 16, 8): self = .xrgb8888
        case (32, 0, 8): self = .xbgr8888
        case (16, 11, 6): self = .rgb565
        case (16, 0, 6): self = .bgr565
        default: return nil
        }
    }
}
