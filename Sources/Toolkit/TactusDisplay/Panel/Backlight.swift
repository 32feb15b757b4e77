import Glibc
import TactusCore

/// A panel's backlight, controlled through sysfs. Writes may block on a slow bus.
package struct Backlight: Equatable, Sendable {
    package static let classDirectory: Path = "/sys/class/backlight"

    package let directory: Path
    private let maximum: Int

    /// Finds the first device in `classDirectory` with a positive `max_brightness`. Names vary, as in `10-0045`.
    package init?(in classDirectory: Path = Backlight.classDirectory) {
        let lights = ((try? Files.list(classDirectory)) ?? []).lazy.map { name in
            (
                directory: classDirectory / name,
                maximum: Files.text(classDirectory / name / "max_brightness").flatMap { Int($0) } ?? 0
            )
        }
        guard let light = lights.first(where: { $0.maximum > 0 }) else { return nil }
        (directory, maximum) = light
    }

    /// Sets the brightness to `level`, from 0 (off) to 1. Any level above zero keeps the backlight on.
    package func set(_ level: Double) throws(SystemError) {
        let steps = level > 0 ? Int(rounding: level * Double(maximum)).clamped(to: 1...maximum) : 0
        // Some panels stay lit at zero brightness, so `bl_power` is set too (0 on, 4 off). Some drivers lack it.
        try? write(steps > 0 ? 0 : 4, to: "bl_power")
        try write(steps, to: "brightness")
    }

    private func write(_ value: Int, to name: Path) throws(SystemError) {
        try FileDescriptor(opening: directory / name, flags: O_WRONLY | O_TRUNC).write(Array("\(value)\n".utf8))
    }
}
