import TactusCore
import TactusKiosk
import TactusUI

/// An interactive display or touch diagnostic. Each raw value is both its command and its control route.
package enum DiagnosticActivity: String, CaseIterable, Sendable {
    case displayTest = "test display"
    case touchTest = "test touch"
    case calibration = "calibrate"
    case touchWatch = "touch watch"

    /// Runs the activity until it ends or the task is cancelled, and returns its result.
    ///
    /// - Parameters:
    ///   - limit: The duration of the activity, or the timeout of each step of a calibration.
    ///   - report: Receives progress. Each report, like the result, has a `message` member to print.
    @MainActor
    @discardableResult
    package func run(on kiosk: Kiosk, limit: Duration?, report: @escaping (JSON) -> Void) async throws -> JSON {
        let limit = limit ?? (self == .touchWatch ? .seconds(1 << 30) : .seconds(30))
        return switch self {
        case .displayTest: try await kiosk.testDisplay(for: limit, report: report)
        case .touchTest: try await kiosk.testTouch(for: limit, report: report)
        case .calibration: try await CalibrationRun(kiosk: kiosk, timeout: limit, report: report).run()
        case .touchWatch: try await kiosk.watchTouches(for: limit, report: report)
        }
    }

    /// Runs the activity in a new `Kiosk` in this process, until it ends or a signal interrupts it.
    @MainActor
    package func runStandalone(options: Kiosk.Options, limit: Duration?, report: @escaping (JSON) -> Void) throws {
        guard !options.display.isMemory else {
            throw TactusError(
                "nobody can see or touch this display", advice: "Change display.device, which is \(options.display).")
        }
        let kiosk = try Kiosk(options: options)
        var runError: (any Error)?
        Task {
            do {
                // Yields to the event loop, whose first timer opens the input devices.
                try await kiosk.loop.sleep(for: .zero)
                report(try await run(on: kiosk, limit: limit, report: report))
            } catch {
                runError = error
            }
            kiosk.loop.stop()
        }
        try kiosk.run()
        if let runError { throw runError }
    }
}

extension Kiosk {
    /// Shows the test pattern until it is tapped or `duration` passes.
    fileprivate func testDisplay(for duration: Duration, report: (JSON) -> Void) async throws -> JSON {
        let pixels = geometry.output.pixels
        let finished = Promise<Void>()
        let pattern = TestPattern(caption: "\(pixels.width)×\(pixels.height), \(geometry.size)")
        let overlay = try showOverlay(pattern.gesture(TapGestureRecognizer { _ in finished.resolve() }))
        defer { overlay.cancel() }
        let timer = loop.schedule(after: duration) { finished.resolve() }
        defer { timer.cancel() }
        let message =
            "Look for a white line along all four edges, bars that match their names, a smooth grey ramp, and a "
            + "ruler 50 mm long. The panel is taken to be \(geometry.size). Tap the screen to end."
        report(["message": message])
        try await finished.value
        return ["message": "Done."]
    }

    /// Draws every contact for `duration`.
    fileprivate func testTouch(for duration: Duration, report: (JSON) -> Void) async throws -> JSON {
        let pad = TouchPad().id("test.touch")
        let overlay = try showOverlay(pad)
        defer { overlay.cancel() }
        report([
            "message": "Draw on the screen. Each mark should appear under its finger; if not, run 'tactus calibrate'."
        ])
        try await loop.sleep(for: duration)
        guard pad.contactCount > 0 else { throw TactusError("no touch arrived. See 'tactus doctor'.") }
        let message = "Contacts seen: \(pad.contactCount). Most at once: \(pad.maxSimultaneousCount)."
        return ["contacts": pad.contactCount, "most_at_once": pad.maxSimultaneousCount, "message": message]
    }

    /// Reports every touch event for `duration`, without changing the screen.
    fileprivate func watchTouches(for duration: Duration, report: @escaping (JSON) -> Void) async throws -> JSON {
        let subscription = touches.observe { [window] in report(window.describe($0.event, from: $0.contact)) }
        defer { subscription.cancel() }
        let devices = inputDevices.filter(\.canTouch).map(\.description).joined(separator: " and ")
        report(["message": devices.isEmpty ? "No touch device is in use yet." : "Watching \(devices)."])
        try await loop.sleep(for: duration)
        return ["message": "Done."]
    }
}
