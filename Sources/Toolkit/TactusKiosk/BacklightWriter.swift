import TactusCore
import TactusDisplay
import TactusUdev

/// A writer of the backlight level on a background thread, since on many panels that is a slow I²C transfer.
@MainActor
final class BacklightWriter {
    private let directory: Path
    private let loop: EventLoop
    private var backlight: Backlight?
    private let queue = BackgroundQueue(name: "backlight")
    private var level: Double?
    private var monitor: UdevMonitor?

    init(classDirectory: Path, loop: EventLoop) {
        directory = classDirectory
        self.loop = loop
    }

    var isPresent: Bool { backlight != nil }

    /// Searches for the backlight device again, after a display was added.
    func findBacklight() {
        backlight = Backlight(in: directory)
        level = nil
        // At boot the backlight may appear after the panel, and is writable only after udev's rules have run.
        guard monitor == nil else { return }
        monitor = try? UdevMonitor(subsystems: ["backlight"], loop: loop) { [weak self] device in
            guard let self, device.action == "add", let level else { return }
            findBacklight()
            set(level)
        }
    }

    func set(_ level: Double) {
        guard level != self.level else { return }
        self.level = level
        guard let backlight else { return }
        queue.enqueue {
            do { try backlight.set(level) } catch { Log.warning("backlight: \(error)") }
        }
    }

    func finish() { queue.drain() }
}
