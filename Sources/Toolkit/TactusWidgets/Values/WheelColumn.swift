import TactusCore
import TactusGraphics
import TactusUI

/// One column of a `TimeWheel`: a vertical list of titles that snaps to its middle row.
final class WheelColumn: View, Focusable {
    static let font = Font.dynamic(size: 27, weight: .medium).withTabularDigits
    /// The seconds for which a fling is projected at its release velocity.
    private static let coastingSeconds = 0.2

    var label = ""
    var titles: [String] = [] { didSet { if titles != oldValue { setNeedsDisplay() } } }
    /// Called with the new index when the user selects another row.
    var onSelect: (Int) -> Void = { _ in }
    private(set) var selectedIndex = 0

    /// Whether the first title follows the last.
    private let wraps: Bool
    /// The fractional row in the middle. If `wraps` is true, it is not reduced modulo the row count.
    private var position = 0.0 { didSet { if position != oldValue { setNeedsDisplay() } } }
    /// The row at which `position` comes to rest.
    private var targetRow = 0
    private var dragStartPosition = 0.0
    private var isPressed = false { didSet { if isPressed != oldValue { setNeedsDisplay() } } }

    init(wraps: Bool) {
        self.wraps = wraps
        super.init()
        clipsToBounds = true
        gesture(PanGestureRecognizer(axis: .vertical) { [unowned self] in handlePan($1, in: $0) })
    }

    var rowHeight: Double { max(42, theme.resolve(Self.font).lineHeight + theme.spacing.small) }
    var focusAction: FocusAction? { .adjust(.level) { [self] in choose(row: targetRow + $0) } }

    /// Scrolls to `index` by the shorter direction, without calling `onSelect`.
    func select(_ index: Int) {
        guard getIndex(ofRow: targetRow) != index else { return }
        let count = max(1, titles.count)
        let forwardDistance = ((index - targetRow) % count + count) % count
        scroll(toRow: wraps ? targetRow + forwardDistance - (forwardDistance > count / 2 ? count : 0) : index)
    }

    override var isControl: Bool { true }
    override var touchArea: Rect { bounds }
    override var accessibilityLabel: String? { label }
    override var accessibilityValue: Double? { (Double(selectedIndex) / Double(titles.count - 1)).clampedToUnit }

    override func configureAccessibility(_ accessibility: inout Accessibility) {
        super.configureAccessibility(&accessibility)
        accessibility.value = titles.getElement(at: selectedIndex)
    }

    override func sizeThatFits(_ available: Size) -> Size {
        let textWidth = [titles.first, titles.last].map { width(of: $0 ?? "", in: Self.font) }.max() ?? 0
        let preferredWidth = min(available.width, textWidth + 2 * theme.spacing.large)
        return Size(
            width: max(metrics.controlSide + metrics.pixelSide, preferredWidth),
            height: available.height.clamped(to: 3 * rowHeight...5 * rowHeight))
    }

    override func draw(on canvas: Canvas) {
        let band = canvas.bounds.placing(Size(width: canvas.bounds.width, height: rowHeight))
        let reach = canvas.bounds.height / rowHeight / 2 + 0.5
        for row in Int(rounding: position - reach)...Int(rounding: position + reach) {
            let distance = Double(row) - position
            guard abs(distance) < reach, let title = titles.getElement(at: getIndex(ofRow: row)) else { continue }
            let frame = band.offset(by: Point(x: 0, y: distance * rowHeight))
            let color =
                abs(distance) < 0.5
                ? (isPressed ? Theme.accent : Theme.text) : Theme.dimText.opacity(min(1, (reach - abs(distance)) / 2))
            canvas.draw(title, in: frame, font: Self.font, color: color, alignment: .center)
        }
    }

    override func touchBegan(_ touch: Touch) { isPressed = true }
    override func touchCancelled(_ touch: Touch) { isPressed = false }

    override func touchEnded(_ touch: Touch) {
        isPressed = false
        guard !touch.hasExceededSlop else { return }
        choose(row: Int(rounding: position + (touch.location(in: self).y - bounds.center.y) / rowHeight))
    }

    private func handlePan(_ pan: PanGestureRecognizer, in phase: PanGestureRecognizer.Phase) {
        switch phase {
        case .began:
            stopAnimating(\.position)
            dragStartPosition = position
        case .moved:
            let requested = dragStartPosition - pan.translation.y / rowHeight
            position = wraps ? requested : requested.clamped(to: -0.4...Double(titles.count) - 0.6)
        case .ended: choose(row: Int(rounding: position - pan.velocity.y * Self.coastingSeconds / rowHeight))
        case .cancelled: scroll(toRow: targetRow)
        }
    }

    private func getIndex(ofRow row: Int) -> Int {
        wraps && !titles.isEmpty ? (row % titles.count + titles.count) % titles.count : row
    }

    /// Reports the selection at once, so that a Save button that is tapped during the animation gets the final value.
    private func choose(row: Int) {
        let previousIndex = selectedIndex
        scroll(toRow: wraps ? row : row.clamped(to: 0...max(0, titles.count - 1)))
        if selectedIndex != previousIndex { onSelect(selectedIndex) }
    }

    private func scroll(toRow row: Int) {
        targetRow = row
        selectedIndex = getIndex(ofRow: row)
        let duration = Duration(clampingSeconds: min(0.7, 0.15 + 0.04 * abs(Double(row) - position)))
        animate(\.position, to: Double(row), over: limitAnimation(duration), curve: .easeOut)
    }
}
