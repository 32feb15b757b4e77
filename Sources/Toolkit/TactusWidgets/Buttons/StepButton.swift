import TactusGraphics
import TactusUI

/// An icon button that calls `onStep` once for a tap, and repeatedly while it is held.
package final class StepButton: GlyphButton {
    package var onStep: () -> Void = {}
    private let repeater = AutoRepeater()

    package init(_ icon: Icon) {
        super.init(icon)
        action = { [unowned self] in if !repeater.stop() { onStep() } }
    }

    package override func touchBegan(_ touch: Touch) {
        super.touchBegan(touch)
        repeater.start(in: window) { [weak self] in
            guard let self, isPressed else { return false }
            onStep()
            return true
        }
    }

    package override func touchEnded(_ touch: Touch) {
        super.touchEnded(touch)
        repeater.stop()
    }

    package override func touchCancelled(_ touch: Touch) {
        super.touchCancelled(touch)
        repeater.stop()
    }
}
