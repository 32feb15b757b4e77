import TactusCore
import TactusGraphics
import TactusUI

/// A bubble above the touch point that shows the slider's value and a caption, such as a reduced scrubbing rate.
package final class ScrubBubble: Stack {
    private let time = Readout(
        font: .dynamic(size: 23, weight: .semibold), color: Theme.inverseText, alignment: .center)
    private let captionLabel = Label(font: .dynamic(size: 14, weight: .medium), color: Theme.inverseText.opacity(0.72))

    package init() {
        super.init(.vertical)
        padding(Insets(horizontal: 14, vertical: 6)).background(Theme.text, shape: .squircle(radius: 11))
        // A superview with the default layout would otherwise stretch the bubble to its own size.
        aligned(.start, .start).scene { [time, captionLabel] }
    }

    /// Shows `text` and `caption` above the finger that drags `slider`, or else above its thumb.
    package func show(_ text: String, caption: String?, aboveTouchOn slider: Slider) {
        guard let superview else { return }
        time.text = text
        captionLabel.text = caption ?? ""
        isHidden = false
        frame = Rect(origin: .zero, size: preferredSize())

        let track = superview.convertFromWindow(slider.frameInWindow)
        let touchPoint = superview.convertFromWindow(slider.touch?.position ?? slider.thumb.frameInWindow.center)
        // Changing `offset` moves the bubble without redrawing it. `lift` clears a fingertip of about 5 mm.
        let margin = 4.0
        let lift = max(metrics.points(millimetres: 5.5), 28)
        let x = touchPoint.x.clamped(to: track.x...track.maxX) - frame.width / 2
        offset = Point(
            x: max(margin, min(x, metrics.size.width - margin - frame.width)),
            y: max(margin, min(touchPoint.y, track.center.y) - lift - frame.height))
    }

    package override var accessibilityLabel: String? {
        captionLabel.text.isEmpty ? time.text : "\(time.text) · \(captionLabel.text)"
    }
}
