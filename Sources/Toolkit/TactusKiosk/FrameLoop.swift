import Glibc
import TactusCore
import TactusDisplay
import TactusUI

/// The frame scheduler, which draws when the window has changed, the last page flip is complete and the refresh rate
/// allows.
@MainActor
package final class FrameLoop {
    private static let flipTimeout = Duration.seconds(5)

    package private(set) var statistics = FrameStatistics()
    /// Emitted when a frame is handed to the display.
    package let presented = Signal<Void>()

    var onFailure: (SystemError) -> Void = { _ in }
    /// Whether drawing is suspended after one black frame. The CRTC stays on, since HDMI audio needs it.
    var isBlank = false { didSet { if isBlank != oldValue { repaint() } } }

    private let window: Window
    /// The real clock, so that frames are drawn even while the UI's clock is manual.
    private let realClock: any Scheduler
    private weak var display: (any Display)?
    private var rotation = Rotation.none
    private var needsWholeFrame = true
    private var nextFrameTime = Duration.zero
    private var nextFrame: Timer?
    private var flipWatchdog: Timer?
    /// The time of the oldest touch that has not been drawn, and that of the frame being flipped.
    private var undrawnTouch: Duration?
    private var flippingTouch: Duration?

    init(window: Window, realClock: any Scheduler) {
        self.window = window
        self.realClock = realClock
        window.onNeedsFrame = { [weak self] in self?.plan() }
    }

    /// Directs frames to `display`, and repaints if it or `rotation` changed. The window must already have its size.
    func show(on display: (any Display)?, rotation: Rotation) {
        guard display !== self.display || rotation != self.rotation else { return }
        if display !== self.display { (undrawnTouch, flippingTouch) = (nil, nil) }
        self.display = display
        self.rotation = rotation
        display?.onFlip = { [weak self] in self?.flipped() }
        repaint()
    }

    /// Records the `time` of a touch that the window has handled, for the latency statistics.
    func recordTouch(at time: Duration) {
        if window.needsFrame, !isBlank { undrawnTouch = undrawnTouch ?? time }
    }

    /// Draws any needed frame without waiting for `nextFrameTime`, unless a page flip is pending.
    package func drawNow() {
        nextFrame?.cancel()
        guard isFrameNeeded, let display, !display.isFlipping else { return }
        let start = realClock.now
        let whole = PixelRect(size: window.panel.pixels)
        var damage = isBlank ? [] : window.render()
        if needsWholeFrame { damage = [whole] }
        needsWholeFrame = false
        flippingTouch = damage.isEmpty ? nil : undrawnTouch
        undrawnTouch = nil

        // Paces displays that flip immediately. Adding to the previous deadline avoids drift on those with vsync.
        let interval = Duration(clampingSeconds: 1 / display.output.refreshRate)
        nextFrameTime = (start > nextFrameTime + interval ? start : min(start, nextFrameTime)) + interval
        guard !damage.isEmpty else { return }
        do { try present(damage, on: display) } catch { return onFailure(error) }

        statistics.frames += 1
        statistics.frameTime.add((realClock.now - start).seconds * 1000)
        statistics.damage.add(100 * Double(damage.reduce(0) { $0 + $1.area }) / Double(whole.area))
        if display.isFlipping { awaitFlip(on: display) } else { flipped() }
        presented.emit(())
    }

    private var isFrameNeeded: Bool { needsWholeFrame || (window.needsFrame && !isBlank) }

    private func repaint() {
        needsWholeFrame = true
        plan()
    }

    private func plan() {
        guard isFrameNeeded, display?.isFlipping == false, nextFrame?.isPending != true else { return }
        nextFrame = realClock.schedule(at: nextFrameTime) { [weak self] in self?.drawNow() }
    }

    private func present(_ damage: [PixelRect], on display: any Display) throws(SystemError) {
        guard isBlank else { return try display.present(Frame(window.pixels, rotation: rotation), damage: damage) }
        // A stride of 0 repeats one black row over the whole frame.
        let size = window.panel.pixels
        let row = UnsafeMutablePointer<UInt32>.allocate(capacity: size.width)
        defer { row.deallocate() }
        row.initialize(repeating: 0xff00_0000, count: size.width)
        try display.present(Frame(PixelView(base: row, size: size, stride: 0), rotation: rotation), damage: damage)
    }

    private func awaitFlip(on display: any Display) {
        flipWatchdog?.cancel()
        flipWatchdog = realClock.schedule(after: Self.flipTimeout) { [weak self, weak display] in
            if display?.isFlipping == true { self?.onFailure(SystemError(ETIMEDOUT, "show a frame")) }
        }
    }

    private func flipped() {
        flipWatchdog?.cancel()
        if let flippingTouch { statistics.touchToFlip.add(max(0, (realClock.now - flippingTouch).seconds * 1000)) }
        flippingTouch = nil
        plan()
    }
}
