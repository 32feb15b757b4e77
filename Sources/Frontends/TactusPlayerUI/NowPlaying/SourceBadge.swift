import TactusCore
import TactusGraphics
import TactusPlayerAPI
import TactusUI
import TactusUIComponents

/// An icon on a corner of the cover that identifies the receiver that is playing, such as AirPlay.
final class SourceBadge: View {
    /// The icons by `SourceDescriptor.iconName`. Other receivers get `Icon.phone`.
    private static let icons: [String?: Icon] = ["airplay": .airplay, "bluetooth": .bluetooth]

    var source = SourceDescriptor.queue {
        didSet {
            isHidden = !source.isReceiver
            if source != oldValue { setNeedsDisplay() }
        }
    }

    override var accessibilityLabel: String? { source.title }

    func layOut(on cover: Rect) {
        let side = min(34 * metrics.controlZoom, cover.width / 3)
        let inset = min(10 * metrics.controlZoom, cover.width / 20)
        frame = cover.inset(by: Insets(all: inset)).placing(Size(square: side), horizontally: .end, vertically: .start)
    }

    override func draw(on canvas: Canvas) {
        canvas.fill(canvas.bounds, with: Theme.windowBackground.opacity(0.72), shape: .capsule)
        let area = canvas.bounds.placing(Size(square: canvas.bounds.width * 0.62))
        canvas.draw(Self.icons[source.iconName] ?? .phone, in: area, color: Theme.text)
    }
}
