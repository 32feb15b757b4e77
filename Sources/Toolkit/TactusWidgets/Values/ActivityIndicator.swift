import Glibc
import TactusCore
import TactusGraphics
import TactusLocalization
import TactusUI

/// A spinner that shows that work of unknown length is in progress. It needs no frames while stopped or hidden.
public final class ActivityIndicator: View {
    private static let stepDuration = Duration.milliseconds(100)
    private static let spokes: [Icon] = (0..<8).map { index in
        let angle = Double(index) * .pi / 4
        let points = [5.5, 10.2].map { (12 + $0 * sin(angle), 12 - $0 * cos(angle)) }
        return Icon(.stroke(.lines(points[0], points[1]), width: 2.6))
    }

    /// The spoken name. With nil it is "Loading".
    public var label: String?
    /// Whether the spinner turns. A stopped one draws nothing, and keeps its size.
    public var isAnimating = true { didSet { if isAnimating != oldValue { setNeedsDisplay() } } }

    private let nextStep = Countdown()

    /// Creates a turning spinner. `label` is spoken and not drawn.
    public init(_ label: String? = nil) { self.label = label }

    public override var accessibilityLabel: String? { isAnimating ? label ?? tr("Loading") : nil }

    public override func configureAccessibility(_ accessibility: inout Accessibility) {
        super.configureAccessibility(&accessibility)
        accessibility.role = .progress
        accessibility.isHidden = !isAnimating
    }

    public override func sizeThatFits(_ available: Size) -> Size { Size(square: 32) }

    public override func windowDidChange() { nextStep.cancel() }

    public override func draw(on canvas: Canvas) {
        guard isAnimating, let scheduler = window?.scheduler else { return nextStep.cancel() }
        let stepCount = Int(rounding: (scheduler.now / Self.stepDuration + 1e-6).rounded(.down))
        let square = canvas.bounds.placing(Size(square: min(canvas.bounds.width, canvas.bounds.height)))
        let spokeCount = Self.spokes.count
        for (index, spoke) in Self.spokes.enumerated() {
            let age = (stepCount + spokeCount - index) % spokeCount
            canvas.draw(spoke, in: square, color: Theme.text.opacity(max(0.2, 0.95 - 0.16 * Double(age))))
        }
        // Only drawing schedules the next step, so the timer ends when an ancestor is hidden or the screen is blank.
        nextStep.start(Self.stepDuration * (stepCount + 1) - scheduler.now, on: scheduler) { [weak self] in
            self?.setNeedsDisplay()
        }
    }
}
