import TactusCore
import TactusGraphics
import TactusLocalization
import TactusUI

/// A temporary hint that points at the time label, to say that it can be touched. Its frame is the scrubber's.
package final class ScrubHint: View {
    private static let lifetime = Duration.seconds(6)
    /// The candidate texts, longest first. The first that fits beside the time is used.
    private static var texts: [String] { [tr("Touch the time to seek"), tr("Touch to seek"), tr("Touch")] }

    private let icon = IconView(.arrowLeft, color: Theme.inverseText)
    private let label = Label(color: Theme.inverseText)
    private let pill = Stack(.horizontal).background(Theme.text.opacity(0.92), shape: .capsule)
    private let countdown = Countdown()
    private weak var time: TimeLabel?

    package override init() {
        super.init()
        addSubview(pill.scene { [icon, label] })
    }

    package override var accessibilityLabel: String? { label.text }

    /// The hint describes a gesture that the screen reader replaces.
    package override func configureAccessibility(_ accessibility: inout Accessibility) { accessibility.isHidden = true }

    package func show(beside time: TimeLabel) {
        self.time = time
        setNeedsLayout()
        fadeIn(over: .milliseconds(300))
        countdown.start(Self.lifetime, on: window?.scheduler) { [weak self] in self?.fadeOut(over: .milliseconds(300)) }
    }

    package func dismiss() {
        countdown.cancel()
        fadeOut(over: .zero)
    }

    package override func layoutSubviews() {
        guard let text = time?.textFrame else { return }
        let zoom = metrics.controlZoom
        label.font = Font(size: 14 * zoom, weight: .semibold)
        icon.side = 15 * zoom
        pill.spacing = 5 * zoom
        pill.padding = Insets(top: 6 * zoom, left: 9 * zoom, bottom: 6 * zoom, right: 12 * zoom)
        let available = Rect(
            x: text.maxX + 12 * zoom, y: text.y, width: bounds.width - text.maxX - 12 * zoom, height: text.height)
        for candidate in Self.texts + [""] {
            label.text = candidate
            if pill.preferredSize().width <= available.width { break }
        }
        pill.frame = available.placing(pill.preferredSize(), horizontally: .start)
    }
}
