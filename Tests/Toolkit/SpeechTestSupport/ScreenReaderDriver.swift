import TactusCore
import TactusUI

/// A simulated user of a screen reader, who makes gestures and learns only what is spoken.
///
/// Each method returns the text that was spoken in response, with utterances joined by " | ".
@MainActor package struct ScreenReaderDriver {
    package let synthesizer: RecordingSynthesizer
    private let window: Window
    private let sendTouch: (TouchEvent) -> Void
    private let advanceClock: (Duration) async -> Void

    package init(
        window: Window, synthesizer: RecordingSynthesizer, sendTouch: @escaping (TouchEvent) -> Void,
        advanceClock: @escaping (Duration) async -> Void
    ) {
        self.window = window
        self.synthesizer = synthesizer
        self.sendTouch = sendTouch
        self.advanceClock = advanceClock
    }

    /// Runs `action`, and then renders frames for `seconds`.
    @discardableResult
    package func listen(seconds: Double = 0.6, after action: () async -> Void = {}) async -> String {
        let startIndex = synthesizer.utterances.count
        await action()
        for _ in 0..<3 {
            window.render()
            await advanceClock(.seconds(seconds / 3))
        }
        return synthesizer.utterances[startIndex...].joined(separator: " | ")
    }

    @discardableResult
    package func swipe(toward edge: Rect.Edge, fingerCount: Int = 1) async -> String {
        let distance = Double(window.panel.pixels.height) / 4
        let x = edge == .right ? distance : edge == .left ? -distance : 0
        let y = edge == .bottom ? distance : edge == .top ? -distance : 0
        return await listen { touchAndRelease(at: center, movingBy: Point(x: x, y: y), fingerCount: fingerCount) }
    }

    @discardableResult
    package func tap(at pixel: Point? = nil, fingerCount: Int = 1) async -> String {
        await listen { touchAndRelease(at: pixel ?? center, fingerCount: fingerCount) }
    }

    /// Taps twice, and holds the second tap for `holdTime`.
    @discardableResult
    package func doubleTap(holdTime: Duration = .zero) async -> String {
        await listen(seconds: 1.2) {
            touchAndRelease(at: center)
            sendTouch(TouchEvent(.down, finger: 0, at: center))
            await advanceClock(holdTime)
            sendTouch(TouchEvent(.up, finger: 0, at: center))
        }
    }

    /// Rests a finger on each of `pixels` in turn, without lifting it.
    @discardableResult
    package func explore(_ pixels: [Point]) async -> String {
        await listen {
            for (index, pixel) in pixels.enumerated() {
                sendTouch(TouchEvent(index == 0 ? .down : .move, finger: 0, at: pixel))
                await advanceClock(.milliseconds(300))
            }
            sendTouch(TouchEvent(.up, finger: 0, at: pixels.last ?? center))
        }
    }

    @discardableResult
    package func hold(_ pixels: [Point], for duration: Duration) async -> String {
        await listen {
            for (finger, pixel) in pixels.enumerated() { sendTouch(TouchEvent(.down, finger: finger, at: pixel)) }
            await advanceClock(duration)
            for (finger, pixel) in pixels.enumerated() { sendTouch(TouchEvent(.up, finger: finger, at: pixel)) }
        }
    }

    private var center: Point { Rect(PixelRect(size: window.panel.pixels)).center }

    private func touchAndRelease(at start: Point, movingBy translation: Point = .zero, fingerCount: Int = 1) {
        for (phase, pixel) in [
            (TouchEvent.Phase.down, start), (.move, start + translation), (.up, start + translation),
        ] {
            for finger in 0..<fingerCount { sendTouch(TouchEvent(phase, finger: finger, at: pixel)) }
        }
    }
}
