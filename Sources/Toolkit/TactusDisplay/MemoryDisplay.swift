import TactusCore

/// An in-memory `Display` for tests and previews. It uses a `ScanoutBuffer`, so frames cost as much as on hardware.
package final class MemoryDisplay: Display {
    package let output: DisplayOutput
    package let buffer: ScanoutBuffer
    package let isFlipping = false
    package var onFlip: () -> Void = {}

    package init(_ output: DisplayOutput, format: PixelFormat = .xrgb8888, rowPadding: Int = 0) {
        let pitch = output.pixels.width * format.bytesPerPixel + rowPadding
        let memory = UnsafeMutableRawPointer.allocate(byteCount: pitch * output.pixels.height, alignment: 64)
        self.output = output
        buffer = ScanoutBuffer(memory: memory, size: output.pixels, pitch: pitch, format: format)
    }

    deinit { buffer.memory.deallocate() }

    package var method: String { "memory, \(buffer.format)" }

    package func present(_ frame: Frame, damage: [PixelRect]) { buffer.update(from: frame, damage: damage) }
}
